// Building elements. Strings always become text nodes, so no name in a run can turn into markup.

/** @import {Gauge} from "./types.js" */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | ((event: Event) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} selector An element that the page always has. */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} title @param {string} note @param {Child[]} children */
export function card(title, note, ...children) {
  return html("div", { class: "card" }, html("h2", {}, title, note && html("small", {}, note)), ...children);
}

/** @param {string} text @param {() => void} click @param {Attributes} attributes */
export function button(text, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, text);
}

/**
 * A list of terms and their values. Terms without a value are left out.
 * @param {[string, Child][]} terms
 */
export function facts(terms) {
  const given = terms.filter(([, value]) => value);
  return html("dl", {}, ...given.flatMap(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]));
}

/** @param {{share: number, colour: string}[]} parts Side by side; a share of 1 fills the bar. */
export function bar(...parts) {
  const spans = parts.map((p) => html("span", { style: `width:${100 * p.share}%;background:var(--${p.colour})` }));
  return html("span", { class: "bar" }, ...spans);
}

/**
 * A row of a list of bars.
 * @param {"div" | "summary"} tag @param {Child[]} label @param {Gauge} gauge @param {string} colour
 */
export function gaugeRow(tag, label, { share, time, percent }, colour) {
  const figures = [time, percent].map((text) => html("span", {}, text));
  return html(tag, { class: "row" }, html("span", {}, ...label), bar({ share, colour }), ...figures);
}

/** @param {string} text */
export function note(text) {
  return html("p", { class: "note" }, text);
}

/** @param {string} colour */
export function swatch(colour) {
  return html("span", { class: "swatch", style: `background:var(--${colour})` });
}

/**
 * Calls back at first, and whenever an element's size or the theme changes.
 * @param {Element} element @param {() => void} paint
 */
export function repaintOnChange(element, paint) {
  new ResizeObserver(paint).observe(element);
  new MutationObserver(paint).observe(document.documentElement, { attributeFilter: ["data-theme"] });
}

/**
 * Sizes a canvas for the screen's pixels, and clears it.
 * @param {HTMLCanvasElement} canvas
 */
export function blankContext(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * The value of one of the theme's variables, for a canvas.
 * @param {string} name
 */
export function themed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
