// Where the keys take the selection. Each move gives a slice, or none if there is nowhere to go.

/** @import {Lane} from "./trace.js" */
/** @import {View} from "./view.js" */
import { KIND, firstAbove } from "./trace.js";

/**
 * The first slice in sight: on the selected lane if it has one, or else on the topmost, with the scalar units last.
 * @param {View} view @param {number} top @param {number} bottom The part of the rows that is in sight.
 */
export function firstInSight(view, top, bottom) {
  const { trace, axis, selected } = view;
  const rows = view.bands.flatMap((band) => band.rows).filter((row) => row.top >= top && row.top < bottom);
  const rank = (/** @type {Lane} */ lane) =>
    selected !== undefined && trace.laneOf(selected) === lane ? -1 : Number(lane.pipe === 0);
  for (const lane of rows.flatMap((row) => row.lane ?? []).sort((a, b) => rank(a) - rank(b))) {
    let slice = firstAbove(trace.end, axis.from, lane.first, lane.last);
    while (slice < lane.last && trace.start[slice] === trace.end[slice]) slice++;
    if (slice < lane.last && view.inWindow(slice)) return slice;
  }
  return undefined;
}

/** @param {View} view @param {number} slice @param {number} step */
export function alongPipe({ trace }, slice, step) {
  const { first, last } = trace.laneOf(slice);
  return slice + step >= first && slice + step < last ? slice + step : undefined;
}

/** @param {View} view @param {number} slice @param {number} step */
export function acrossPipes(view, slice, step) {
  const lanes = view.bands.flatMap((band) => band.rows.flatMap((row) => row.lane ?? []));
  return beside(view, slice, lanes[lanes.indexOf(view.trace.laneOf(slice)) + step]);
}

/**
 * It keeps to the pipe if the next core has it.
 * @param {View} view @param {number} slice @param {number} step
 */
export function acrossCores(view, slice, step) {
  const { core, pipe } = view.trace.laneOf(slice);
  const next = view.bands[view.bands.findIndex((band) => band.core === core) + step];
  const lanes = next?.rows.flatMap((row) => row.lane ?? []) ?? [];
  return beside(view, slice, lanes.find((lane) => lane.pipe === pipe) ?? lanes[0]);
}

/** @param {View} view @param {number} slice */
export function backwards(view, slice) {
  return view.sourcesOf(slice).at(0);
}

/**
 * The slice of another lane at the same time, or the nearest. A flag's set is too thin to stop at.
 * @param {View} view @param {number} slice @param {Lane | undefined} lane
 */
function beside({ trace, axis }, slice, lane) {
  const time = (Math.max(trace.start[slice], axis.from) + Math.min(trace.end[slice], axis.to)) / 2;
  let found = lane && trace.sliceAt(lane, time, Infinity);
  while (lane && found !== undefined && found > lane.first && trace.columns.kind[found] === KIND.set) found--;
  return found;
}
