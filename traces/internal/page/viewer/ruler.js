// What stays at the top of the timeline while its lanes scroll: the times, and the launches if there are several.

/** @import {Pen} from "./pen.js" */
/** @import {View} from "./view.js" */
import { visitSpans } from "./shading.js";
import { SIZE } from "./view.js";

/**
 * Round times, about 100 pixels apart.
 * @param {View} view
 */
export function ticksOf({ axis, trace: { freqMHz } }) {
  const roughUs = (80 * axis.cyclesPerPixel) / freqMHz;
  const exponent = Math.floor(Math.log10(roughUs));
  const stepUs = ([1, 2, 5].find((m) => m * 10 ** exponent >= roughUs) ?? 10) * 10 ** exponent;
  const decimals = Math.max(0, -Math.floor(Math.log10(stepUs) + 1e-9));
  const ticks = [];
  for (let n = Math.ceil(axis.from / freqMHz / stepUs); n * stepUs * freqMHz < axis.to; n++) {
    ticks.push({ x: axis.x(n * stepUs * freqMHz), label: `${(n * stepUs).toFixed(decimals)} us` });
  }
  return ticks;
}

/**
 * The ruler is topped by a bar that shows which part of the whole is in the window.
 * @param {Pen} pen @param {View} view @param {{x: number, label: string}[]} ticks @param {number} top
 */
export function paintRuler(pen, view, ticks, top) {
  const { axis } = view;
  const { rule, faint, muted } = pen.colours;
  pen.context.clearRect(0, top, axis.right, view.headHeight);
  if (view.headHeight > SIZE.ruler) paintLaunches(pen, view, top + SIZE.ruler);
  pen.fill(rule, 0, top + view.headHeight - 1, axis.right, 1);
  for (const { x, label } of ticks) {
    pen.fill(faint, Math.round(x), top + 9, 1, SIZE.ruler - 9);
    if (x < axis.right - 7 * label.length) pen.write(label, muted, x + 4, top + 14, 100);
  }
  const scale = (axis.right - axis.left) / (axis.bounds.to - axis.bounds.from);
  pen.fill(rule, axis.left, top, axis.right - axis.left, 3);
  pen.fill(faint, axis.left + (axis.from - axis.bounds.from) * scale, top, Math.max(axis.span * scale, 3), 3);
}

/** @param {Pen} pen @param {View} view @param {number} top */
function paintLaunches(pen, { axis, trace, launch }, top) {
  const { accent, rule, card, text } = pen.colours;
  const middle = top + SIZE.launches / 2 - 1;
  visitSpans(trace.launches, axis, (start, right, wide, i) => {
    const left = Math.max(start, axis.left);
    pen.fill(wide && i === launch ? accent : rule, left, top, Math.max(right - left - 1, 1), SIZE.launches - 3);
    if (wide)
      pen.write(`${i + 1} ${trace.launchNames[i]}`, i === launch ? card : text, left + 4, middle, right - left - 8);
  });
  pen.write("launches", text, 2, middle, axis.left - 4);
}
