// A map of each on-chip memory: its buffers against the limits, and how full each queue was over time.

/** @import {Limit, Links, Reservation, Run, Usage} from "./types.js" */
/** @import {Queue, Trace} from "./trace.js" */
import { blankContext, card, html, repaintOnChange, swatch, themed } from "./dom.js";
import { percent, whole } from "./format.js";
import { paintOccupancy } from "./paint.js";
import { Axis } from "./axis.js";

const MEMORIES = ["ub", "l1", "l0a", "l0b", "l0c", "bt"];

/** A buffer has the colour of the pipe that fills it from GM or empties it there, or else of the unit that uses it. */
const POSITION_COLOURS = new Map([["VECIN", "mte2"], ["VECOUT", "mte3"], ["A1", "mte2"], ["B1", "mte2"], ["A2", "mte1"],
  ["B2", "mte1"], ["CO1", "fixpipe"]]);

/** @param {Run} run @param {Trace} trace @param {Links} links */
export function memorySection(run, trace, links) {
  return MEMORIES.filter((key) => run.report.memory[key]?.peak_bytes > 0).map((key) => {
    const [name, usage] = [key.toUpperCase(), run.report.memory[key]];
    const limits = key === "ub" ? run.limits : [];
    const queues = usage.buffers.map((b) => trace.queues.find((q) => q.name === b.name && q.memory === name));
    const rows = usage.buffers.map((b, i) => bufferRow(b, usage, links.toLine(run.bufferLines[key][i]), queues[i], trace));
    const headings = ["Buffer", "Position", "Offset", "Bytes", "Share", "Reserved at", queues.some(Boolean) ? "In use over the run" : ""];
    const used = `${whole(usage.peak_bytes)} of ${whole(usage.capacity_bytes)} B ${run.report.status ? "needed" : "on the fullest core"}`;
    return card(name, used, memoryMap(usage, limits),
      html("table", { class: "buffers" }, html("tr", {}, ...headings.map((h) => html("th", {}, h))), ...rows),
      ...limits.map((l) => html("p", { class: "note" },
        `${l.documented ? "Documented limit" : "This kernel's limit"}: ${l.rule}, where ${l.formula} = ${whole(l.bytes)} B.`)));
  });
}

/** @param {Reservation} b */
function colourOf(b) {
  return POSITION_COLOURS.get(b.position ?? "") ?? "vec";
}

/** @param {Usage} usage @param {Limit[]} limits */
function memoryMap({ buffers, peak_bytes, capacity_bytes, tiling_bytes }, limits) {
  const extent = Math.max(capacity_bytes, peak_bytes);
  const share = (/** @type {number} */ bytes) => `${(100 * bytes) / extent}%`;
  const range = (/** @type {number} */ from, /** @type {number} */ bytes) => `left:${share(from)};width:${share(bytes)}`;
  const pieces = buffers.flatMap((b) => Array.from({ length: b.count }, (_, i) => html("span", {
    class: "piece",
    style: `${range(b.offset_bytes + i * b.bytes, b.bytes)};background:var(--${colourOf(b)});color:var(--on-${colourOf(b)})`,
    title: `${b.name}: ${whole(b.bytes)} B at ${whole(b.offset_bytes + i * b.bytes)}`,
  }, b.bytes > extent / 60 && b.name)));

  // The edges are often a few bytes apart, so each has a row of its own.
  const edges = [{ label: "capacity", bytes: capacity_bytes },
    ...(tiling_bytes < capacity_bytes ? [{ label: "tiling size", bytes: tiling_bytes }] : []),
    ...limits.filter((l) => l.documented).map((l) => ({ label: `documented limit, ${l.rule}`, bytes: l.bytes }))];
  const edgeRows = edges.sort((a, b) => a.bytes - b.bytes).map(({ label, bytes }, row) => html("span", {
    class: bytes < extent / 3 ? "edge rightward" : "edge",
    style: `left:${share(bytes)};--row:${row}`,
  }, html("span", {}, `${label}: ${whole(bytes)} B`, peak_bytes > bytes && html("b", {}, `, passed by ${whole(peak_bytes - bytes)} B`))));

  const room = peak_bytes > capacity_bytes ? capacity_bytes : tiling_bytes;
  return html("div", { class: "map", style: `--rows:${edges.length}` },
    html("span", { class: "room", style: range(0, capacity_bytes) }), ...pieces,
    peak_bytes > room && html("span", { class: "overflow", style: range(room, peak_bytes - room) }), ...edgeRows);
}

/** @param {Reservation} b @param {Usage} usage @param {HTMLElement | null} link @param {Queue | undefined} queue @param {Trace} trace */
function bufferRow(b, usage, link, queue, trace) {
  const bytes = b.count * b.bytes;
  const cells = [b.position, whole(b.offset_bytes), `${b.count} × ${whole(b.bytes)}`, percent(bytes / usage.capacity_bytes), link,
    queue && occupancy(queue, b, trace)];
  return html("tr", { class: b.offset_bytes + bytes > usage.capacity_bytes ? "over" : "" },
    html("td", {}, swatch(colourOf(b)), b.name), ...cells.map((cell) => html("td", {}, cell)));
}

/** @param {Queue} queue @param {Reservation} b @param {Trace} trace */
function occupancy(queue, b, trace) {
  const canvas = html("canvas");
  repaintOnChange(canvas, () => {
    const context = blankContext(canvas);
    context.fillStyle = themed(colourOf(b));
    paintOccupancy(context, queue, new Axis(trace.from, trace.to, 0, canvas.clientWidth), 0, canvas.clientHeight, b.count);
  });
  return html("div", { class: "occupancy" }, canvas,
    html("small", {}, `mean ${queue.mean(trace.from, trace.to).toFixed(1)} of ${b.count} on ${trace.cores[queue.core]}`));
}
