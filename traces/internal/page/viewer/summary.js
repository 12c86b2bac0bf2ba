// The top of the page: headline figures, where the time went, and pipe use.

/** @import {Cause, Links, Run, Usage} from "./types.js" */
import { bar, card, html, swatch } from "./dom.js";
import { PIPES, duration, figure, percent, plural, size, sum, whole } from "./format.js";
import { rooflineCard } from "./roofline.js";

/** Causes beyond these share one row. */
const MOST_CAUSES = 6;

/** @param {Run} run @param {Links} links */
export function summarySection(run, links) {
  const { report, roofs } = run;
  const notes = [...run.comparisons, ...report.notes];
  if (!report.instructions) return notes.map(note);
  if (!report.completed) notes.push("A fault stopped the kernel. Times are those up to the fault.");
  if (!report.calibrated) notes.push(`The timing of ${report.chip} has not been compared with enough measurements.`);
  return [
    html("div", { class: "card tiles" }, ...tiles(run)),
    html("div", { class: "columns" }, causesCard(run, links), pipesCard(run), roofs && rooflineCard(report, roofs)),
    run.advice.length > 0 &&
      html(
        "div",
        { class: "card advice" },
        html("b", {}, "Advice"),
        ...run.advice.map((a) => html("p", {}, a.text, " ", links.toLine(a.line))),
      ),
    ...notes.map(note),
  ];
}

/** @param {string} text */
function note(text) {
  return html("p", { class: "note" }, text);
}

/** @param {Run} run */
function tiles(run) {
  const { report, roofs } = run;
  const { read_bytes, write_bytes, dram_bytes } = report.traffic;
  const gbps = (/** @type {number} */ bytes) => bytes / report.duration_us / 1e3;
  const bound = busiest(run);
  const memory = ["ub", "l1"].find((key) => report.memory[key]?.peak_bytes > 0);
  return [
    tile(
      report.completed ? "Duration" : "Time to the fault",
      duration(report.duration_us),
      `${whole(report.cycles)} cycles, ${plural(report.blocks, "block")}`,
    ),
    bound &&
      tile(
        "Bound",
        `${PIPES[bound.pipe].name} · ${PIPES[bound.pipe].job}`,
        `the busiest pipe: ${percent(bound.ratio)} of ${bound.cores ? `an ${bound.cores}` : "a core"}'s time`,
      ),
    tile(
      "GM bandwidth",
      `${figure(gbps(read_bytes + write_bytes))} GB/s`,
      `${size(read_bytes)} read, ${size(write_bytes)} written`,
    ),
    roofs &&
      tile(
        "DRAM bandwidth",
        `${figure(gbps(dram_bytes))} GB/s`,
        `${percent(gbps(dram_bytes) / roofs.dramGBps)} of ${figure(roofs.dramGBps)} GB/s`,
      ),
    memory && memoryTile(memory.toUpperCase(), report.memory[memory]),
  ];
}

/** @param {string} name @param {Usage} usage */
function memoryTile(name, { peak_bytes, capacity_bytes }) {
  return tile(name, percent(peak_bytes / capacity_bytes), `${size(peak_bytes)} of ${size(capacity_bytes)}`);
}

/** @param {string} label @param {string} value @param {string} detail */
function tile(label, value, detail) {
  return html("div", {}, html("small", {}, label), html("strong", {}, value), html("small", {}, detail));
}

/** @param {Run} run */
function busiest({ pipes, report }) {
  return pipes
    .filter((use) => PIPES[use.pipe].key === report.bound)
    .sort((a, b) => b.busy_us - a.busy_us)
    .at(0);
}

/** @param {Run} run */
function pipesCard(run) {
  const scope = `mean of the cores, over ${plural(run.report.instructions, "instruction")}`;
  return card(
    "Pipe use",
    scope,
    html(
      "div",
      { class: "bars", id: "pipes" },
      ...run.pipes.map((use) => {
        const { key, name, job } = PIPES[use.pipe];
        return html(
          "div",
          { class: use === busiest(run) ? "row strong" : "row" },
          html("span", {}, swatch(key), `${use.cores} ${name}`, html("small", {}, ` ${job}`)),
          bar({ share: use.ratio, colour: key }),
          html("span", {}, duration(use.busy_us)),
          html("span", {}, percent(use.ratio)),
        );
      }),
    ),
  );
}

/** @param {Run} run @param {Links} links */
function causesCard({ causes, report }, links) {
  if (!causes.length) return null;
  /** @param {Node | string} label @param {number} us @param {string} colour */
  const cells = (label, us, colour) => [
    html("span", {}, label),
    bar({ share: us / report.duration_us, colour }),
    html("span", {}, duration(us)),
    html("span", {}, percent(us / report.duration_us)),
  ];
  /** @param {string} name @param {number} us @param {HTMLElement[]} parts */
  const group = (name, us, parts) =>
    html("details", {}, html("summary", { class: "row" }, ...cells(name, us, "accent")), ...parts);
  /** @param {Cause} cause */
  const byLine = (cause) =>
    group(
      cause.name,
      cause.us,
      cause.lines.map((l) => html("div", { class: "row" }, ...cells(links.toLine(l.line) ?? "no line", l.us, "faint"))),
    );

  const rows = causes.map(byLine);
  if (rows.length > MOST_CAUSES + 1) {
    const others = causes.slice(MOST_CAUSES);
    rows.push(group(`${others.length} others`, sum(others.map((c) => c.us)), rows.splice(MOST_CAUSES)));
  }
  return card("Where the time goes", "along the critical path", html("div", { class: "bars", id: "causes" }, ...rows));
}
