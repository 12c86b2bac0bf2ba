// What the timeline shows: its rows, its window of time, the selection and the spotlight.

/** @import {Lane, Queue, Spans, Trace} from "./trace.js" */
import { Axis } from "./axis.js";
import { KIND, spansOf } from "./trace.js";

/** Sizes in pixels. A folded core keeps a thin strip for each pipe. */
export const SIZE = { labels: 128, ruler: 24, lane: 22, queue: 16, strip: 4, foldedCore: 16, coreGap: 5 };

const FEW_CORES = 3;

/** @typedef {{top: number, height: number, lane?: Lane, queue?: Queue}} Row */
/** @typedef {{top: number, height: number, core: number, open: boolean, rows: Row[]}} Band The rows of one core. */

export class View {
  /** @param {Trace} trace @param {number} freqMHz */
  constructor(trace, freqMHz) {
    this.trace = trace;
    this.freqMHz = freqMHz;
    this.axis = new Axis(trace.from, trace.to, SIZE.labels, SIZE.labels + 1);
    /** @type {number | undefined} */
    this.selected = undefined;
    /** @type {Map<Lane, Spans> | undefined} While it is set, everything outside these spans is dimmed. */
    this.spotlight = undefined;
    this.showsCriticalPath = false;
    /** @type {Band[]} */
    this.bands = [];
    /** @type {Map<Lane, Row>} */
    this.rowOf = new Map();
    this.height = 0;

    // Of many cores, only the first of each kind starts open, such as "aic0" and "aiv0".
    this.cores = [...new Set(trace.lanes.map((lane) => lane.core))];
    const kind = (/** @type {number} */ core) => trace.cores[core].replace(/\d+$/, "");
    const firsts = this.cores.filter((core) => core === this.cores.find((other) => kind(other) === kind(core)));
    this.open = new Set(this.cores.length <= FEW_CORES ? this.cores : firsts);
    this.layOut();
  }

  layOut() {
    let y = SIZE.ruler;
    this.bands = this.cores.map((core) => {
      const [top, open] = [y, this.open.has(core)];
      const place = (/** @type {number} */ height) => ({ top: (y += height) - height, height });
      y += (SIZE.coreGap + 1) / 2;
      const lanes = this.trace.lanes.filter((lane) => lane.core === core);
      const queues = this.trace.queues.filter((queue) => open && queue.core === core);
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

  /** @param {number} y */
  bandAt(y) {
    return this.bands.find((band) => y >= band.top && y < band.top + band.height);
  }

  /** @param {number} x @param {number} y */
  sliceAt(x, y) {
    const lane = this.bandAt(y)?.rows.find((row) => y >= row.top && y < row.top + row.height)?.lane;
    return lane && x >= SIZE.labels
      ? this.trace.sliceAt(lane, this.axis.time(x), 3 * this.axis.cyclesPerPixel)
      : undefined;
  }

  /** @param {number} slice */
  rowOfSlice(slice) {
    return /** @type {Row} */ (this.rowOf.get(this.trace.laneOf(slice)));
  }

  /**
   * Selects a slice, and opens the cores of its arrow.
   * @param {number | undefined} slice
   */
  select(slice) {
    this.selected = slice;
    if (slice !== undefined)
      this.setOpen(
        [slice, ...this.trace.awaited(slice)].map((i) => this.trace.laneOf(i).core),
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

  /** @param {boolean} on */
  lightCriticalPath(on) {
    this.showsCriticalPath = on;
    this.spotlight = on ? new Map(this.trace.lanes.map((lane) => [lane, lane.critical])) : undefined;
  }

  /**
   * Lights the slices of some lines, and goes to the first of each.
   * @param {number[]} lines The slice of the first one is selected.
   * @param {string} [coreName] The core to prefer.
   */
  lightLines(lines, coreName) {
    const { trace } = this;
    const lit = trace.lanes.map((lane) => ({ lane, slices: trace.slicesOfLines(lane, lines) }));
    this.showsCriticalPath = false;
    this.spotlight = new Map(
      lit.map(({ lane, slices }) => [
        lane,
        spansOf(
          slices.map((i) => trace.start[i]),
          slices.map((i) => trace.end[i]),
        ),
      ]),
    );

    /**
     * Lower is better: on that core, then on a pipe other than the scalar unit, then not a flag.
     * @param {number} i
     */
    const rank = (i) =>
      4 * Number(trace.cores[trace.laneOf(i).core] !== coreName) +
      2 * Number(trace.laneOf(i).pipe === 0) +
      Number(trace.columns.kind[i] === KIND.set);
    const firsts = lines.flatMap((line) =>
      lit
        .flatMap(({ slices }) => slices.find((i) => trace.linesOf(i).includes(line)) ?? [])
        .sort((a, b) => rank(a) - rank(b))
        .slice(0, 1),
    );
    this.setOpen(
      firsts.map((i) => trace.laneOf(i).core),
      true,
    );
    this.select(firsts[0]);
    this.frame(firsts);
  }
}
