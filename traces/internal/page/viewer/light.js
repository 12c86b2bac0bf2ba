// Which slices a light falls on, and which of them to show first.

/** @import {Lane, Spans, Trace} from "./trace.js" */
/** @import {Light, Run} from "./types.js" */
import { KIND, spansOf } from "./trace.js";

/** @param {Light} light @param {Trace} trace @param {Run} run */
export function fallsOnAny(light, trace, run) {
  if (light.of === "critical") return trace.lanes.some((lane) => lane.critical.last > 0);
  if (light.of === "finding") return run.findings[light.index]?.slices.length > 0;
  return kindOfLine(light, trace) !== undefined;
}

/** @param {Light} light @param {Trace} trace @param {Run} run @returns {Map<Lane, Spans>} */
export function litSpans(light, trace, run) {
  if (light.of === "critical") return new Map(trace.lanes.map((lane) => [lane, lane.critical]));
  const lit = litSlices(light, trace, run).sort((a, b) => a - b);
  return new Map(
    trace.lanes.map((lane) => {
      const own = lit.filter((i) => i >= lane.first && i < lane.last);
      const times = (/** @type {Float64Array} */ column) => own.map((i) => column[i]);
      return [lane, spansOf(times(trace.start), times(trace.end))];
    }),
  );
}

/**
 * The slices to bring into sight, the one to select first: both sides of a race, a wait at each line of a deadlock, or a
 * line's first instruction.
 * @param {Light} light @param {Trace} trace @param {Run} run @param {number} launch The one to prefer.
 */
export function leadingSlices(light, trace, run, launch) {
  const lit = litSlices(light, trace, run);
  if (light.of === "finding") {
    const firstOfLine = (/** @type {number} */ i) => lit.find((k) => trace.linesOf(k)[0] === trace.linesOf(i)[0]);
    return run.findings[light.index].race ? lit : lit.filter((i) => firstOfLine(i) === i);
  }
  // The scalar unit's part in a line is mostly a queue's bookkeeping, and a wait that took no time cannot be seen.
  const rank = (/** @type {number} */ i) =>
    4 * Number(trace.launchOf(i) !== launch) +
    2 * Number(trace.end[i] === trace.start[i]) +
    Number(trace.laneOf(i).pipe === 0);
  return lit.length ? [lit.reduce((best, i) => (rank(i) < rank(best) ? i : best))] : [];
}

/** @param {Light} light @param {Trace} trace @param {Run} run */
function litSlices(light, trace, run) {
  if (light.of === "finding") return [...run.findings[light.index].slices];
  const kind = kindOfLine(light, trace);
  const wanted = trace.stacks.map((stack) => stack.includes(light.index));
  const slices = [];
  for (let i = 0; i < trace.count; i++) {
    if (trace.columns.kind[i] === kind && wanted[trace.columns.stack[i]]) slices.push(i);
  }
  return slices;
}

/**
 * The kind of slice that stands for a line. The barriers that auto-sync adds bear its number, but are not its work.
 * A line that does none, such as a flag's, has only the time of its call.
 * @param {Light} light @param {Trace} trace
 */
function kindOfLine({ of, index }, trace) {
  const present = trace.stacks.reduce((all, stack, i) => (stack.includes(index) ? all | trace.stackKinds[i] : all), 0);
  return (of === "work" ? [KIND.work, KIND.wait, KIND.set] : [KIND.wait]).find((kind) => present & (1 << kind));
}
