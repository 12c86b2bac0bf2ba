// The kernel's source, with the cycles of each line and its findings.

/** @import {Cost, Launch, Links, Run, SourceFile} from "./types.js" */
import { bar, button, card, html } from "./dom.js";
import { PIPES, sum, whole } from "./format.js";

/** Lines further than this from any that ran are folded away. */
const CONTEXT_LINES = 4;

/** Matches a comment, a string, or one of the keywords. @param {string} keywords */
const tokenOf = (keywords) =>
  new RegExp(String.raw`(//.*|/\*.*?\*/|"(?:\\.|[^"\\])*"|\b(?:for|if|else|switch|case|return|const|${keywords})\b)`);

const GO_TOKEN = tokenOf("func|range|var|type|defer");
const CPP_TOKEN = tokenOf("while|auto|void|constexpr|class|struct|template|typename|using|namespace|inline|extern");

/** @param {Run} run @param {Launch} launch @param {Links} links */
export function sourceSection(run, { costs }, links) {
  const mostCycles = Math.max(1, ...Object.values(costs).map((cost) => sum(cyclesOf(cost))));
  const weight = (/** @type {number} */ file) => run.lines.filter((line, i) => line.file === file && costs[i]).length;

  /** @param {number} index */
  function figures(index) {
    const cost = costs[index];
    /** @param {"work" | "waits"} of @param {number} cycles */
    const linked = (of, cycles) => cycles >= 0.5 && (links.toSlices(whole(cycles), { of, index }) ?? whole(cycles));
    const shares = cyclesOf(cost).map((cycles, pipe) => ({ share: cycles / mostCycles, colour: PIPES[pipe].key }));
    const called = cost && sum(cost.calledCycles) > sum(cost.workCycles);
    return [
      html("td", { "data-unit": "critical" }, cost?.critical),
      html("td", { class: "waits", "data-unit": "waiting" }, linked("waits", cost?.waitCycles ?? 0)),
      html("td", { class: "work", "data-unit": "work" }, linked("work", sum(cyclesOf(cost)))),
      html("td", { class: called ? "called" : "" }, bar(...shares.filter((part) => part.share))),
    ];
  }

  /** @param {number} index @param {string | undefined} text */
  function usedRows(index, text) {
    const line = run.lines[index];
    const remarks = run.findings.flatMap((f) =>
      f.lines.flatMap((at, k) =>
        at !== index
          ? []
          : [{ severity: f.severity, text: `${f.kind}: ${k ? f.related?.[k - 1].message : f.message}` }],
      ),
    );
    const distinct = new Map(remarks.map((r) => [r.text, r]));
    return [
      html(
        "tr",
        { id: `line-${index}`, tabindex: -1, class: remarks[0]?.severity ?? "" },
        ...figures(index),
        ...codeCells(run.files[line.file], line.number, text ?? `// in ${line.function}`),
      ),
      ...[...distinct.values()].map((r) =>
        html("tr", { class: `remark ${r.severity}` }, html("td", { colspan: 5 }), html("td", {}, r.text)),
      ),
    ];
  }

  /** @param {SourceFile} file @param {number} fileIndex */
  function fileCard(file, fileIndex) {
    const used = new Map(run.lines.flatMap((line, i) => (line.file === fileIndex ? [[line.number, i]] : [])));
    const numbers = [...new Set([...file.text.map((_, i) => i + 1), ...used.keys()])].sort((a, b) => a - b);
    const near = (/** @type {number} */ n) => [...used.keys()].some((u) => Math.abs(u - n) <= CONTEXT_LINES);
    const rows = (/** @type {number} */ n) => {
      const index = used.get(n);
      return index === undefined
        ? [html("tr", {}, html("td", { colspan: 4 }), ...codeCells(file, n, file.text[n - 1]))]
        : usedRows(index, file.text[n - 1]);
    };
    const headings = ["Critical path", "Wait cycles", "Work cycles", "", "", ""].map((h) => html("th", {}, h));
    return card(
      file.name,
      file.text.length
        ? "cycles are sums over all cores; a pale bar is the work of the functions that a line calls"
        : "the file was not at hand when this page was written",
      html(
        "div",
        { class: "listing wide" },
        html(
          "table",
          {},
          html("tr", {}, ...headings),
          ...stretches(numbers, near).flatMap((s) =>
            near(s[0]) || s.length <= CONTEXT_LINES ? s.flatMap(rows) : folded(s, rows),
          ),
        ),
      ),
    );
  }

  return [...run.files.keys()].sort((a, b) => weight(b) - weight(a)).map((i) => fileCard(run.files[i], i));
}

/**
 * For each pipe, the work of a line and of what it calls.
 * @param {Cost | undefined} cost
 */
function cyclesOf(cost) {
  return cost?.workCycles.map((cycles, pipe) => cycles + cost.calledCycles[pipe]) ?? [];
}

/**
 * Marks one line or none, and gives its row.
 * @param {number | undefined} index
 */
export function markLine(index) {
  document.querySelector(".listing [aria-current]")?.removeAttribute("aria-current");
  const row = document.getElementById(`line-${index}`);
  row?.setAttribute("aria-current", "true");
  return row;
}

/** @param {SourceFile} file @param {number} number @param {string} text */
function codeCells(file, number, text) {
  const tokens = text
    .split(file.name.endsWith(".go") ? GO_TOKEN : CPP_TOKEN)
    .map((token, i) =>
      i % 2
        ? html("span", { class: token[0] === "/" ? "comment" : token[0] === '"' ? "string" : "keyword" }, token)
        : token,
    );
  return [html("td", { class: "number" }, String(number)), html("td", { class: "code" }, ...tokens)];
}

/**
 * Splits numbers wherever a test changes its answer.
 * @param {number[]} numbers @param {(n: number) => boolean} test
 */
function stretches(numbers, test) {
  const starts = [...numbers.keys()].filter((i) => i === 0 || test(numbers[i]) !== test(numbers[i - 1]));
  return starts.map((start, i) => numbers.slice(start, starts[i + 1]));
}

/** @param {number[]} numbers @param {(n: number) => HTMLElement[]} rows */
function folded(numbers, rows) {
  const unfold = button(`Show ${numbers.length} lines`, () => row.replaceWith(...numbers.flatMap(rows)), {
    class: "link",
  });
  const row = html("tr", { class: "fold" }, html("td", { colspan: 5 }), html("td", {}, unfold));
  return row;
}
