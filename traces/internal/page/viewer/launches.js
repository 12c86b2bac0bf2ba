// The list of a program's or a sequence's launches, from which the reader picks the one that the sections show.

/** @import {Trace} from "./trace.js" */
/** @import {Launch, Links, Run} from "./types.js" */
import { button, card, gaugeRow, html, note } from "./dom.js";
import { whole } from "./format.js";

/** @param {Run} run @param {Trace} trace @param {Links} links */
export function launchesSection({ launches }, trace, links) {
  const count = trace.launches.last;
  const rows = launches.map((launch) => {
    const pick = button(nameOfLaunch(launch), () => links.showLaunch(launch.index), { class: "link" });
    const label = [
      pick,
      launch.failed && html("b", { class: "error" }, " failed"),
      html("small", {}, ` ${launch.remark}`),
    ];
    const row = gaugeRow("div", label, launch, "accent");
    return Object.assign(row, { id: `launch-${launch.index}` });
  });
  return [
    card(
      "Launches",
      "pick the one that the sections below the timeline show",
      html("div", { class: "bars launches" }, ...rows),
      launches.length < count &&
        note(`${whole(count - launches.length)} more of the ${whole(count)} are only bars on the timeline.`),
    ),
  ];
}

/** @param {Launch} launch */
export function nameOfLaunch({ index, report }) {
  return `${index + 1} ${report.step && report.step !== report.op ? `${report.step} (${report.op})` : report.op}`;
}

/** @param {Launch} launch */
export function markLaunch({ index }) {
  document.querySelector(".launches [aria-current]")?.removeAttribute("aria-current");
  const row = document.getElementById(`launch-${index}`);
  row?.setAttribute("aria-current", "true");
  const list = row?.parentElement;
  if (list)
    list.scrollTop = Math.min(
      Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight),
      row.offsetTop,
    );
}
