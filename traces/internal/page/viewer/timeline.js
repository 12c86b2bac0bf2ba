// The timeline's card, and all that can be done to it. keys.js and pointer.js turn the reader's input into these calls.

/** @import {Trace} from "./trace.js" */
/** @import {Light, Links, Run} from "./types.js" */
import { firstInSight } from "./cursor.js";
import { legend, sliceDetails } from "./details.js";
import { button, html, note, repaintOnChange } from "./dom.js";
import { duration, plural } from "./format.js";
import { ZOOM_STEP, listenToKeys } from "./keys.js";
import { fallsOnAny, leadingSlices } from "./light.js";
import { Painter } from "./paint.js";
import { Pointer } from "./pointer.js";
import { SIZE, View } from "./view.js";

/** @type {Light} */
const CRITICAL_PATH = { of: "critical", index: 0 };

export class Timeline {
  #framePending = false;

  /** @param {Trace} trace @param {Run} run @param {Links} links */
  constructor(trace, run, links) {
    this.links = links;
    this.view = new View(trace, run);
    this.canvas = html("canvas");
    this.content = html("div", {}, this.canvas);
    this.scroller = html(
      "div",
      { class: "lanes", tabindex: 0, role: "group", "aria-label": "Cores and pipes over time" },
      this.content,
    );
    this.panel = html("aside", { id: "details", "aria-live": "polite" });
    this.window = html("output", { id: "window" });
    this.criticalButton = button("Critical path", () => this.toggleCriticalPath(), { id: "critical", title: "C" });
    if (!fallsOnAny(CRITICAL_PATH, trace, run)) {
      Object.assign(this.criticalButton, { disabled: true, title: "This timeline holds no part of the critical path" });
    }
    this.element = html(
      "div",
      { class: "card timeline" },
      this.#toolbar(),
      trace.leftOut && note(trace.leftOut),
      html("div", { class: "stage" }, this.scroller, this.panel),
    );

    new Pointer(this);
    listenToKeys(this);
    this.scroller.addEventListener("scroll", () => this.#repaint());
    repaintOnChange(this.canvas, () => this.#repaint());
  }

  #toolbar() {
    const { view } = this;
    const toggleCores = () => {
      view.setOpen(view.cores, view.open.size < view.cores.length);
      this.#changed();
    };
    const size = `${plural(view.trace.count, "slice")} on ${plural(view.cores.length, "core")}`;
    const buttons = [
      this.criticalButton,
      button("All pipes", toggleCores, { title: "Open or fold every core" }),
      button("−", () => this.zoom(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("+", () => this.zoom(ZOOM_STEP), { "aria-label": "Zoom in" }),
      button("Fit", () => this.fitRun()),
    ];
    const heading = html("h2", {}, "Timeline", html("small", {}, size));
    return html("div", { class: "toolbar" }, heading, this.window, html("div", {}, ...buttons));
  }

  /** @param {number} factor @param {number} [anchor] The time that stays in place: by default the selection's. */
  zoom(factor, anchor) {
    const { axis, selected, trace } = this.view;
    const start = selected === undefined ? NaN : trace.start[selected];
    axis.zoom(factor, anchor ?? (start > axis.from && start < axis.to ? start : (axis.from + axis.to) / 2));
    this.#moved();
  }

  /** @param {number} pixels */
  pan(pixels) {
    this.view.axis.pan(pixels);
    this.#moved();
  }

  fitRun() {
    this.view.axis.show(this.view.trace.from, this.view.trace.to);
    this.#moved();
  }

  /** @param {number} launch */
  fitLaunch(launch) {
    const { from, to } = this.view.trace.spanOf(launch);
    this.view.axis.show(from, to);
    this.#moved();
  }

  fitSelection() {
    const { view } = this;
    if (view.selected !== undefined) view.frame(view.withPartners(view.selected));
    this.#moved();
  }

  /** @param {number | undefined} slice Selecting none also puts out any light but the critical path's. */
  select(slice) {
    this.view.select(slice);
    if (slice === undefined && this.view.light?.of !== "critical") this.view.setLight(undefined);
    this.#changed();
  }

  clear() {
    this.view.setLight(undefined);
    this.select(undefined);
  }

  /**
   * Moves the selection. If there is none in the window, it starts within what is in sight.
   * @param {(view: View, slice: number, step: number) => number | undefined} next @param {number} step
   */
  move(next, step) {
    const { view } = this;
    const { scrollTop, clientHeight } = this.scroller;
    const slice =
      view.selected !== undefined && view.inWindow(view.selected)
        ? next(view, view.selected, step)
        : firstInSight(view, scrollTop + view.headHeight, scrollTop + clientHeight);
    if (slice !== undefined) this.goTo(slice);
  }

  /**
   * Selects a slice and brings it into sight.
   * @param {number} slice
   */
  goTo(slice) {
    const { axis, trace } = this.view;
    if (!this.view.inWindow(slice)) axis.show(trace.start[slice] - axis.span / 2, trace.start[slice] + axis.span / 2);
    this.select(slice);
    this.revealSelection();
    this.scroller.focus({ preventScroll: true });
  }

  /** @param {number} core */
  toggleCore(core) {
    this.view.setOpen([core], !this.view.open.has(core));
    this.#changed();
  }

  toggleSelectedCore() {
    const { selected, trace } = this.view;
    if (selected !== undefined) this.toggleCore(trace.laneOf(selected).core);
  }

  toggleCriticalPath() {
    const { view } = this;
    const on = view.light?.of !== "critical" && !this.criticalButton.disabled;
    const cores = view.trace.lanes.filter((lane) => on && lane.critical.last > 0).map((lane) => lane.core);
    view.setLight(on ? CRITICAL_PATH : undefined);
    view.setOpen(cores, true);
    this.#changed();
    this.#scrollTo(view.bands.find((band) => cores.includes(band.core)));
  }

  /**
   * Lights some slices, and goes to the first.
   * @param {Light} light
   */
  show(light) {
    const { view } = this;
    const leading = leadingSlices(light, view.trace, view.run, view.launch);
    view.setLight(light);
    view.openCoresOf(leading);
    view.frame(leading);
    this.scroller.scrollTop = 0;
    this.goTo(leading[0]);
  }

  revealSelection() {
    const { view } = this;
    if (view.selected !== undefined) this.#scrollTo(view.bandAt(view.rowOfSlice(view.selected).top));
  }

  /** @param {{top: number, height: number} | undefined} band */
  #scrollTo(band) {
    if (!band) return;
    const [least, most] = [band.top + band.height - this.scroller.clientHeight, band.top - this.view.headHeight];
    this.scroller.scrollTop = Math.min(Math.max(this.scroller.scrollTop, least), most);
  }

  #moved() {
    this.#repaint();
    this.links.timelineMoved();
  }

  #changed() {
    this.update();
    this.links.timelineMoved();
  }

  /** Brings everything in line with the view. */
  update() {
    const { view, links } = this;
    view.layOut();
    this.content.style.height = `${view.height + 1}px`;
    this.criticalButton.setAttribute("aria-pressed", String(view.light?.of === "critical"));
    const details =
      view.selected === undefined ? legend(view.trace) : sliceDetails(view.selected, view, links, (i) => this.goTo(i));
    this.panel.replaceChildren(html("div", {}, ...details));
    this.#repaint();
  }

  #repaint() {
    if (this.#framePending) return;
    this.#framePending = true;
    requestAnimationFrame(() => {
      const { axis, trace } = this.view;
      this.#framePending = false;
      axis.left = this.canvas.clientWidth < 4 * SIZE.labels ? 0.75 * SIZE.labels : SIZE.labels;
      axis.right = Math.max(this.canvas.clientWidth, axis.left + 1);
      new Painter(this.canvas, this.view, this.scroller.scrollTop).paint();
      this.window.value = `${duration(axis.span / trace.freqMHz)} from ${(axis.from / trace.freqMHz).toFixed(3)} us`;
    });
  }
}
