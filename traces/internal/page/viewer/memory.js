// A map of each on-chip memory: its buffers against the limits, and how full each queue was over time.

/** @import {Limit, Links, Reservation, Run, Usage} from "./types.js" */
/** @import {Queue, Trace} from "./trace.js" */
import { Axis } from "./axis.js";
import { blankContext, card, html, repaintOnChange, swatch, themed } from "./dom.js";
import { percent, whole } from "./format.js";
import { paintOccupancy } from "./shading.js";

const MEMORIES = ["ub", "l1", "l0a", "l0b", "l0c", "bt"];

/** A buffer has the colour of the pipe that fills it from GM or empties it there, or else of the unit that uses it. */
const POSITION_COLOURS = new Map([
  ["VECIN", "mte2"],
  ["VECOUT", "mte3"],
  ["A1", "mte2"],
  ["B1", "mte2"],
  ["A2", "mte1"],
  ["B2", "mte1"],
  ["CO1", "fixpipe"],
  ["", "scalar"],
]);

/** @param {Run} run @param {Trace} trace @param {Links} links */
export function memorySection(run, trace, links) {
  const used = MEMORIES.filter((key) => run.report.memory[key]?.peak_bytes > 0);
  return used.map((key) => memoryCard(key, run, trace, links));
}

/** @param {string} key @param {Run} run @param {Trace} trace @param {Links} links */
function memoryCard(key, run, trace, links) {
  const [name, usage] = [key.toUpperCase(), run.report.memory[key]];
  const limits = key === "ub" ? run.limits : [];
  const queues = usage.buffers.map((b) => trace.queues.find((q) => q.name === b.name && q.memory === name));
  const rows = usage.buffers.map((b, i) =>
    bufferRow(b, usage, links.toLine(run.bufferLines[key][i]), queues[i], trace),
  );
  const overTime = queues.some(Boolean) ? "In use over time" : "";
  const headings = ["Buffer", "Position", "Offset", "Bytes", "Share", "Reserved at", overTime];
  return card(
    name,
    `${whole(usage.peak_bytes)} B ${run.report.status ? "would be needed" : "reserved on the fullest core"}`,
    memoryMap(usage, limits),
    html("table", { class: "buffers" }, html("tr", {}, ...headings.map((h) => html("th", {}, h))), ...rows),
    ...limits.map(limitNote),
  );
}

/** @param {Limit} limit */
function limitNote({ documented, rule, formula, bytes }) {
  const whose = documented ? "Documented limit" : "This kernel's limit";
  return html("p", { class: "note" }, `${whose}: ${rule}, where ${formula} = ${whole(bytes)} B.`);
}

/** @param {Reservation} b */
function colourOf(b) {
  return POSITION_COLOURS.get(b.position ?? "") ?? "vec";
}

/** @param {Usage} usage @param {Limit[]} limits */
function memoryMap(usage, limits) {
  const { buffers, peak_bytes, capacity_bytes, tiling_bytes } = usage;
  const extent = Math.max(capacity_bytes, peak_bytes);
  /** @param {number} from @param {number} bytes */
  const range = (from, bytes) => `left:${(100 * from) / extent}%;width:${(100 * bytes) / extent}%`;

  /** @param {Reservation} b @param {number} i */
  function piece(b, i) {
    const [offset, colour] = [b.offset_bytes + i * b.bytes, colourOf(b)];
    const style = `${range(offset, b.bytes)};background:var(--${colour});color:var(--on-${colour})`;
    const title = `${b.name}: ${whole(b.bytes)} B at ${whole(offset)}`;
    return html("span", { class: "piece", style, title }, b.bytes > extent / 60 && b.name);
  }

  /**
   * Edges are often a few bytes apart, so each has a row of its own.
   * @param {{label: string, bytes: number}} edge @param {number} row
   */
  function edgeMark({ label, bytes }, row) {
    // A documented limit bounds a shape, so a kernel that fits may well use more.
    const passed = peak_bytes > Math.max(bytes, tiling_bytes);
    const excess = passed && html("b", {}, `, passed by ${whole(peak_bytes - bytes)} B`);
    const style = `${range(bytes, 0)};--row:${row}`;
    const text = html("span", {}, `${label}: ${whole(bytes)} B`, excess);
    return html("span", { class: bytes < extent / 3 ? "edge rightward" : "edge", style }, text);
  }

  const edges = edgesOf(usage, limits);
  const room = peak_bytes > capacity_bytes ? capacity_bytes : tiling_bytes;
  return html(
    "div",
    { class: "map", style: `--rows:${edges.length}` },
    html("span", { class: "room", style: range(0, capacity_bytes) }),
    ...buffers.flatMap((b) => Array.from({ length: b.count }, (_, i) => piece(b, i))),
    peak_bytes > room && html("span", { class: "overflow", style: range(room, peak_bytes - room) }),
    ...edges.map(edgeMark),
  );
}

/** @param {Usage} usage @param {Limit[]} limits */
function edgesOf({ capacity_bytes, tiling_bytes }, limits) {
  const edges = limits
    .filter((l) => l.documented)
    .map((l) => ({ label: `documented limit, ${l.rule}`, bytes: l.bytes }));
  if (tiling_bytes < capacity_bytes) edges.push({ label: "tiling size", bytes: tiling_bytes });
  edges.push({ label: "capacity", bytes: capacity_bytes });
  return edges.sort((a, b) => a.bytes - b.bytes);
}

/**
 * @param {Reservation} b
 * @param {Usage} usage
 * @param {HTMLElement | null} link
 * @param {Queue | undefined} queue
 * @param {Trace} trace
 */
function bufferRow(b, usage, link, queue, trace) {
  const bytes = b.count * b.bytes;
  const cells = [
    b.position,
    whole(b.offset_bytes),
    `${b.count} × ${whole(b.bytes)}`,
    percent(bytes / usage.capacity_bytes),
    link,
    queue && occupancy(queue, b, trace),
  ];
  return html(
    "tr",
    { class: b.offset_bytes + bytes > usage.capacity_bytes ? "over" : "" },
    html("td", {}, swatch(colourOf(b)), b.name),
    ...cells.map((cell) => html("td", {}, cell)),
  );
}

/** @param {Queue} queue @param {Reservation} b @param {Trace} trace */
function occupancy(queue, b, trace) {
  const canvas = html("canvas");
  repaintOnChange(canvas, () => {
    const context = blankContext(canvas);
    context.fillStyle = themed(colourOf(b));
    paintOccupancy(
      context,
      queue,
      new Axis(trace.from, trace.to, 0, canvas.clientWidth),
      0,
      canvas.clientHeight,
      b.count,
    );
  });
  return html(
    "div",
    { class: "occupancy" },
    canvas,
    html(
      "small",
      {},
      `mean ${queue.mean(trace.from, trace.to).toFixed(1)} of ${b.count} on ${trace.cores[queue.core]}`,
    ),
  );
}
