// Drawing the timeline's lanes. A frame costs what is on the screen, however many slices there are: rows outside it are
// skipped, and only slices wide enough to tell apart are drawn one by one, over the shading.

/** @import {Lane, Queue, Spans} from "./trace.js" */
/** @import {Band, Row, View} from "./view.js" */
import { paintSelection } from "./arrows.js";
import { themed } from "./dom.js";
import { PIPES } from "./format.js";
import { Pen } from "./pen.js";
import { paintRuler, ticksOf } from "./ruler.js";
import { paintOccupancy, shadeLanes, visitSpans } from "./shading.js";
import { KIND } from "./trace.js";
import { SIZE } from "./view.js";

/** One frame. */
export class Painter {
  /** @param {HTMLCanvasElement} canvas @param {View} view @param {number} scrollTop */
  constructor(canvas, view, scrollTop) {
    this.view = view;
    this.axis = view.axis;
    this.trace = view.trace;
    this.top = scrollTop;
    this.bottom = scrollTop + canvas.clientHeight;
    this.pen = new Pen(canvas, scrollTop);
    this.context = this.pen.context;
    this.colours = this.pen.colours;
    this.pipes = PIPES.map(({ key }) => ({ fill: themed(key), ink: themed(`on-${key}`) }));
    this.hatching = this.pen.hatching(this.colours.faint);
  }

  paint() {
    const { pen, view, top, bottom } = this;
    const bands = view.bands.filter((band) => band.top < bottom && band.top + band.height > top);
    const ticks = ticksOf(view);
    for (const { x } of ticks) pen.fill(this.colours.rule, Math.round(x), top, 1, bottom - top, 0.6);
    const rows = bands.flatMap((band) => band.rows);
    const lanes = rows.flatMap((row) => row.lane ?? []);
    const shading = shadeLanes(
      lanes,
      this.pipes.map((pipe) => pipe.fill),
      this.trace,
      this.axis,
    );
    for (const row of rows) {
      if (row.queue) this.#queue(row.queue, row);
      if (row.lane) this.#lane(row.lane, row, shading, lanes.indexOf(row.lane));
    }
    for (const slice of this.trace.stops) this.#stop(slice);
    paintSelection(pen, view);
    this.context.clearRect(0, top, this.axis.left, bottom - top);
    for (const band of bands) this.#labels(band);
    paintRuler(pen, view, ticks, top);
  }

  /** @param {Queue} queue @param {Row} row */
  #queue(queue, { top, height }) {
    this.context.fillStyle = this.colours.faint;
    this.context.globalAlpha = this.view.spotlight ? 0.15 : 0.5;
    paintOccupancy(this.context, queue, this.axis, top + 2, height - 4, queue.peak);
    this.context.globalAlpha = 1;
  }

  /**
   * @param {Lane} lane
   * @param {Row} row
   * @param {OffscreenCanvas} shading
   * @param {number} line The lane's in the shading.
   */
  #lane(lane, row, shading, line) {
    const open = row.height === SIZE.lane;
    const [top, height] = open ? [row.top + 2, row.height - 4] : [row.top, row.height];
    this.context.drawImage(shading, 0, line, shading.width, 1, this.axis.left, top, shading.width, height);
    if (open)
      visitSpans(
        lane,
        this.axis,
        (left, right, wide, i) =>
          wide && this.trace.columns.kind[i] < KIND.hang && this.#slice(i, lane.pipe, left, right, top, height),
      );
    const lit = this.view.spotlight?.get(lane);
    if (lit) this.#spotlight(lit, row.top, row.height);
  }

  /**
   * @param {number} slice @param {number} pipe
   * @param {number} left @param {number} right @param {number} top @param {number} height
   */
  #slice(slice, pipe, left, right, top, height) {
    const { fill, ink } = this.pipes[pipe];
    const waits = this.trace.columns.kind[slice] === KIND.wait;
    if (waits) {
      this.pen.fill(this.hatching, left, top + height - 6, right - left, 6);
    } else {
      const [from, to] = [Math.round(left), Math.round(right)];
      this.pen.fill(this.colours.card, to - 1, top, 2, height);
      this.pen.fill(fill, to - 1, top + height - 4, Math.max(this.axis.clampedX(this.trace.done(slice)) - right, 0), 2);
      this.pen.fill(fill, from, top, to - from - 1, height);
    }
    const x = Math.max(left, this.axis.left) + 3;
    const room = right - x - 3;
    const name = this.trace.text("name", slice);
    const label = [name, name.split(" ")[0]].find((text) => Pen.fits(text, room));
    if (label) this.pen.write(label, waits ? this.colours.muted : ink, x, top + (waits ? 6 : height / 2), room);
  }

  /**
   * Dims a row but for some spans, which it underlines.
   * @param {Spans} lit @param {number} top @param {number} height
   */
  #spotlight(lit, top, height) {
    let x = this.axis.left;
    const dimUntil = (/** @type {number} */ to) =>
      to > x && this.pen.fill(this.colours.card, x, top, to - x, height, 0.78);
    visitSpans(lit, this.axis, (left, right) => {
      dimUntil(left);
      x = Math.max(right, left + 1);
      if (height === SIZE.lane) this.pen.fill(this.colours.text, left, top + height - 2, x - left, 2);
    });
    dimUntil(this.axis.right);
  }

  /**
   * A hang or a fault, which shows in a folded core too.
   * @param {number} slice
   */
  #stop(slice) {
    const { axis, trace, pen } = this;
    const row = this.view.rowOfSlice(slice);
    const [left, right] = [axis.clampedX(trace.start[slice]), axis.clampedX(trace.end[slice])];
    if (row.height !== SIZE.lane) return pen.fill(pen.colours.error, left, row.top + 1, right - left, row.height - 2);
    pen.fill(pen.colours.error, left, row.top + 2, right - left, row.height - 4, 0.15);
    pen.fill(pen.colours.error, left, row.top + 2, 2, row.height - 4);
    const x = Math.max(left, axis.left) + 6;
    const fate = trace.columns.kind[slice] === KIND.hang ? "never ends" : "stops the launch";
    const label = [`${trace.text("name", slice)} ${fate}`, fate].find((text) => Pen.fits(text, right - x));
    if (label) pen.write(label, pen.colours.error, x, row.top + row.height / 2, right - x);
  }

  /** @param {Band} band */
  #labels({ core, open, rows, top, height }) {
    const { text, muted, rule } = this.colours;
    this.pen.fill(rule, 0, top + height, this.axis.right, 1);
    this.pen.write(
      `${open ? "▾" : "▸"} ${this.trace.cores[core]}`,
      open ? text : muted,
      2,
      top + (open ? 3 + SIZE.lane / 2 : height / 2),
      60,
    );
    if (!open) return;
    this.context.textAlign = "right";
    const x = this.axis.left - 8;
    for (const { lane, queue, top, height } of rows) {
      if (lane) this.pen.write(PIPES[lane.pipe].name, text, x, top + height / 2, 50);
      if (queue) this.pen.write(`${queue.name} in use`, muted, x, top + height / 2, x - 2);
    }
    this.context.textAlign = "left";
  }
}
