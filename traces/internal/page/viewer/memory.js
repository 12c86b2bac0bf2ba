// A map of each on-chip memory: its buffers against the limits, and how full each queue was over time.

/** @import {Child} from "./dom.js" */
/** @import {Launch, Limit, Links, Reservation, Usage} from "./types.js" */
/** @import {Queue, Trace} from "./trace.js" */
import { Axis } from "./axis.js";
import { blankContext, card, html, note, repaintOnChange, swatch, themed } from "./dom.js";
import { whole } from "./format.js";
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

/** @param {Launch} launch @param {Trace} trace @param {Links} links */
export function memorySection(launch, trace, links) {
  const used = MEMORIES.filter((key) => launch.report.memory[key]?.peak_bytes > 0);
  return used.map((key) => memoryCard(key, launch, trace, links));
}

/** @param {string} key @param {Launch} launch @param {Trace} trace @param {Links} links */
function memoryCard(key, launch, trace, links) {
  const [name, usage] = [key.toUpperCase(), launch.report.memory[key]];
  const limits = key === "ub" ? launch.limits : [];
  const queues = usage.buffers.map((b) =>
    trace.queues.find((q) => q.launch === launch.index && q.name === b.name && q.memory === name),
  );
  const rows = usage.buffers.map((b, i) => {
    const { line, percent } = launch.buffers[key][i];
    return bufferRow(b, usage, [percent, links.toLine(line), queues[i] && occupancy(queues[i], b, trace)]);
  });
  const overTime = queues.some(Boolean) ? "In use over time" : "";
  const headings = ["Buffer", "Position", "Offset", "Bytes", "Share", "Reserved at", overTime];
  const table = html("table", { class: "buffers" }, html("tr", {}, ...headings.map((h) => html("th", {}, h))), ...rows);
  return card(
    name,
    `${whole(usage.peak_bytes)} B ${launch.report.status ? "would be needed" : "reserved on the fullest core"}`,
    memoryMap(usage, limits),
    html("div", { class: "wide" }, table),
    ...limits.map(limitNote),
  );
}

/** @param {Limit} limit */
function limitNote({ documented, rule, formula, bytes }) {
  const whose = documented ? "Documented limit" : "This kernel's limit";
  return note(`${whose}: ${rule}, where ${formula} = ${whole(bytes)} B.`);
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
   * Edges are often a few bytes apart, so each has a row of its own, with its text on the side that has more room.
   * @param {{label: string, bytes: number}} edge
   */
  function edgeMark({ label, bytes }) {
    // A documented limit bounds a shape, so a kernel that fits may well use more.
    const passed = peak_bytes > Math.max(bytes, tiling_bytes);
    const excess = passed && html("b", {}, `, passed by ${whole(peak_bytes - bytes)} B`);
    const attributes = {
      class: bytes < extent / 2 ? "edge rightward" : "edge",
      style: `--at:${(100 * bytes) / extent}%`,
    };
    return html("p", attributes, html("span", {}, `${label}: ${whole(bytes)} B`, excess));
  }

  const edges = edgesOf(usage, limits);
  const room = peak_bytes > capacity_bytes ? capacity_bytes : tiling_bytes;
  return html(
    "div",
    { class: "map" },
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

/** @param {Reservation} b @param {Usage} usage @param {Child[]} more */
function bufferRow(b, usage, more) {
  const bytes = b.count * b.bytes;
  const cells = [b.position, whole(b.offset_bytes), `${b.count} × ${whole(b.bytes)}`, ...more];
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
  const { from, to } = trace.spanOf(queue.launch);
  repaintOnChange(canvas, () => {
    const context = blankContext(canvas);
    context.fillStyle = themed(colourOf(b));
    paintOccupancy(context, queue, new Axis(from, to, 0, canvas.clientWidth), 0, canvas.clientHeight, b.count);
  });
  const mean = `mean ${queue.mean(from, to).toFixed(1)} of ${b.count} on ${trace.cores[queue.core]}`;
  return html("div", { class: "occupancy" }, canvas, html("small", {}, mean));
}
