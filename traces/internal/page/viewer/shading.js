// The timeline's level of detail: each pixel of a lane is shaded by the share of its time that was work. That costs
// one bisection a pixel, however many slices there are.

/** @import {Axis} from "./axis.js" */
/** @import {Lane, Queue, Spans, Trace} from "./trace.js" */
import { firstAbove } from "./trace.js";

/** The opacity, of 255, of a pixel with any work at all, so that short slices stay in sight. */
const LEAST_OPACITY = 70;
/** The width in pixels below which slices merge. */
const COLUMN = 3;

/**
 * Gives a picture with one line of pixels for each lane.
 * @param {Lane[]} lanes @param {string[]} colours As "#rrggbb", for each pipe. @param {Trace} trace @param {Axis} axis
 */
export function shadeLanes(lanes, colours, trace, axis) {
  const { from, cyclesPerPixel } = axis;
  const image = new ImageData(Math.ceil(axis.right - axis.left), Math.max(lanes.length, 1));
  const { data, width, height } = image;
  lanes.forEach((lane, y) => {
    const rgb = parseInt(colours[lane.pipe].trim().slice(1), 16);
    for (let x = 0, slice = lane.first, before = 0; x <= width; x++) {
      const time = from + x * cyclesPerPixel;
      if (trace.end[slice] <= time) slice = firstAbove(trace.end, time, slice, lane.last);
      const work = trace.workUntil(lane, slice, time);
      if (x > 0 && work > before) {
        const at = 4 * (y * width + x - 1);
        data[at] = rgb >> 16;
        data[at + 1] = (rgb >> 8) & 255;
        data[at + 2] = rgb & 255;
        data[at + 3] = LEAST_OPACITY + ((255 - LEAST_OPACITY) * (work - before)) / cyclesPerPixel;
      }
      before = work;
    }
  });
  const picture = new OffscreenCanvas(width, height);
  picture.getContext("2d")?.putImageData(image, 0, 0);
  return picture;
}

/**
 * Fills the area under a queue's occupancy, a pixel's mean at a time.
 * @param {CanvasRenderingContext2D} context @param {Queue} queue @param {Axis} axis
 * @param {number} top @param {number} height @param {number} full The level that fills the height.
 */
export function paintOccupancy(context, queue, axis, top, height, full) {
  for (let x = axis.left, runStart = x, runHeight = 0; x <= axis.right; x++) {
    const h =
      x + 1 > axis.right ? -1 : Math.round(height * Math.min(queue.mean(axis.time(x), axis.time(x + 1)) / full, 1));
    if (h === runHeight) continue;
    context.fillRect(runStart, top + height - runHeight, x - runStart, runHeight);
    [runStart, runHeight] = [x, h];
  }
}

/**
 * Visits the spans in the window: wide ones singly, and narrow ones together with all that end in the same column.
 * @param {Spans} spans
 * @param {Axis} axis
 * @param {(left: number, right: number, wide: boolean, index: number) => void} visit
 */
export function visitSpans({ start, end, first, last }, axis, visit) {
  const columnCycles = COLUMN * axis.cyclesPerPixel;
  for (let i = firstAbove(end, axis.from, first, last); i < last && start[i] < axis.to;) {
    const wide = end[i] - start[i] >= columnCycles;
    // Columns are fixed in time and not on the screen, so that they do not flicker during a pan.
    const columnEnd = (Math.floor(end[i] / columnCycles) + 1) * columnCycles;
    const next = wide ? i + 1 : firstAbove(end, columnEnd, i + 1, last);
    visit(axis.clampedX(start[i]), axis.clampedX(end[next - 1]), wide, i);
    i = next;
  }
}
