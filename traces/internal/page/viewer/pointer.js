// The mouse, the touchpad and fingers on the timeline.

/** @import {Timeline} from "./timeline.js" */
import { ZOOM_STEP } from "./keys.js";
import { firstAbove } from "./trace.js";
import { SIZE } from "./view.js";

/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 3;

export class Pointer {
  /** @type {Map<number, {x: number, y: number}>} Where each button or finger that is down last was. */
  #presses = new Map();
  #dragged = false;
  /** @type {(() => void) | undefined} What a second click would zoom to. The first may have moved the rows. */
  #fit;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    const { canvas } = timeline;
    this.timeline = timeline;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#presses.delete(event.pointerId));
    canvas.addEventListener("pointercancel", (event) => this.#presses.delete(event.pointerId));
    canvas.addEventListener("click", (event) => this.#dragged || event.detail > 1 || this.#click(event));
    canvas.addEventListener("dblclick", () => this.#fit?.());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // One finger may scroll, but the browser must not take two.
    canvas.addEventListener("touchmove", (event) => event.touches.length > 1 && event.preventDefault(), {
      passive: false,
    });
  }

  /** @param {MouseEvent} event */
  #placeOf({ clientX, clientY }) {
    const { left, top } = this.timeline.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button !== 0) return;
    this.#presses.set(event.pointerId, this.#placeOf(event));
    this.#dragged = this.#presses.size > 1;
    this.timeline.canvas.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#presses.get(event.pointerId), this.#placeOf(event)];
    if (!from) return this.#hover(to.x, to.y);
    if (!this.#dragged && Math.hypot(to.x - from.x, to.y - from.y) <= CLICK_PIXELS) return;
    this.#dragged = true;
    this.#presses.set(event.pointerId, to);
    const other = [...this.#presses.values()].find((press) => press !== to);
    if (other) {
      // A pinch keeps the time under the other finger in place.
      const reach = (/** @type {typeof to} */ at) => Math.max(Math.hypot(at.x - other.x, at.y - other.y), 1);
      return this.timeline.zoom(reach(to) / reach(from), this.timeline.view.axis.time(other.x));
    }
    if (event.pointerType !== "touch") this.timeline.scroller.scrollTop += from.y - to.y;
    this.timeline.pan(from.x - to.x);
  }

  /**
   * A plain wheel is left to scroll. A pinch on a touchpad arrives as Ctrl and wheel.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    const { axis } = this.timeline.view;
    if (event.ctrlKey || event.metaKey) {
      const steps = Math.min(Math.max(-event.deltaY / 40, -1), 1);
      this.timeline.zoom(ZOOM_STEP ** steps, axis.time(Math.max(this.#placeOf(event).x, axis.left)));
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.timeline.pan(event.deltaX || event.deltaY);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {number} x @param {number} y */
  #launchAt(x, y) {
    const { axis, trace, headHeight } = this.timeline.view;
    const inRow = y >= SIZE.ruler && y < headHeight && x >= axis.left;
    return inRow ? firstAbove(trace.launches.start, axis.time(x)) - 1 : undefined;
  }

  /** @param {number} x @param {number} y */
  #hover(x, y) {
    const { view, canvas, scroller } = this.timeline;
    const [launch, slice] = [
      this.#launchAt(x, y),
      y < view.headHeight ? undefined : view.sliceAt(x, y + scroller.scrollTop),
    ];
    canvas.title = "";
    if (launch !== undefined) canvas.title = `Launch ${launch + 1}: ${view.trace.launchNames[launch]}`;
    if (slice !== undefined) canvas.title = view.trace.text("name", slice);
    canvas.style.cursor = canvas.title || x < view.axis.left ? "pointer" : "grab";
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const { timeline } = this;
    const { view, scroller } = timeline;
    const { x, y } = this.#placeOf(event);
    const [launch, band] = [this.#launchAt(x, y), view.bandAt(y + scroller.scrollTop)];
    this.#fit = undefined;
    if (launch !== undefined) {
      timeline.links.showLaunch(launch);
      this.#fit = () => timeline.fitLaunch(launch);
    } else if (band && y >= view.headHeight) {
      const slice = view.sliceAt(x, y + scroller.scrollTop);
      if (x < view.axis.left || (slice === undefined && !band.open)) return timeline.toggleCore(band.core);
      timeline.select(slice);
      this.#fit = () => timeline.fitSelection();
    }
  }
}
