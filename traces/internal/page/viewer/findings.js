// What is wrong with the call or the kernel, linked to its lines and slices.

/** @import {Finding, Links, Run} from "./types.js" */
import { html } from "./dom.js";
import { plural } from "./format.js";

/** @param {Run} run @param {Links} links */
export function findingsSection(run, links) {
  const { status, refusal, diagnostics } = run.report;
  const refusedInWords = status !== 0 && !diagnostics.some((f) => f.message === refusal);
  return [
    refusedInWords &&
      html("article", { class: "card finding error" }, heading("error", `status ${status}`, refusal ?? "")),
    ...diagnostics.map((f, i) => findingCard(f, run.findingLines[i], run, links)),
  ];
}

/** @param {string} severity @param {string} kind @param {string} message */
function heading(severity, kind, message) {
  return html("h2", {}, html("span", { class: `badge ${severity}` }, `${severity} · ${kind}`), message);
}

/** @param {Finding} f @param {number[]} lines @param {Run} run @param {Links} links */
function findingCard(f, lines, run, links) {
  const often = f.count > 1 && `${plural(f.count, "time")} on ${plural(f.cores, "core")}`;
  const where = [f.core, f.pipe, f.instruction, often].filter(Boolean).join(", ");

  /** @param {string} remark @param {number} i */
  function place(remark, i) {
    const line = run.lines[lines[i]];
    const code = line && run.files[line.file].text[line.number - 1];
    return html(
      "div",
      { class: "place" },
      html("span", {}, links.toLine(lines[i])),
      html("code", {}, code?.trim()),
      html("small", {}, remark),
    );
  }

  return html(
    "article",
    { class: `card finding ${f.severity}` },
    heading(f.severity, f.kind, f.message),
    html("div", { class: "places" }, ...[where, ...(f.related ?? []).map((r) => r.message)].map(place)),
    html(
      "p",
      {},
      f.remedy && html("span", {}, html("b", {}, "Fix "), f.remedy),
      links.toSlices("Show in the timeline", lines, f.core),
      f.memory && html("a", { href: "#memory" }, `See the map of ${f.memory}`),
    ),
  );
}
