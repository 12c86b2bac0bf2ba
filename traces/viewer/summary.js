// The top of the page: headline figures, where the time went, and pipe use.

/** @import {Cause, Links, Report, Run} from "./types.js" */
import { bar, card, html, swatch } from "./dom.js";
import { PIPES, duration, figure, percent, plural, size, whole } from "./format.js";
import { rooflineCard } from "./roofline.js";

/** @param {Run} run @param {Links} links */
export function summarySection(run, links) {
  const { report, roofs } = run;
  const notes = [...run.comparisons, ...report.notes];
  if (!report.cycles) return notes.map(note);
  if (!report.completed) notes.push("A fault stopped the kernel. Times are those up to the fault.");
  if (!report.calibrated) notes.push(`The timing of ${report.chip} has not been compared with enough measurements.`);
  return [
    html("div", { class: "card tiles" }, ...tiles(run)),
    report.instructions > 0 && html("div", { class: "columns" },
      causesCard(run, links), pipesCard(report), roofs && rooflineCard(report, roofs)),
    ...run.advice.map((a) => html("p", { class: "advice" }, html("b", {}, "Advice "), a.text, " ", links.toLine(a.line))),
    ...notes.map(note),
  ];
}

/** @param {string} text */
function note(text) {
  return html("p", { class: "note" }, text);
}

/** @param {Run} run */
function tiles({ report, roofs }) {
  const { read_bytes, write_bytes, dram_bytes } = report.traffic;
  const gbps = (/** @type {number} */ bytes) => bytes / report.duration_us / 1e3;
  const bound = PIPES.find((p) => p.key === report.bound);
  const ub = report.memory.ub;
  return [
    tile(report.completed ? "Duration" : "Time to the fault", duration(report.duration_us),
      `${whole(report.cycles)} cycles, ${plural(report.blocks, "block")}`),
    bound && tile("Bound", `${bound.name} · ${bound.job}`, `the busiest pipe, of ${plural(report.instructions, "instruction")}`),
    tile("GM bandwidth", `${figure(gbps(read_bytes + write_bytes))} GB/s`, `${size(read_bytes)} read, ${size(write_bytes)} written`),
    roofs && tile("DRAM bandwidth", `${figure(gbps(dram_bytes))} GB/s`,
      `${percent(gbps(dram_bytes) / roofs.dramGBps)} of ${figure(roofs.dramGBps)} GB/s`),
    ub && tile("UB", percent(ub.peak_bytes / ub.capacity_bytes), `${size(ub.peak_bytes)} of ${size(ub.capacity_bytes)}`),
  ];
}

/** @param {string} label @param {string} value @param {string} detail */
function tile(label, value, detail) {
  return html("div", {}, html("small", {}, label), html("strong", {}, value), html("small", {}, detail));
}

/** @param {Report} report */
function pipesCard(report) {
  const used = PIPES.filter((p) => report.pipes[p.key].busy_us > 0);
  return card("Pipe use", "mean of the cores", html("div", { class: "bars", id: "pipes" }, ...used.map((p) => {
    const { ratio, busy_us } = report.pipes[p.key];
    return html("div", { class: p.key === report.bound ? "row strong" : "row" },
      html("span", {}, swatch(p.key), p.name, html("small", {}, ` ${p.job}`)),
      bar({ share: ratio, colour: p.key }), html("span", {}, duration(busy_us)), html("span", {}, percent(ratio)));
  })));
}

/** @param {Run} run @param {Links} links */
function causesCard({ causes, report }, links) {
  if (!causes.length) return null;
  /** @param {Node | string} label @param {number} us @param {string} colour */
  const cells = (label, us, colour) => [html("span", {}, label), bar({ share: us / report.duration_us, colour }),
    html("span", {}, duration(us)), html("span", {}, percent(us / report.duration_us))];
  /** @param {Cause} cause */
  const rows = (cause) => html("details", {}, html("summary", { class: "row" }, ...cells(cause.name, cause.us, "accent")),
    ...cause.lines.map((l) => html("div", { class: "row" }, ...cells(links.toLine(l.line) ?? "no line", l.us, "faint"))));
  return card("Where the time goes", "along the critical path", html("div", { class: "bars", id: "causes" }, ...causes.map(rows)));
}
