// The call and its tiling, with the command that repeats it.

/** @import {Launch} from "./types.js" */
import { button, card, facts, html } from "./dom.js";
import { whole } from "./format.js";

/** @param {Launch} launch @param {string} command */
export function callSection({ report, index }, command) {
  const { call } = report;
  const inputs = Object.entries(call.inputs).map(([name, { dtype, shape, file, values }]) => {
    const type = `${dtype} [${shape.join(", ")}]`;
    return term(name, file ? `${type} from ${file}` : values ? `${type} = ${values}` : type);
  });
  const given = [...inputs, ...terms(call.attrs)];
  return [
    command && commandCard(command),
    html(
      "div",
      { class: "columns" },
      given.length > 0 && card("Call", "", facts(given)),
      report.status === 0 &&
        card(
          "Tiling",
          "",
          facts([
            ...terms(report.tune),
            ["blocks", whole(report.blocks)],
            ["workspace", `${whole(report.workspace_bytes)} B`],
          ]),
        ),
      card(
        "Chip and run",
        "",
        facts([
          ["chip", `${report.chip}, ${report.freq_mhz} MHz`],
          ["based on", call.base !== report.chip && call.base],
          ...terms(call.set),
          ["L2", index > 0 && call.l2 === "cold" ? "as earlier launches left it" : call.l2],
          ["seed", inputs.length > 0 && String(call.seed)],
          ["values", call.timing_only && "not computed"],
          ["UB limits", call.past_limits && "passed over"],
          ["design", call.like_vendor && "like the vendor's"],
        ]),
      ),
    ),
  ];
}

/** @param {string} command */
function commandCard(command) {
  const text = html("pre", { id: "command" }, command);
  const copy = button("Copy", () => {
    getSelection()?.selectAllChildren(text);
    navigator.clipboard?.writeText(command).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "Selected"),
    );
  });
  return card("Repeat this run", "", html("div", { class: "command" }, text, copy));
}

/** @param {string} name @param {unknown} value @returns {[string, string]} */
function term(name, value) {
  return [name, String(value)];
}

/** @param {Record<string, unknown>} record */
function terms(record) {
  return Object.entries(record).map(([name, value]) => term(name, value));
}
