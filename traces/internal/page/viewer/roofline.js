// The kernel's place on the chip's roofline, on logarithmic axes.

/** @import {Report, Roofs} from "./types.js" */
import { card, svg } from "./dom.js";
import { figure } from "./format.js";

const PLOT = { left: 34, right: 352, top: 8, bottom: 126 };

/** @param {Report} report @param {Roofs} roofs */
export function rooflineCard(report, roofs) {
  const bytes = report.traffic.read_bytes + report.traffic.write_bytes;
  const units = [
    { name: "cube", colour: "mac", ops: report.cube_ops, peak: roofs.cubeGops },
    { name: "vector", colour: "vec", ops: report.vector_ops, peak: roofs.vectorGops },
  ].filter((unit) => unit.ops > 0);
  if (!bytes || !units.length) return null;

  const points = units.map((u) => ({ ...u, intensity: u.ops / bytes, gops: u.ops / report.duration_us / 1e3 }));
  const across = logAxis(
    points.flatMap((p) => [
      p.intensity / 2,
      p.intensity * 2,
      p.peak / roofs.l2GBps / 16,
      (p.peak / roofs.dramGBps) * 4,
    ]),
    PLOT.left,
    PLOT.right,
  );
  const up = logAxis(
    points.flatMap((p) => [p.gops / 3, p.peak * 2]),
    PLOT.bottom,
    PLOT.top,
  );
  const highest = Math.max(...points.map((p) => p.peak));

  /**
   * A bandwidth's roof, up to the highest peak. Its name goes in the top left corner, which no kernel can reach.
   * @param {string} name @param {number} gbps @param {number} row
   */
  function slope(name, gbps, row) {
    const from = Math.max(across.low, up.low / gbps);
    const [x, y, style] = [PLOT.left + 5, PLOT.top + 2 + 12 * row, { class: `roof ${name}` }];
    return svg(
      "g",
      {},
      svg("line", {
        ...style,
        x1: across.at(from),
        y1: up.at(from * gbps),
        x2: across.at(highest / gbps),
        y2: up.at(highest),
      }),
      svg("line", { ...style, x1: x, y1: y, x2: x + 12, y2: y }),
      svg("text", { x: x + 16, y: y + 3 }, `${name} ${figure(gbps)} GB/s`),
    );
  }

  /** @param {string} name @param {number} gops @param {number} dy */
  function ceiling(name, gops, dy) {
    const y = up.at(gops);
    return svg(
      "g",
      {},
      svg("line", { class: "peak", x1: across.at(gops / roofs.l2GBps), x2: PLOT.right, y1: y, y2: y }),
      svg("text", { x: PLOT.right, y: y + dy, "text-anchor": "end" }, `${name} ${figure(gops / 1e3)}`),
    );
  }

  /** @param {typeof points[0]} p */
  function unit(p) {
    const [cx, cy] = [across.at(p.intensity), up.at(p.gops)];
    const side = cx > PLOT.right - 80 ? { x: cx - 9, "text-anchor": "end" } : { x: cx + 9, "text-anchor": "start" };
    return svg(
      "g",
      { style: `color:var(--${p.colour})` },
      ceiling(`float16 ${p.name}`, p.peak, -4),
      p.name === "vector" && ceiling("float32", p.peak / 2, 10),
      svg("circle", { cx, cy, r: 5 }, svg("title", {}, `${figure(p.intensity)} operations a byte`)),
      svg("text", { class: "point", y: cy + 4, ...side }, `${figure(p.gops / 1e3)} Top/s`),
    );
  }

  return card(
    "Roofline",
    "Top/s against operations per GM byte",
    svg(
      "svg",
      { class: "roofline", viewBox: "0 0 360 142", role: "img", "aria-label": "Roofline" },
      ...across.decades.flatMap((v) => [
        svg("line", { x1: across.at(v), x2: across.at(v), y1: PLOT.top, y2: PLOT.bottom }),
        svg("text", { x: across.at(v), y: PLOT.bottom + 13, "text-anchor": "middle" }, decade(v)),
      ]),
      ...up.decades.flatMap((v) => [
        svg("line", { x1: PLOT.left, x2: PLOT.right, y1: up.at(v), y2: up.at(v) }),
        svg("text", { x: PLOT.left - 4, y: up.at(v) + 3, "text-anchor": "end" }, decade(v / 1e3)),
      ]),
      slope("L2", roofs.l2GBps, 0),
      slope("DRAM", roofs.dramGBps, 1),
      ...points.map(unit),
    ),
  );
}

/**
 * An axis that spans the values, and runs between two coordinates.
 * @param {number[]} values @param {number} from @param {number} to
 */
function logAxis(values, from, to) {
  const low = 10 ** Math.floor(Math.log10(Math.min(...values)));
  const span = Math.log10(Math.max(...values) / low);
  return {
    low,
    decades: Array.from({ length: Math.floor(span) + 1 }, (_, i) => low * 10 ** i),
    at: (/** @type {number} */ v) => from + ((to - from) * Math.log10(v / low)) / span,
  };
}

/** @param {number} v */
function decade(v) {
  return v < 0.005 || v > 5000 ? v.toExponential(0) : figure(v);
}
