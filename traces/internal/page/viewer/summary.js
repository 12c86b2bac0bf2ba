// The top of a launch: its figures, where the time went, pipe use and advice.

/** @import {Advice, Cause, Launch, Links} from "./types.js" */
import { card, gaugeRow, html, note, swatch } from "./dom.js";
import { PIPES, plural } from "./format.js";
import { rooflineCard } from "./roofline.js";

/** @param {Launch} launch @param {Links} links */
export function summarySection(launch, links) {
  const { report, roofs, tiles, causes, advice } = launch;
  const notes = launch.notes.map(note);
  if (!tiles.length) return notes;
  const causeRows = html("div", { class: "bars", id: "causes" }, ...causes.map((cause) => causeRow(cause, links)));
  return [
    html("div", { class: "card tiles" }, ...tiles.map(tile)),
    html(
      "div",
      { class: "columns" },
      causes.length > 0 && card("Where the time goes", "along the critical path", causeRows),
      pipesCard(launch),
      roofs && rooflineCard(report, roofs),
    ),
    advice.length > 0 &&
      card(
        "Advice",
        "each gain was simulated",
        html("ul", { class: "advice" }, ...advice.map((a) => adviceItem(a, links))),
      ),
    ...notes,
  ];
}

/** @param {Launch["tiles"][0]} tile */
function tile({ label, value, detail }) {
  return html("div", {}, html("small", {}, label), html("strong", {}, value), html("small", {}, detail));
}

/** @param {Launch} launch */
function pipesCard({ pipes, report }) {
  const rows = pipes.map((use) => {
    const { key, name, job } = PIPES[use.pipe];
    const row = gaugeRow("div", [swatch(key), `${use.cores} ${name}`, html("small", {}, ` ${job}`)], use, key);
    row.classList.toggle("strong", use.busiest);
    return row;
  });
  const scope = `mean of the cores, over ${plural(report.instructions, "instruction")}`;
  return card("Pipe use", scope, html("div", { class: "bars", id: "pipes" }, ...rows));
}

/** @param {Cause} cause @param {Links} links @returns {HTMLElement} */
function causeRow(cause, links) {
  if (!cause.parts) return gaugeRow("div", [links.toLine(cause.line) ?? cause.name], cause, "faint");
  const parts = cause.parts.map((part) => causeRow(part, links));
  return html("details", {}, gaugeRow("summary", [cause.name], cause, "accent"), ...parts);
}

/** @param {Advice} advice @param {Links} links */
function adviceItem({ saving, text, flags, line }, links) {
  const how = flags && html("span", {}, " Add ", html("code", {}, flags));
  return html("li", {}, html("b", {}, `Saves ${saving}.`), " ", html("span", {}, text, how, " ", links.toLine(line)));
}
