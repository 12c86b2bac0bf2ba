// The selection on the timeline: outlines, and arrows from the slices that it waited for or races with.

/** @import {Pen} from "./pen.js" */
/** @import {View} from "./view.js" */
import { KIND } from "./trace.js";

/** @param {Pen} pen @param {View} view */
export function paintSelection(pen, view) {
  const { selected, trace } = view;
  if (selected === undefined) return;
  const race = view.raceOf(selected);
  if (race) {
    for (const slice of race) outline(pen, view, slice, pen.colours.error, slice === selected ? 3 : 2);
    return raceArrow(pen, view, race[1], race[0]);
  }
  const sources = view.sourcesOf(selected);
  for (const slice of sources) outline(pen, view, slice, pen.colours.text, 1);
  outline(pen, view, selected, pen.colours.text, 2);
  for (const slice of sources)
    if (trace.laneOf(slice) !== trace.laneOf(selected)) waitArrow(pen, view, slice, selected);
}

/** @param {Pen} pen @param {View} view @param {number} slice @param {string} colour @param {number} width */
function outline({ context }, view, slice, colour, width) {
  const { axis, trace } = view;
  const [row, left] = [view.rowOfSlice(slice), axis.clampedX(trace.start[slice])];
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.strokeRect(left, row.top + 1, Math.max(axis.clampedX(trace.end[slice]) - left, 1), row.height - 2);
}

/**
 * An arrow along its first row, and then up or down to where the second slice could go on.
 * @param {Pen} pen @param {View} view @param {number} source @param {number} slice
 */
function waitArrow(pen, view, source, slice) {
  const { axis, trace } = view;
  const released = trace.columns.kind[slice] === KIND.wait ? trace.end[slice] : trace.start[slice];
  const [from, to] = [view.rowOfSlice(source), view.rowOfSlice(slice)];
  const x0 = Math.max(axis.clampedX(Math.min(trace.end[source], released)) - 12, axis.clampedX(trace.start[source]));
  const [y0, x1, y1] = [
    from.top + from.height / 2,
    axis.clampedX(released),
    to.top + (to.top > from.top ? 0 : to.height),
  ];
  const [head, corner] = [Math.sign(y1 - y0) * 5, Math.max(x0, x1 - 6)];
  const path = `${dotAt(x0, y0)}H${corner}Q${x1} ${y0} ${x1} ${y0 + head}V${y1}m-4 ${-head}l4 ${head}l4 ${-head}`;
  pen.stroke(path, pen.colours.text, 1.5);
}

/**
 * An arrow from middle to middle, since either slice may be the earlier. On one lane it is a bow.
 * @param {Pen} pen @param {View} view @param {number} first @param {number} second
 */
function raceArrow(pen, view, first, second) {
  const { axis, trace } = view;
  const [[x0, y0], [x1, y1]] = [first, second].map((slice) => {
    const { top, height } = view.rowOfSlice(slice);
    return [(axis.clampedX(trace.start[slice]) + axis.clampedX(trace.end[slice])) / 2, top + height / 2];
  });
  const [bendX, bendY] = [(x0 + x1) / 2, y0 === y1 ? y0 + 44 : (y0 + y1) / 2];
  const back = Math.atan2(bendY - y1, bendX - x1);
  const barb = (/** @type {number} */ turn) => `M${x1} ${y1}l${9 * Math.cos(back + turn)} ${9 * Math.sin(back + turn)}`;
  pen.stroke(`${dotAt(x0, y0)}Q${bendX} ${bendY} ${x1} ${y1}${barb(0.5)}${barb(-0.5)}`, pen.colours.error, 2);
}

/** @param {number} x @param {number} y */
function dotAt(x, y) {
  return `M${x - 1.5} ${y}a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0 -3 0M${x} ${y}`;
}
