// What is wrong with the call or the kernel, linked to its lines and slices.

/** @import {Finding, Links, Run} from "./types.js" */
import { html, note } from "./dom.js";
import { plural } from "./format.js";

/** @param {Run} run @param {Links} links */
export function findingsSection(run, links) {
  const refusals = run.launches
    .map((launch) => launch.report)
    .filter(({ status, refusal }) => status !== 0 && !run.findings.some((f) => f.message === refusal));
  return [
    ...refusals.map(({ status, refusal }) =>
      html("article", { class: "card finding error" }, heading("error", `status ${status}`, refusal ?? "")),
    ),
    ...run.findings.map((f, i) => findingCard(f, i, run, links)),
  ];
}

/** @param {string} severity @param {string} kind @param {string} message */
function heading(severity, kind, message) {
  return html("h2", {}, html("span", { class: `badge ${severity}` }, `${severity} · ${kind}`), message);
}

/** @param {Finding} f @param {number} index @param {Run} run @param {Links} links */
function findingCard(f, index, run, links) {
  const { lines } = f;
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
      links.toSlices("Show in the timeline", { of: "finding", index }),
      f.memory && links.toSection(`See the map of ${f.memory}`, "memory", f.launch),
    ),
    f.leftOut && note(f.leftOut),
  );
}
