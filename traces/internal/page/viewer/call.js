// The call and its tiling, with the command that repeats it.

/** @import {Call, Run} from "./types.js" */
import { button, card, facts, html } from "./dom.js";
import { size, whole } from "./format.js";

/** @param {Run} run */
export function callSection({ report, command }) {
  const { call } = report;
  const inputs = describeInputs(call).map(([name, type]) => {
    const { file, values } = call.inputs[name];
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
          facts([...terms(report.tune), ["blocks", whole(report.blocks)], ["workspace", size(report.workspace_bytes)]]),
        ),
      card(
        "Chip and run",
        "",
        facts([
          ["chip", `${report.chip}, ${report.freq_mhz} MHz`],
          ["based on", call.base !== report.chip && call.base],
          ...terms(call.set),
          ["L2", call.l2],
          ["seed", inputs.length > 0 && String(call.seed)],
          ["values", call.timing_only && "not computed"],
          ["checks", call.checks_off && "off"],
          ["checks skipped", report.skipped_checks.join(", ")],
          ["UB limits", call.past_limits && "passed over"],
          ["design", call.like_vendor && "like the vendor's"],
        ]),
      ),
    ),
  ];
}

/**
 * Each input's name, with its type and shape.
 * @param {Call} call
 */
export function describeInputs(call) {
  return Object.entries(call.inputs).map(([name, t]) => term(name, `${t.dtype} [${t.shape.join(", ")}]`));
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
