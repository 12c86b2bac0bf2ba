// Puts the page together. This is the only file that does anything as it loads.

/** @import {Child} from "./dom.js" */
/** @import {Links, Run} from "./types.js" */
import { callSection, describeInputs } from "./call.js";
import { button, find, html } from "./dom.js";
import { findingsSection } from "./findings.js";
import { memorySection } from "./memory.js";
import { showLine, sourceSection } from "./source.js";
import { summarySection } from "./summary.js";
import { Timeline } from "./timeline.js";
import { unpackTrace } from "./trace.js";

function offerThemes() {
  const { dataset } = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followSystem = () => (dataset.theme = dark.matches ? "dark" : "light");
  followSystem();
  dark.addEventListener("change", followSystem);
  find("#theme").addEventListener("click", () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark"));
}

/**
 * Adds a section and its link, unless it is empty.
 * @param {string} title @param {Child[]} children
 */
function addSection(title, children) {
  if (!children.some(Boolean)) return;
  const id = title.toLowerCase();
  find("main").append(html("section", { id, "aria-label": title }, ...children));
  find("nav").append(html("a", { href: `#${id}` }, title));
}

async function buildPage() {
  /** @type {Run} */
  const run = JSON.parse(find("#run").textContent);
  const trace = await unpackTrace(find("#trace").dataset.gzip ?? "", run);
  const linesWithSlices = new Set(run.report.instructions > 0 ? run.stacks.flat() : []);
  /** @type {Links} */
  const links = {
    toLine: (line) => (line < 0 ? null : button(run.lines[line].at, () => showLine(line), { class: "link to-line" })),
    toSlices(text, lines, core) {
      const traced = lines.filter((line) => linesWithSlices.has(line));
      return traced.length ? button(text, () => timeline?.showLines(traced, core), { class: "link to-slices" }) : null;
    },
  };
  const timeline = linesWithSlices.size > 0 ? new Timeline(trace, run, links) : undefined;

  find("#shapes").textContent = describeInputs(run.report.call)
    .map(([name, type]) => `${name} ${type}`)
    .join(" · ");
  addSection("Findings", findingsSection(run, links));
  addSection("Summary", summarySection(run, links));
  addSection("Timeline", [timeline?.element ?? (trace.leftOut && html("p", { class: "note" }, trace.leftOut))]);
  addSection("Memory", memorySection(run, trace, links));
  addSection("Source", sourceSection(run, links));
  addSection("Call", callSection(run));
  find("main").ariaBusy = "false";
}

offerThemes();
await buildPage();
