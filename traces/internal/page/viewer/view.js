// What the timeline shows: its rows, its window of time, the selection and the light.

/** @import {Lane, Queue, Spans, Trace} from "./trace.js" */
/** @import {Light, Run} from "./types.js" */
import { Axis } from "./axis.js";
import { litSpans } from "./light.js";

/** Sizes in pixels. A folded core keeps a thin strip for each pipe. */
export const SIZE = { labels: 128, ruler: 24, launches: 22, lane: 22, queue: 16, strip: 4, foldedCore: 16, coreGap: 5 };

const FEW_CORES = 3;

/** @typedef {{top: number, height: number, lane?: Lane, queue?: Queue}} Row */
/** @typedef {{top: number, height: number, core: number, open: boolean, rows: Row[]}} Band The rows of one core. */

export class View {
  /** @param {Trace} trace @param {Run} run */
  constructor(trace, run) {
    this.trace = trace;
    this.run = run;
    this.axis = new Axis(trace.from, trace.to, SIZE.labels, SIZE.labels + 1);
    /** The index of the launch whose queues are shown. */
    this.launch = run.shown;
    /** @type {number | undefined} */
    this.selected = undefined;
    /** @type {Light | undefined} */
    this.light = undefined;
    /** @type {Map<Lane, Spans> | undefined} What the light falls on. */
    this.spotlight = undefined;
    /** @type {Band[]} */
    this.bands = [];
    /** @type {Map<Lane, Row>} */
    this.rowOf = new Map();
    /** The part above the lanes, which does not scroll. */
    this.headHeight = SIZE.ruler + (trace.launches.last > 1 ? SIZE.launches : 0);
    this.height = 0;

    // Of many cores, only the first of each kind starts open, such as "aic0" and "aiv0".
    this.cores = [...new Set(trace.lanes.map((lane) => lane.core))];
    const kind = (/** @type {number} */ core) => trace.cores[core].replace(/\d+$/, "");
    const firsts = this.cores.filter((core) => core === this.cores.find((other) => kind(other) === kind(core)));
    this.openAtFirst = this.cores.length <= FEW_CORES ? this.cores : firsts;
    this.open = new Set(this.openAtFirst);
    this.layOut();
  }

  /** The cores of a race come first, so that both are in sight however far apart their numbers are. */
  layOut() {
    const finding = this.light?.of === "finding" ? this.run.findings[this.light.index] : undefined;
    const racing = finding?.race ? finding.slices.map((i) => this.trace.laneOf(i).core).sort((a, b) => a - b) : [];
    const queuesOfLaunch = this.trace.queues.filter((queue) => queue.launch === this.launch);
    let y = this.headHeight;
    this.bands = [...new Set([...racing, ...this.cores])].map((core) => {
      const [top, open] = [y, this.open.has(core)];
      const place = (/** @type {number} */ height) => ({ top: (y += height) - height, height });
      y += (SIZE.coreGap + 1) / 2;
      const lanes = this.trace.lanes.filter((lane) => lane.core === core);
      const queues = queuesOfLaunch.filter((queue) => open && queue.core === core);
      const laneRows = lanes.map((lane) => ({ lane, ...place(open ? SIZE.lane : SIZE.strip) }));
      const queueRows = queues.map((queue) => ({ queue, ...place(SIZE.queue) }));
      for (const row of laneRows) this.rowOf.set(row.lane, row);
      y = Math.max(y, top + SIZE.foldedCore) + (SIZE.coreGap - 1) / 2;
      return { top, height: y - top, core, open, rows: [...laneRows, ...queueRows] };
    });
    this.height = y;
  }

  /** @param {number[]} cores @param {boolean} open */
  setOpen(cores, open) {
    for (const core of cores) this.open[open ? "add" : "delete"](core);
    this.layOut();
  }

  /** @param {Light | undefined} light */
  setLight(light) {
    this.light = light;
    this.spotlight = light && litSpans(light, this.trace, this.run);
    this.layOut();
  }

  /** @param {number} y */
  bandAt(y) {
    return this.bands.find((band) => y >= band.top && y < band.top + band.height);
  }

  /** @param {number} x @param {number} y */
  sliceAt(x, y) {
    const lane = this.bandAt(y)?.rows.find((row) => y >= row.top && y < row.top + row.height)?.lane;
    return lane && x >= this.axis.left
      ? this.trace.sliceAt(lane, this.axis.time(x), 3 * this.axis.cyclesPerPixel)
      : undefined;
  }

  /** @param {number} slice */
  rowOfSlice(slice) {
    return /** @type {Row} */ (this.rowOf.get(this.trace.laneOf(slice)));
  }

  /** @param {number} slice */
  inWindow(slice) {
    return this.trace.end[slice] >= this.axis.from && this.trace.start[slice] <= this.axis.to;
  }

  /**
   * The work that a slice waited for: that behind its tile first, and then whatever else held it up.
   * @param {number} slice
   */
  sourcesOf(slice) {
    return [...new Set([...this.trace.inputs(slice).slice(0, 1), ...this.trace.awaited(slice).slice(-1)])];
  }

  /**
   * Both sides of the race that a slice takes part in, if any. Of several, that is the one which is lit.
   * @param {number} slice
   */
  raceOf(slice) {
    const lit = this.light?.of === "finding" ? [this.run.findings[this.light.index]] : [];
    return [...lit, ...this.run.findings].find((f) => f.race && f.slices.includes(slice))?.slices;
  }

  /**
   * A slice, with those at the other ends of its arrows.
   * @param {number} slice
   */
  withPartners(slice) {
    return this.raceOf(slice) ?? [slice, ...this.sourcesOf(slice)];
  }

  /** @param {number | undefined} slice */
  select(slice) {
    this.selected = slice;
    if (slice !== undefined) this.openCoresOf(this.withPartners(slice));
  }

  /** @param {number[]} slices */
  openCoresOf(slices) {
    this.setOpen(
      slices.map((i) => this.trace.laneOf(i).core),
      true,
    );
  }

  /**
   * Zooms to some slices, with room around them.
   * @param {number[]} slices
   */
  frame(slices) {
    const from = Math.min(...slices.map((i) => this.trace.start[i]));
    const to = Math.max(...slices.map((i) => this.trace.done(i)));
    const margin = Math.max(to - from, 50);
    this.axis.show(from - margin, to + margin);
  }
}
