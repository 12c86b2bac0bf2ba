// A window of time, laid over a range of pixels.

/** The deepest zoom. */
const LEAST_CYCLES = 8;

export class Axis {
  /** @param {number} from @param {number} to In cycles. @param {number} left @param {number} right In pixels. */
  constructor(from, to, left, right) {
    this.from = from;
    this.to = to;
    this.left = left;
    this.right = right;
    this.bounds = { from, to };
  }

  get span() {
    return this.to - this.from;
  }

  get cyclesPerPixel() {
    return this.span / (this.right - this.left);
  }

  /** @param {number} time */
  x(time) {
    return this.left + (time - this.from) / this.cyclesPerPixel;
  }

  /**
   * As x, but at most just outside the window: a canvas loses precision far from its edges.
   * @param {number} time
   */
  clampedX(time) {
    return Math.min(Math.max(this.x(time), this.left - 8), this.right + 8);
  }

  /** @param {number} x */
  time(x) {
    return this.from + (x - this.left) * this.cyclesPerPixel;
  }

  /**
   * Moves the window, which stays within the first one.
   * @param {number} from @param {number} to
   */
  show(from, to) {
    const span = this.#allowed(to - from);
    this.from = Math.max(this.bounds.from, Math.min((from + to - span) / 2, this.bounds.to - span));
    this.to = this.from + span;
  }

  /** @param {number} pixels */
  pan(pixels) {
    const cycles = pixels * this.cyclesPerPixel;
    this.show(this.from + cycles, this.to + cycles);
  }

  /** @param {number} factor Above 1 zooms in. @param {number} anchor The time that stays in place. */
  zoom(factor, anchor) {
    const scale = this.#allowed(this.span / factor) / this.span;
    this.show(anchor - (anchor - this.from) * scale, anchor + (this.to - anchor) * scale);
  }

  /** @param {number} span */
  #allowed(span) {
    return Math.min(Math.max(span, LEAST_CYCLES), this.bounds.to - this.bounds.from);
  }
}
