// The page's sections, the links between them, and the reader's place among them.

/** @import {Child} from "./dom.js" */
/** @import {Trace} from "./trace.js" */
/** @import {Launch, Light, Links, Run} from "./types.js" */
import { Address } from "./address.js";
import { callSection } from "./call.js";
import { button, find, html, note } from "./dom.js";
import { findingsSection } from "./findings.js";
import { launchesSection, markLaunch, nameOfLaunch } from "./launches.js";
import { fallsOnAny } from "./light.js";
import { memorySection } from "./memory.js";
import { indexIn, restoreView, saveView } from "./place.js";
import { markLine, sourceSection } from "./source.js";
import { summarySection } from "./summary.js";
import { Timeline } from "./timeline.js";

export class Page {
  /** The id of the section that the reader last went to or worked in. */
  #section = "";
  /** @type {number | undefined} */
  #line;
  /** @type {Launch | undefined} */
  #launch;

  /** @param {Run} run @param {Trace} trace */
  constructor(run, trace) {
    this.run = run;
    this.trace = trace;
    this.several = trace.launches.last > 1;
    this.address = new Address(this);
    /** @type {Links} */
    this.links = {
      toLine: (line) => (line < 0 ? null : this.#link(run.lines[line].at, "to-line", () => this.#goToLine(line))),
      toSlices: (text, light) =>
        fallsOnAny(light, trace, run) ? this.#link(text, "to-slices", () => this.#goToSlices(light)) : null,
      toSection: (text, id, launch) =>
        html("a", { href: `#${id}`, click: (event) => this.#follow(event, id, launch) }, text),
      showLaunch: (index) => this.address.jump(() => this.#showLaunch(index)),
      timelineMoved: () => {
        this.#section = "timeline";
        this.address.update();
      },
    };
    this.timeline = trace.count > 0 || this.several ? new Timeline(trace, run, this.links) : undefined;
    this.scroller = this.timeline?.scroller;

    // What is about one launch of several stays together, below what is about all.
    const middle = this.several ? ["Launches", "Timeline", "Summary"] : ["Summary", "Timeline"];
    for (const title of ["Findings", ...middle, "Memory", "Source", "Call"]) {
      const id = title.toLowerCase();
      find("main").append(html("section", { id, "aria-label": title, tabindex: -1 }));
      find("nav").append(this.links.toSection(title, id));
    }
    fillSection("findings", findingsSection(run, this.links));
    if (this.several) fillSection("launches", launchesSection(run, trace, this.links));
    fillSection("timeline", [this.timeline?.element ?? (trace.leftOut && note(trace.leftOut))]);
  }

  /** The section comes first and has no name, so that "#memory" is a place too. */
  describe() {
    const place = new URLSearchParams();
    if (this.#launch && this.#launch.index !== this.run.shown) place.set("launch", String(this.#launch.index + 1));
    if (this.#line !== undefined) place.set("line", String(this.#line));
    if (this.timeline) saveView(this.timeline.view, place);
    return [this.#section, String(place)].filter(Boolean).join("&");
  }

  /** @param {string} fragment */
  restore(fragment) {
    const place = new URLSearchParams(fragment);
    const wanted = this.run.launches.find((launch) => String(launch.index + 1) === place.get("launch"));
    this.#showLaunch(wanted?.index ?? this.run.shown);
    if (this.timeline) restoreView(this.timeline.view, place);
    this.timeline?.update();
    this.timeline?.revealSelection();
    this.#line = indexIn(place, "line", this.run.lines.length);
    const row = markLine(this.#line);
    this.#section = [...document.querySelectorAll("section")].find((section) => place.has(section.id))?.id ?? "";
    if (row && this.#section === "source") row.scrollIntoView({ block: "center" });
    else if (this.#section) find(`#${this.#section}`).scrollIntoView();
  }

  /** @param {string} text @param {string} style @param {() => void} go */
  #link(text, style, go) {
    return button(text, () => this.address.jump(go), { class: `link ${style}` });
  }

  /** @param {Event} click @param {string} section @param {number} [launch] */
  #follow(click, section, launch = -1) {
    click.preventDefault();
    this.address.jump(() => {
      this.#showLaunch(launch);
      [this.#section, this.#line] = [section, undefined];
      markLine(undefined);
      find(`#${section}`).scrollIntoView();
      ((section === "timeline" && this.scroller) || find(`#${section}`)).focus({ preventScroll: true });
    });
  }

  /** @param {number} line */
  #goToLine(line) {
    [this.#section, this.#line] = ["source", line];
    const row = markLine(line);
    row?.scrollIntoView({ block: "center" });
    row?.focus({ preventScroll: true });
  }

  /** @param {Light} light */
  #goToSlices(light) {
    if (light.of === "finding") this.#showLaunch(this.run.findings[light.index].launch);
    this.timeline?.show(light);
    find("#timeline").scrollIntoView();
  }

  /** @param {number} index */
  #showLaunch(index) {
    const { run, trace, links, timeline } = this;
    const launch = run.launches.find((launch) => launch.index === index);
    if (!launch || launch === this.#launch) return;
    this.#launch = launch;
    const title = this.several && html("h2", { class: "part" }, `Launch ${nameOfLaunch(launch)}`);
    fillSection("summary", [title, ...summarySection(launch, links)]);
    fillSection("memory", memorySection(launch, trace, links));
    fillSection("source", sourceSection(run, launch, links));
    fillSection("call", callSection(launch, run.command));
    markLaunch(launch);
    markLine(this.#line);
    if (timeline) timeline.view.launch = index;
    timeline?.update();
  }
}

/**
 * An empty section is hidden, and so is its link.
 * @param {string} id @param {Child[]} children
 */
function fillSection(id, children) {
  const section = find(`#${id}`);
  section.replaceChildren(...children.flatMap((child) => child || []));
  section.hidden = find(`nav [href="#${id}"]`).hidden = !section.hasChildNodes();
}
