// Numbers and names that only the page shows. Whatever the terminal shows too comes from Go in words.

/** The pipes in the order of isa.Pipe. The key names a pipe in reports, and its colour in the theme. */
export const PIPES = [
  { key: "scalar", name: "S", job: "scalar" },
  { key: "vec", name: "V", job: "vector" },
  { key: "mac", name: "M", job: "cube" },
  { key: "mte1", name: "MTE1", job: "L1 → L0" },
  { key: "mte2", name: "MTE2", job: "copy in" },
  { key: "mte3", name: "MTE3", job: "copy out" },
  { key: "fixpipe", name: "FIX", job: "L0C out" },
];

/** @param {number} n */
export function whole(n) {
  return Math.round(n).toLocaleString("en-US");
}

/**
 * Three significant digits, or all of the whole part.
 * @param {number} n
 */
export function figure(n) {
  return n >= 100 ? whole(n) : String(Number(n.toPrecision(3)));
}

/** @param {number} us */
export function duration(us) {
  if (us > 0 && us < 1) return `${figure(us * 1e3)} ns`;
  return us < 1e4 ? `${figure(us)} us` : `${figure(us / 1e3)} ms`;
}

/** @param {number} n @param {string} noun */
export function plural(n, noun) {
  return `${whole(n)} ${noun}${Math.round(n) === 1 ? "" : "s"}`;
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}
