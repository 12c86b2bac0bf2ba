// Drawing the timeline. A frame costs what is on the screen, however many slices there are: rows outside it are
// skipped, and only slices wide enough to tell apart are drawn one by one, over the shading.

/** @import {Axis} from "./axis.js" */
/** @import {Lane, Queue, Spans} from "./trace.js" */
/** @import {Band, Row, View} from "./view.js" */
import { blankContext, themed } from "./dom.js";
import { PIPES } from "./format.js";
import { paintOccupancy, shadeLanes } from "./shading.js";
import { KIND, firstAbove } from "./trace.js";
import { SIZE } from "./view.js";

/** The width in pixels below which slices merge. */
const COLUMN = 3;
/** The width of a letter, roughly: measuring each label would slow a frame. */
const LETTER = 6.2;

/**
 * Visits the spans in the window: wide ones singly, and narrow ones together with all that end in the same column.
 * @param {Spans} spans
 * @param {Axis} axis
 * @param {(left: number, right: number, wide: boolean, index: number) => void} visit
 */
function visitSpans({ start, end, first, last }, axis, visit) {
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

/** One frame. */
export class Painter {
  /** @param {HTMLCanvasElement} canvas @param {View} view @param {number} scrollTop */
  constructor(canvas, view, scrollTop) {
    this.view = view;
    this.axis = view.axis;
    this.trace = view.trace;
    this.top = scrollTop;
    this.bottom = scrollTop + canvas.clientHeight;
    this.context = blankContext(canvas);
    this.context.translate(0, -scrollTop);
    this.context.font = `11px ${themed("sans")}`;
    this.context.imageSmoothingEnabled = false;
    this.context.textBaseline = "middle";
    this.colours = {
      text: themed("text"),
      muted: themed("muted"),
      faint: themed("faint"),
      rule: themed("rule"),
      card: themed("card"),
    };
    this.pipes = PIPES.map(({ key }) => ({ fill: themed(key), ink: themed(`on-${key}`) }));
    this.hatching = hatching(this.context, this.colours.faint);
  }

  paint() {
    const bands = this.view.bands.filter((band) => band.top < this.bottom && band.top + band.height > this.top);
    const ticks = this.#ticks();
    for (const { x } of ticks) this.#fill(this.colours.rule, Math.round(x), this.top, 1, this.bottom - this.top, 0.6);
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
    this.#selection();
    this.context.clearRect(0, this.top, SIZE.labels, this.bottom - this.top);
    for (const band of bands) this.#labels(band);
    this.#ruler(ticks);
  }

  /**
   * @param {string | CanvasPattern} style
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  #fill(style, x, y, width, height, alpha = 1) {
    this.context.fillStyle = style;
    this.context.globalAlpha = alpha;
    this.context.fillRect(x, y, width, height);
    this.context.globalAlpha = 1;
  }

  /**
   * Writes as much of a text as fits.
   * @param {string} text @param {string} colour @param {number} x @param {number} y @param {number} room
   */
  #write(text, colour, x, y, room) {
    const letters = Math.floor(room / LETTER);
    this.context.fillStyle = colour;
    this.context.fillText(text.length > letters ? `${text.slice(0, letters - 1)}…` : text, x, y + 0.5, room);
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
        (left, right, wide, i) => wide && this.#slice(i, lane.pipe, left, right, top, height),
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
      this.#fill(this.hatching, left, top + height - 6, right - left, 6);
    } else {
      const [from, to] = [Math.round(left), Math.round(right)];
      this.#fill(this.colours.card, to - 1, top, 2, height);
      this.#fill(fill, to - 1, top + height - 4, Math.max(this.axis.clampedX(this.trace.done(slice)) - right, 0), 2);
      this.#fill(fill, from, top, to - from - 1, height);
    }
    const x = Math.max(left, this.axis.left) + 3;
    const room = right - x - 3;
    const name = this.trace.text("name", slice);
    const label = [name, name.split(" ")[0]].find((text) => text.length * LETTER <= room);
    if (label) this.#write(label, waits ? this.colours.muted : ink, x, top + (waits ? 6 : height / 2), room);
  }

  /**
   * Dims a row but for some spans, which it underlines.
   * @param {Spans} lit @param {number} top @param {number} height
   */
  #spotlight(lit, top, height) {
    let x = this.axis.left;
    const dimUntil = (/** @type {number} */ to) =>
      to > x && this.#fill(this.colours.card, x, top, to - x, height, 0.78);
    visitSpans(lit, this.axis, (left, right) => {
      dimUntil(left);
      x = Math.max(right, left + 1);
      if (height === SIZE.lane) this.#fill(this.colours.text, left, top + height - 2, x - left, 2);
    });
    dimUntil(this.axis.right);
  }

  #selection() {
    const { trace, axis, context, view } = this;
    if (view.selected === undefined) return;
    context.strokeStyle = this.colours.text;
    const source = trace.awaited(view.selected).at(-1);
    for (const slice of source === undefined ? [view.selected] : [source, view.selected]) {
      const [row, left] = [view.rowOfSlice(slice), axis.clampedX(trace.start[slice])];
      context.lineWidth = slice === source ? 1 : 2;
      context.strokeRect(left, row.top + 1, Math.max(axis.clampedX(trace.end[slice]) - left, 1), row.height - 2);
    }
    if (source === undefined || trace.laneOf(source) === trace.laneOf(view.selected)) return;
    const waits = trace.columns.kind[view.selected] === KIND.wait;
    const released = waits ? trace.end[view.selected] : trace.start[view.selected];
    const [from, to] = [view.rowOfSlice(source), view.rowOfSlice(view.selected)];
    this.#arrow(
      Math.max(axis.clampedX(Math.min(trace.end[source], released)) - 12, axis.clampedX(trace.start[source])),
      from.top + from.height / 2,
      axis.clampedX(released),
      to.top + (to.top > from.top ? 0 : to.height),
    );
  }

  /**
   * An arrow along its first row, and then up or down.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1
   */
  #arrow(x0, y0, x1, y1) {
    const { context } = this;
    const [head, corner] = [Math.sign(y1 - y0) * 5, Math.max(x0, x1 - 6)];
    const path = new Path2D(
      `M${x0} ${y0}H${corner}Q${x1} ${y0} ${x1} ${y0 + head}V${y1}m-4 ${-head}l4 ${head}l4 ${-head}`,
    );
    path.moveTo(x0 + 1.5, y0);
    path.arc(x0, y0, 1.5, 0, 2 * Math.PI);
    context.lineCap = context.lineJoin = "round";
    for (const [colour, width] of /** @type {const} */ ([
      [this.colours.card, 4],
      [this.colours.text, 1.5],
    ])) {
      Object.assign(context, { strokeStyle: colour, lineWidth: width });
      context.stroke(path);
    }
  }

  /** @param {Band} band */
  #labels({ core, open, rows, top, height }) {
    const { text, muted, rule } = this.colours;
    this.#fill(rule, 0, top + height, this.axis.right, 1);
    this.#write(
      `${open ? "▾" : "▸"} ${this.trace.cores[core]}`,
      open ? text : muted,
      2,
      top + (open ? 3 + SIZE.lane / 2 : height / 2),
      60,
    );
    if (!open) return;
    this.context.textAlign = "right";
    for (const { lane, queue, top, height } of rows) {
      if (lane) this.#write(PIPES[lane.pipe].name, text, SIZE.labels - 8, top + height / 2, 50);
      if (queue) this.#write(`${queue.name} in use`, muted, SIZE.labels - 8, top + height / 2, SIZE.labels - 10);
    }
    this.context.textAlign = "left";
  }

  /** Round times, about 100 pixels apart. */
  #ticks() {
    const { axis } = this;
    const { freqMHz } = this.view;
    const roughUs = (80 * axis.cyclesPerPixel) / freqMHz;
    const exponent = Math.floor(Math.log10(roughUs));
    const stepUs = ([1, 2, 5].find((m) => m * 10 ** exponent >= roughUs) ?? 10) * 10 ** exponent;
    const decimals = Math.max(0, -Math.floor(Math.log10(stepUs) + 1e-9));
    const ticks = [];
    for (let n = Math.ceil(axis.from / freqMHz / stepUs); n * stepUs * freqMHz < axis.to; n++) {
      ticks.push({ x: axis.x(n * stepUs * freqMHz), label: `${(n * stepUs).toFixed(decimals)} µs` });
    }
    return ticks;
  }

  /**
   * The ruler, topped by a bar that shows which part of the whole is in the window.
   * @param {{x: number, label: string}[]} ticks
   */
  #ruler(ticks) {
    const { axis, top, colours } = this;
    this.context.clearRect(0, top, axis.right, SIZE.ruler);
    this.#fill(colours.rule, 0, top + SIZE.ruler - 1, axis.right, 1);
    for (const { x, label } of ticks) {
      this.#fill(colours.faint, Math.round(x), top + 9, 1, SIZE.ruler - 9);
      if (x < axis.right - 7 * label.length) this.#write(label, colours.muted, x + 4, top + 14, 100);
    }
    const scale = (axis.right - axis.left) / (axis.bounds.to - axis.bounds.from);
    this.#fill(colours.rule, axis.left, top, axis.right - axis.left, 3);
    this.#fill(
      colours.faint,
      axis.left + (axis.from - axis.bounds.from) * scale,
      top,
      Math.max(axis.span * scale, 3),
      3,
    );
  }
}

/** @param {CanvasRenderingContext2D} context @param {string} colour */
function hatching(context, colour) {
  const tile = Object.assign(document.createElement("canvas"), { width: 5, height: 5 });
  const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  pen.strokeStyle = colour;
  pen.stroke(new Path2D("M-1 6L6 -1M-1 1L1 -1M4 6L6 4"));
  return context.createPattern(tile, "repeat") ?? colour;
}
