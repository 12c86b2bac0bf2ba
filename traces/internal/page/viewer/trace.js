// The timeline's data: slices in columns, lane after lane and in order of time, so that every query is a bisection.
// A slice is its index in the columns. Times are in cycles.

/** @import {PackedQueue, PackedTrace, Run} from "./types.js" */

/** The kinds of slice. A flag that is set takes no time on its pipe. A core stops at a hang or a fault. */
export const KIND = { work: 0, wait: 1, set: 2, hang: 3, fault: 4 };

/**
 * Spans of time that follow each other: those from first up to last in the two columns.
 * @typedef {{start: ArrayLike<number>, end: ArrayLike<number>, first: number, last: number}} Spans
 */

/** @typedef {Spans & {core: number, pipe: number, critical: Spans}} Lane One pipe of one core. */

/** @param {string} base64 Of gzipped JSON. @param {Run} run */
export async function unpackTrace(base64, run) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Trace(await new Response(json).json(), run);
}

/**
 * The first index whose value is above a limit, or last.
 * @param {ArrayLike<number>} sorted @param {number} limit
 */
export function firstAbove(sorted, limit, first = 0, last = sorted.length) {
  while (first < last) {
    const middle = (first + last) >>> 1;
    if (sorted[middle] > limit) last = middle;
    else first = middle + 1;
  }
  return first;
}

/** @param {number[]} start @param {number[]} end @returns {Spans} */
export function spansOf(start, end) {
  return { start, end, first: 0, last: start.length };
}

export class Trace {
  /** @param {PackedTrace} packed @param {Run} run */
  constructor(packed, run) {
    const { columns, ticksPerCycle } = packed;
    this.columns = columns;
    this.ticksPerCycle = ticksPerCycle;
    this.texts = packed.texts;
    this.cores = packed.cores;
    this.freqMHz = packed.freqMHz;
    this.leftOut = packed.leftOut;
    this.launchNames = packed.launches.map((launch) => launch.name);
    const ends = runningSums(
      packed.launches.map((launch) => launch.ticks),
      ticksPerCycle,
    );
    this.launches = spansOf([0, ...ends.slice(0, -1)], ends);
    this.count = columns.gap.length;
    this.start = new Float64Array(this.count);
    this.end = new Float64Array(this.count);
    /** The cycles of work in all slices before each one. */
    this.workBefore = new Float64Array(this.count + 1);
    this.stacks = run.stacks;
    /** For each stack, a bit for each kind of slice that it has. */
    this.stackKinds = new Uint8Array(run.stacks.length);
    /** @type {number[]} The hangs and faults. */
    this.stops = [];
    this.queues = packed.queues.map((q) => new Queue(q, ticksPerCycle));

    let next = 0;
    /** @type {Lane[]} */
    this.lanes = packed.lanes.map(({ core, pipe, slices, critical }) => {
      const first = next;
      this.#unpackLane(first, (next += slices));
      const edges = runningSums(critical, ticksPerCycle);
      const path = spansOf(
        edges.filter((_, i) => i % 2 === 0),
        edges.filter((_, i) => i % 2 === 1),
      );
      return { core, pipe, start: this.start, end: this.end, first, last: next, critical: path };
    });
    this.laneFirsts = this.lanes.map((lane) => lane.first);

    // A part of one launch fills the window with what there is.
    const part = this.leftOut && this.count > 0 && ends.length === 1;
    this.from = part ? Math.min(...this.lanes.map((lane) => this.start[lane.first])) : 0;
    this.to = Math.max(
      this.from + 1,
      part ? 0 : ends[ends.length - 1],
      ...this.lanes.map((lane) => this.done(lane.last - 1)),
    );
  }

  /** @param {number} first @param {number} last */
  #unpackLane(first, last) {
    const { gap, length, kind, stack } = this.columns;
    for (let i = first, ticks = 0; i < last; i++) {
      this.start[i] = (ticks += gap[i]) / this.ticksPerCycle;
      this.end[i] = (ticks += length[i]) / this.ticksPerCycle;
      this.workBefore[i + 1] = this.workBefore[i] + (kind[i] === KIND.work ? this.end[i] - this.start[i] : 0);
      this.stackKinds[stack[i]] |= 1 << kind[i];
      if (kind[i] >= KIND.hang) this.stops.push(i);
    }
  }

  /**
   * The cycles of work up to a time, from some fixed point before.
   * @param {Lane} lane @param {number} slice The lane's first that ends after the time. @param {number} time
   */
  workUntil(lane, slice, time) {
    const working = slice < lane.last && this.columns.kind[slice] === KIND.work;
    return this.workBefore[slice] + (working ? Math.max(time - this.start[slice], 0) : 0);
  }

  /**
   * When a slice's result is there, or its flag fires.
   * @param {number} slice
   */
  done(slice) {
    return this.end[slice] + this.columns.latency[slice] / this.ticksPerCycle;
  }

  /** @param {"name" | "operands"} column @param {number} slice */
  text(column, slice) {
    return this.texts[this.columns[column][slice]];
  }

  /**
   * A slice's line, and then its callers.
   * @param {number} slice
   */
  linesOf(slice) {
    return this.stacks[this.columns.stack[slice]];
  }

  /** @param {number} slice */
  laneOf(slice) {
    return this.lanes[firstAbove(this.laneFirsts, slice) - 1];
  }

  /**
   * What a slice waited for, nearest first: a flag, if there is one, and then the work that the flag stood for.
   * @param {number} slice
   */
  awaited(slice) {
    const chain = [];
    while (this.columns.awaited[slice]) {
      chain.push((slice += this.columns.awaited[slice]));
      if (this.columns.kind[slice] !== KIND.set) break;
    }
    return chain;
  }

  /**
   * The slices that wrote what a slice reads. The first leads back to the load of its tile.
   * @param {number} slice
   */
  inputs(slice) {
    return [this.columns.input[slice], this.columns.secondInput[slice]].flatMap((step) => (step ? slice + step : []));
  }

  /**
   * The index of a slice's launch.
   * @param {number} slice
   */
  launchOf(slice) {
    return firstAbove(this.launches.start, this.start[slice]) - 1;
  }

  /** @param {number} launch */
  spanOf(launch) {
    return {
      from: Math.max(this.launches.start[launch], this.from),
      to: Math.min(this.launches.end[launch], this.to),
    };
  }

  /**
   * The slice at a time, or else the nearest within reach.
   * @param {Lane} lane @param {number} time @param {number} reach
   */
  sliceAt(lane, time, reach) {
    const next = firstAbove(this.end, time, lane.first, lane.last);
    const distance = (/** @type {number} */ i) => Math.max(this.start[i] - time, time - this.end[i]);
    const near = [next, next - 1].filter((i) => i >= lane.first && i < lane.last && distance(i) <= reach);
    return near.sort((a, b) => distance(a) - distance(b)).at(0);
  }
}

/** How many of a queue's buffers are in use on one core, as a step function of time. */
export class Queue {
  /** @param {PackedQueue} packed @param {number} ticksPerCycle */
  constructor({ core, launch, name, memory, gaps, levels }, ticksPerCycle) {
    this.core = core;
    this.launch = launch;
    this.name = name;
    this.memory = memory;
    this.levels = levels;
    this.times = runningSums(gaps, ticksPerCycle);
    this.peak = levels.reduce((a, b) => Math.max(a, b), 1);
    this.areas = runningSums(
      gaps.map((gap, i) => (i ? gap * levels[i - 1] : 0)),
      ticksPerCycle,
    );
  }

  /** @param {number} from @param {number} to */
  mean(from, to) {
    return (this.#areaUntil(to) - this.#areaUntil(from)) / (to - from);
  }

  /** @param {number} time */
  #areaUntil(time) {
    const i = firstAbove(this.times, time) - 1;
    return i < 0 ? 0 : this.areas[i] + this.levels[i] * (time - this.times[i]);
  }
}

/** @param {number[]} ticks @param {number} ticksPerCycle */
function runningSums(ticks, ticksPerCycle) {
  let total = 0;
  return ticks.map((t) => (total += t) / ticksPerCycle);
}
