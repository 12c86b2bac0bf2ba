// The strokes from which the timeline is drawn, in the theme's colours.

import { blankContext, themed } from "./dom.js";

/** The width of a letter, roughly: measuring each label would slow a frame. */
const LETTER = 6.2;

export class Pen {
  /** Clears the canvas. @param {HTMLCanvasElement} canvas @param {number} scrollTop */
  constructor(canvas, scrollTop) {
    this.context = blankContext(canvas);
    this.context.translate(0, -scrollTop);
    this.context.font = `11px ${themed("sans")}`;
    this.context.imageSmoothingEnabled = false;
    this.context.textBaseline = "middle";
    this.colours = {
      text: themed("text"),
      muted: themed("muted"),
      faint: themed("faint"),
      rule: themed("rule"),
      card: themed("card"),
      accent: themed("accent"),
      error: themed("error"),
    };
  }

  /** @param {string} text @param {number} room */
  static fits(text, room) {
    return text.length * LETTER <= room;
  }

  /**
   * @param {string | CanvasPattern} style
   * @param {number} x @param {number} y @param {number} width @param {number} height
   */
  fill(style, x, y, width, height, alpha = 1) {
    this.context.fillStyle = style;
    this.context.globalAlpha = alpha;
    this.context.fillRect(x, y, width, height);
    this.context.globalAlpha = 1;
  }

  /**
   * Writes as much of a text as fits.
   * @param {string} text @param {string} colour @param {number} x @param {number} y @param {number} room
   */
  write(text, colour, x, y, room) {
    const letters = Math.floor(room / LETTER);
    if (letters < 2) return;
    this.context.fillStyle = colour;
    this.context.fillText(text.length > letters ? `${text.slice(0, letters - 1)}…` : text, x, y + 0.5, room);
  }

  /**
   * Draws a line with a margin, so that it shows on any slice.
   * @param {string} path As in SVG. @param {string} colour @param {number} width
   */
  stroke(path, colour, width) {
    const line = new Path2D(path);
    this.context.lineCap = this.context.lineJoin = "round";
    Object.assign(this.context, { strokeStyle: this.colours.card, lineWidth: width + 2.5 }).stroke(line);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width }).stroke(line);
  }

  /** @param {string} colour */
  hatching(colour) {
    const tile = Object.assign(document.createElement("canvas"), { width: 5, height: 5 });
    const context = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
    context.strokeStyle = colour;
    context.stroke(new Path2D("M-1 6L6 -1M-1 1L1 -1M4 6L6 4"));
    return this.context.createPattern(tile, "repeat") ?? colour;
  }
}
