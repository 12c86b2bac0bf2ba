// The timeline's keys.

/** @import {Timeline} from "./timeline.js" */
import { acrossCores, acrossPipes, alongPipe, backwards } from "./cursor.js";

export const ZOOM_STEP = 1.5;
const PAN_STEP_PIXELS = 80;

/** @typedef {Record<string, ((timeline: Timeline) => void) | undefined>} Keys */

/** @type {Keys} These work while the timeline is in sight. */
const KEYS_IN_SIGHT = {
  w: (t) => t.zoom(ZOOM_STEP),
  "+": (t) => t.zoom(ZOOM_STEP),
  "=": (t) => t.zoom(ZOOM_STEP),
  s: (t) => t.zoom(1 / ZOOM_STEP),
  "-": (t) => t.zoom(1 / ZOOM_STEP),
  a: (t) => t.pan(-PAN_STEP_PIXELS),
  d: (t) => t.pan(PAN_STEP_PIXELS),
  0: (t) => t.fitRun(),
  f: (t) => t.fitSelection(),
  ",": (t) => t.move(alongPipe, -1),
  ".": (t) => t.move(alongPipe, 1),
  "[": (t) => t.move(backwards, 1),
  o: (t) => t.toggleSelectedCore(),
  c: (t) => t.toggleCriticalPath(),
  escape: (t) => t.clear(),
};

/** @type {Keys} These would scroll the page, so they need the focus. */
const KEYS_IN_FOCUS = {
  arrowleft: (t) => t.pan(-PAN_STEP_PIXELS),
  arrowright: (t) => t.pan(PAN_STEP_PIXELS),
  arrowup: (t) => t.move(acrossPipes, -1),
  arrowdown: (t) => t.move(acrossPipes, 1),
  pageup: (t) => t.move(acrossCores, -1),
  pagedown: (t) => t.move(acrossCores, 1),
};

/** @param {Timeline} timeline */
export function listenToKeys(timeline) {
  document.addEventListener("keydown", (event) => {
    const { top, bottom } = timeline.element.getBoundingClientRect();
    // Some layouts type "[" with AltGr, which Windows reports as Ctrl and Alt.
    const command = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (command || bottom < 0 || top > innerHeight) return;
    const [key, focused] = [event.key.toLowerCase(), timeline.element.contains(document.activeElement)];
    const act = KEYS_IN_SIGHT[key] ?? (focused ? KEYS_IN_FOCUS[key] : undefined);
    if (!act) return;
    event.preventDefault();
    act(timeline);
  });
}
