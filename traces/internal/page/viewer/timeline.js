// The timeline's card: it turns the mouse and the keyboard into changes of the view, and repaints.

/** @import {Links, Run} from "./types.js" */
/** @import {Trace} from "./trace.js" */
import { legend, sliceDetails } from "./details.js";
import { button, html, repaintOnChange } from "./dom.js";
import { duration, plural } from "./format.js";
import { Painter } from "./paint.js";
import { SIZE, View } from "./view.js";

const ZOOM_STEP = 1.5;
const PAN_STEP_PIXELS = 80;
/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 3;

export class Timeline {
  #framePending = false;

  /** @param {Trace} trace @param {Run} run @param {Links} links */
  constructor(trace, run, links) {
    this.run = run;
    this.links = links;
    this.view = new View(trace, run.report.freq_mhz);
    this.canvas = html("canvas");
    this.content = html("div", {}, this.canvas);
    this.scroller = html(
      "div",
      { class: "lanes", tabindex: 0, role: "group", "aria-label": "Cores and pipes over time" },
      this.content,
    );
    this.panel = html("aside", { id: "details", "aria-live": "polite" });
    this.window = html("output", { id: "window" });
    this.criticalButton = button("Critical path", () => this.#press("c"), { id: "critical", title: "C" });
    if (!trace.lanes.some((lane) => lane.critical.last > 0)) {
      Object.assign(this.criticalButton, { disabled: true, title: "This timeline holds no part of the critical path" });
    }
    this.element = html(
      "div",
      { class: "card timeline" },
      this.#toolbar(),
      trace.leftOut && html("p", { class: "note" }, trace.leftOut),
      html("div", { class: "stage" }, this.scroller, this.panel),
    );

    this.#listenToMouse();
    this.#listenToKeys();
    this.scroller.addEventListener("scroll", () => this.#repaint());
    repaintOnChange(this.canvas, () => this.#repaint());
    this.#update();
  }

  /**
   * Scrolls to the timeline, and lights the slices of some lines.
   * @param {number[]} lines @param {string} [core]
   */
  showLines(lines, core) {
    this.view.lightLines(lines, core);
    this.#update();
    this.#revealSelection();
    this.element.scrollIntoView({ block: "center" });
    this.scroller.focus({ preventScroll: true });
  }

  #toolbar() {
    const { view } = this;
    const toggleCores = () => {
      view.setOpen(view.cores, view.open.size < view.cores.length);
      this.#update();
    };
    return html(
      "div",
      { class: "toolbar" },
      html(
        "h2",
        {},
        "Timeline",
        html("small", {}, `${plural(view.trace.count, "slice")} on ${plural(view.cores.length, "core")}`),
      ),
      this.window,
      this.criticalButton,
      button("All pipes", toggleCores, { title: "Open or fold every core" }),
      button("−", () => this.#press("s"), { "aria-label": "Zoom out" }),
      button("+", () => this.#press("w"), { "aria-label": "Zoom in" }),
      button("Fit", () => this.#press("0")),
    );
  }

  #listenToKeys() {
    document.addEventListener("keydown", (event) => {
      const { top, bottom } = this.scroller.getBoundingClientRect();
      if (event.ctrlKey || event.metaKey || event.altKey || bottom < 0 || top > innerHeight) return;
      if (this.#press(event.key.toLowerCase())) event.preventDefault();
    });
  }

  /** @param {string} key @returns {boolean} Whether the key means anything. */
  #press(key) {
    const { view } = this;
    const { axis, selected, trace } = view;
    const inWindow = selected !== undefined && trace.start[selected] > axis.from && trace.start[selected] < axis.to;
    const anchor = inWindow ? trace.start[selected] : (axis.from + axis.to) / 2;
    switch (key) {
      case "w":
      case "+":
      case "=":
        axis.zoom(ZOOM_STEP, anchor);
        break;
      case "s":
      case "-":
        axis.zoom(1 / ZOOM_STEP, anchor);
        break;
      case "a":
      case "arrowleft":
        axis.pan(-PAN_STEP_PIXELS);
        break;
      case "d":
      case "arrowright":
        axis.pan(PAN_STEP_PIXELS);
        break;
      case "0":
        axis.show(trace.from, trace.to);
        break;
      case "f":
        if (selected !== undefined) view.frame([selected, ...trace.awaited(selected)]);
        break;
      case ",":
        this.#goTo(this.#neighbour(-1));
        break;
      case ".":
        this.#goTo(this.#neighbour(1));
        break;
      case "[":
        if (selected !== undefined) this.#goTo(trace.awaited(selected).at(-1) ?? selected);
        break;
      case "c":
        if (!this.criticalButton.disabled) this.#toggleCriticalPath();
        break;
      case "escape":
        view.select(undefined);
        view.lightCriticalPath(false);
        break;
      default:
        return false;
    }
    this.#update();
    return true;
  }

  /**
   * The slice beside the selected one, in the order of lanes and then of time.
   * @param {number} step
   */
  #neighbour(step) {
    const { selected, trace } = this.view;
    return selected === undefined ? 0 : Math.min(Math.max(selected + step, 0), trace.count - 1);
  }

  #toggleCriticalPath() {
    const { view } = this;
    view.lightCriticalPath(!view.showsCriticalPath);
    if (!view.showsCriticalPath) return;
    const cores = view.trace.lanes.filter((lane) => lane.critical.last > 0).map((lane) => lane.core);
    view.setOpen(cores, true);
    this.#update();
    this.#scrollTo(view.bands.filter((band) => cores.includes(band.core))[0]);
  }

  /**
   * Selects a slice and brings it into sight.
   * @param {number} slice
   */
  #goTo(slice) {
    const { axis, trace } = this.view;
    this.view.select(slice);
    if (trace.end[slice] < axis.from || trace.start[slice] > axis.to)
      axis.show(trace.start[slice] - axis.span / 2, trace.start[slice] + axis.span / 2);
    this.#update();
    this.#revealSelection();
  }

  #revealSelection() {
    const { view } = this;
    if (view.selected !== undefined) this.#scrollTo(view.bandAt(view.rowOfSlice(view.selected).top));
  }

  /** @param {{top: number, height: number} | undefined} band */
  #scrollTo(band) {
    const { scrollTop, clientHeight } = this.scroller;
    if (band && (band.top < scrollTop + SIZE.ruler || band.top + band.height > scrollTop + clientHeight))
      this.scroller.scrollTop = band.top - SIZE.ruler;
  }

  #listenToMouse() {
    const { canvas, scroller, view } = this;
    /** @type {{x: number, y: number, dragging: boolean} | undefined} */
    let press;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      press = { x: event.clientX, y: event.clientY, dragging: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!press) return this.#hover(event.offsetX, event.offsetY + scroller.scrollTop);
      const [dx, dy] = [press.x - event.clientX, press.y - event.clientY];
      if (!press.dragging && Math.hypot(dx, dy) <= CLICK_PIXELS) return;
      press = { x: event.clientX, y: event.clientY, dragging: true };
      view.axis.pan(dx);
      scroller.scrollTop += dy;
      this.#repaint();
    });
    canvas.addEventListener("pointerup", (event) => {
      if (press && !press.dragging && event.offsetY > SIZE.ruler)
        this.#click(event.offsetX, event.offsetY + scroller.scrollTop);
    });
    canvas.addEventListener("lostpointercapture", () => (press = undefined));
    canvas.addEventListener("dblclick", (event) => event.offsetX > SIZE.labels && this.#press("f"));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /**
   * A plain wheel is left to scroll. A pinch on a touchpad arrives as Ctrl and wheel.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    const { axis } = this.view;
    if (event.ctrlKey || event.metaKey) {
      axis.zoom(
        ZOOM_STEP ** Math.min(Math.max(-event.deltaY / 40, -1), 1),
        axis.time(Math.max(event.offsetX, axis.left)),
      );
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      axis.pan(event.deltaX || event.deltaY);
    } else {
      return;
    }
    event.preventDefault();
    this.#repaint();
  }

  /** @param {number} x @param {number} y */
  #hover(x, y) {
    const slice = this.view.sliceAt(x, y);
    this.canvas.title = slice === undefined ? "" : this.view.trace.text("name", slice);
    this.canvas.style.cursor = slice === undefined && x >= SIZE.labels ? "grab" : "pointer";
  }

  /** @param {number} x @param {number} y */
  #click(x, y) {
    const { view } = this;
    const band = view.bandAt(y);
    if (band && x < SIZE.labels) view.setOpen([band.core], !band.open);
    else view.select(view.sliceAt(x, y));
    if (view.selected === undefined && !view.showsCriticalPath) view.spotlight = undefined;
    this.#update();
  }

  /** Brings everything in line with the view. */
  #update() {
    const { view } = this;
    this.content.style.height = `${view.height + 1}px`;
    this.criticalButton.setAttribute("aria-pressed", String(view.showsCriticalPath));
    this.panel.replaceChildren(
      html(
        "div",
        {},
        ...(view.selected === undefined
          ? legend(view.trace)
          : sliceDetails(view.selected, view.trace, this.run, this.links, (slice) => this.#goTo(slice))),
      ),
    );
    this.#repaint();
  }

  #repaint() {
    if (this.#framePending) return;
    this.#framePending = true;
    requestAnimationFrame(() => {
      const { axis, freqMHz } = this.view;
      this.#framePending = false;
      axis.right = Math.max(this.canvas.clientWidth, axis.left + 1);
      new Painter(this.canvas, this.view, this.scroller.scrollTop).paint();
      this.window.value = `${duration(axis.span / freqMHz)} from ${(axis.from / freqMHz).toFixed(3)} µs`;
    });
  }
}
