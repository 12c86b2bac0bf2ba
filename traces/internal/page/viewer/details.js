// The panel beside the timeline: the selected slice, or else a key to the picture and its controls.

/** @import {Child} from "./dom.js" */
/** @import {Trace} from "./trace.js" */
/** @import {Links} from "./types.js" */
/** @import {View} from "./view.js" */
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
      ["Select", html("span", {}, ...keys(",", "."), "along a pipe")],
      ["", html("span", {}, ...keys("↑", "↓"), "between pipes")],
      ["", html("span", {}, ...keys("PgUp", "PgDn"), "between cores")],
      ["Follow", html("span", {}, ...keys("["), "to what it waited for")],
      ["Fit", html("span", {}, ...keys("F"), "the slice ", ...keys("0"), "the run")],
    ]),
  ];
}

/** @param {number} slice @param {View} view @param {Links} links @param {(slice: number) => void} goTo */
export function sliceDetails(slice, view, links, goTo) {
  const { trace, run } = view;
  const span = (/** @type {number} */ cycles) =>
    cycles > 0 && `${figure(cycles)} cycles, ${duration(cycles / trace.freqMHz)}`;
  const laneName = (/** @type {number} */ i) =>
    `${trace.cores[trace.laneOf(i).core]} ${PIPES[trace.laneOf(i).pipe].name}`;
  /** @param {number} i @param {string} [role] */
  const linkTo = (i, role) =>
    html(
      "span",
      {},
      button(trace.text("name", i), () => goTo(i), { class: "link to-slice" }),
      html("small", {}, ` ${laneName(i)} ${run.lines[trace.linesOf(i)[0]]?.at ?? ""}`, role && `, ${role}`),
    );

  const kind = trace.columns.kind[slice];
  const [own = -1, ...callers] = trace.linesOf(slice);
  const line = run.lines[own];
  const code = line && run.files[line.file].text[line.number - 1];
  const launch = trace.launchOf(slice);
  const rivals = view.raceOf(slice)?.filter((i) => i !== slice) ?? [];
  const inputs = trace.inputs(slice).filter((i) => !rivals.includes(i));
  const others = trace.awaited(slice).filter((i) => !inputs.includes(i));
  const roleOfInput = (/** @type {number} */ i) =>
    trace.done(i) > trace.start[slice] ? "its unfinished input" : "its input";
  const time = span(trace.end[slice] - trace.start[slice]);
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
      ["Races with", stacked(rivals.map((i) => linkTo(i)))],
      ["Line", links.toLine(own)],
      ["Launch", trace.launches.last > 1 && `${launch + 1} ${trace.launchNames[launch]}`],
      ["Operands", stacked(trace.text("operands", slice).split(", "))],
      ["Start", `${(trace.start[slice] / trace.freqMHz).toFixed(3)} us`],
      ["Holds pipe", kind === KIND.work && time],
      ["Waits", kind === KIND.hang ? "for ever" : kind === KIND.wait && time],
      ["Fault", kind === KIND.fault && "it stops the launch"],
      [kind === KIND.set ? "Fires after" : "Latency", span(trace.done(slice) - trace.end[slice])],
      ["Waited for", stacked([...inputs.map((i) => linkTo(i, roleOfInput(i))), ...others.map((i) => linkTo(i))])],
      ["Called from", stacked(callers.map(links.toLine))],
    ]),
  ];
}

/** @param {Child[]} parts */
function stacked(parts) {
  return parts.some(Boolean) && html("div", {}, ...parts.map((part) => html("div", {}, part)));
}
