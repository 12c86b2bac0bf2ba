// The panel beside the timeline: the selected slice, or else a key to the picture and its controls.

/** @import {Child} from "./dom.js" */
/** @import {Links, Run} from "./types.js" */
/** @import {Trace} from "./trace.js" */
import { button, facts, html, swatch } from "./dom.js";
import { PIPES, duration, figure } from "./format.js";
import { KIND } from "./trace.js";

/** @param {Trace} trace */
export function legend(trace) {
  const pipes = PIPES.filter((_, pipe) => trace.lanes.some((lane) => lane.pipe === pipe));
  const keys = (/** @type {string[]} */ ...names) => names.map((name) => html("kbd", {}, name));
  return [
    html("h3", {}, "Click a slice to see what it is"),
    html(
      "ul",
      { class: "legend" },
      ...pipes.map((p) => html("li", {}, swatch(p.key), `${p.name} ${p.job}`)),
      html("li", {}, html("span", { class: "swatch hatched" }), "waiting"),
      html("li", {}, html("span", { class: "swatch tail" }), "latency"),
    ),
    facts([
      ["Zoom", html("span", {}, ...keys("W", "S"), "or Ctrl and wheel")],
      ["Pan", html("span", {}, ...keys("A", "D"), "or drag")],
      ["Step", html("span", {}, ...keys(",", "."), "along a pipe")],
      ["Follow", html("span", {}, ...keys("["), "to what it waited for")],
      ["Fit", html("span", {}, ...keys("F"), "the slice ", ...keys("0"), "the run")],
    ]),
  ];
}

/**
 * @param {number} slice
 * @param {Trace} trace
 * @param {Run} run
 * @param {Links} links
 * @param {(slice: number) => void} goTo
 */
export function sliceDetails(slice, trace, run, links, goTo) {
  const { freq_mhz } = run.report;
  const span = (/** @type {number} */ cycles) =>
    cycles > 0 && `${figure(cycles)} cycles, ${duration(cycles / freq_mhz)}`;
  const laneName = (/** @type {number} */ i) =>
    `${trace.cores[trace.laneOf(i).core]} ${PIPES[trace.laneOf(i).pipe].name}`;
  const kind = trace.columns.kind[slice];
  const [own = -1, ...callers] = trace.linesOf(slice);
  const line = run.lines[own];
  const code = line && run.files[line.file].text[line.number - 1];
  const awaited = trace.awaited(slice).map((i) =>
    html(
      "div",
      {},
      button(trace.text("name", i), () => goTo(i), { class: "link" }),
      html("small", {}, ` ${laneName(i)} ${run.lines[trace.linesOf(i)[0]]?.at ?? ""}`),
    ),
  );
  return [
    html(
      "h3",
      {},
      swatch(PIPES[trace.laneOf(slice).pipe].key),
      trace.text("name", slice),
      html("small", {}, ` ${laneName(slice)}`),
    ),
    code && html("pre", {}, code.trim()),
    facts([
      ["Line", links.toLine(own)],
      ["Operands", stacked(trace.text("operands", slice).split(", "))],
      ["Start", `${(trace.start[slice] / freq_mhz).toFixed(3)} µs`],
      [kind === KIND.wait ? "Waits" : "Holds pipe", span(trace.end[slice] - trace.start[slice])],
      [kind === KIND.set ? "Fires after" : "Latency", span(trace.done(slice) - trace.end[slice])],
      ["Waited for", stacked(awaited)],
      ["Called from", stacked(callers.map(links.toLine))],
    ]),
  ];
}

/** @param {Child[]} parts */
function stacked(parts) {
  return parts.some(Boolean) && html("div", {}, ...parts.map((part) => html("div", {}, part)));
}
