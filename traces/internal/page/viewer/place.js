// The timeline's part of the page's address, such as "us=17.42-20.09&slice=312&light=finding-0&open=aiv0.aiv7".
// What is as it was at first is left out. An address can be edited, so whatever makes no sense counts as left out.

/** @import {Light} from "./types.js" */
/** @import {View} from "./view.js" */
import { fallsOnAny } from "./light.js";

/** @param {View} view @param {URLSearchParams} place */
export function saveView(view, place) {
  const { axis, trace, selected, light, open, openAtFirst } = view;
  const us = (/** @type {number} */ cycles) => Number((cycles / trace.freqMHz).toFixed(5));
  if (axis.span < trace.to - trace.from) place.set("us", `${us(axis.from)}-${us(axis.to)}`);
  if (selected !== undefined) place.set("slice", String(selected));
  if (light) place.set("light", light.of === "critical" ? light.of : `${light.of}-${light.index}`);
  if (open.size !== openAtFirst.length || openAtFirst.some((core) => !open.has(core))) {
    place.set("open", open.size === view.cores.length ? "all" : [...open].map((core) => trace.cores[core]).join("."));
  }
}

/** @param {View} view @param {URLSearchParams} place */
export function restoreView(view, place) {
  const { trace } = view;
  const [from, to] = (place.get("us") ?? "").split("-").map((us) => Number(us) * trace.freqMHz);
  if (from < to && Number.isFinite(to)) view.axis.show(from, to);
  else view.axis.show(trace.from, trace.to);

  view.selected = indexIn(place, "slice", trace.count);
  const names = place.get("open")?.split(".");
  const named = (/** @type {number} */ core) => names?.includes("all") || names?.includes(trace.cores[core]);
  view.open = new Set(names ? view.cores.filter(named) : view.openAtFirst);

  const [, of, index = 0] = /^(critical|finding|work|waits)(?:-(\d+))?$/.exec(place.get("light") ?? "") ?? [];
  const light = /** @type {Light} */ ({ of, index: Number(index) });
  view.setLight(of && fallsOnAny(light, trace, view.run) ? light : undefined);
}

/** @param {URLSearchParams} place @param {string} name @param {number} count */
export function indexIn(place, name, count) {
  const text = place.get(name) ?? "";
  return /^\d+$/.test(text) && Number(text) < count ? Number(text) : undefined;
}
