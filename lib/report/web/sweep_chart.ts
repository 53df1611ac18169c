import type { ComponentChildren, VNode } from "preact";
import { decimal, percent } from "../tables/format.ts";
import { el } from "./dom.ts";
import { colourAt, pathData } from "./plan.ts";
import type { Sweep } from "./report_types.ts";

/// <reference lib="dom" />

type Metric = "success" | "spl";

const WIDTH_PX = 420;
const PLOT = { left: 46, right: WIDTH_PX - 22, top: 12, bottom: 212 };
const LEGEND_TOP_PX = PLOT.bottom + 54;
const ROW_PX = 16;
/** Series are set this far apart, so that their intervals do not hide each other. */
const DODGE_PX = 3;
const LEAST_TICK_GAP_PX = 26;
const METRICS = { success: { label: "success", show: percent }, spl: { label: "SPL", show: decimal } };
/** The page sets these for its theme; a saved file uses the fallbacks. */
const INK = "var(--ink,#1c1e21)";
const GRID = "var(--line,#e0e0db)";

function text(x: number, y: number, words: string, anchor = "middle", attributes: object = {}): VNode {
  return el("text", { x, y, "text-anchor": anchor, style: `fill:${INK}`, ...attributes }, words);
}

/** Where each value goes: to scale if all are numbers, and otherwise evenly. */
function positionsPx({ series }: Sweep): Map<number | string, number> {
  const values = [...new Set(series.flatMap(({ points }) => points.map(({ x }) => x)))];
  const isNumeric = values.every((value) => typeof value === "number");
  const placed = values.map((value, i) => [value, isNumeric ? value as number : i] as const).sort((a, b) =>
    a[1] - b[1]
  );
  const least = placed[0][1];
  const span = placed.at(-1)![1] - least;
  const insetPx = isNumeric ? 18 : 50;
  const widthPx = PLOT.right - PLOT.left - 2 * insetPx;
  return new Map(placed.map(([value, at]) => [value, PLOT.left + insetPx + widthPx * (at - least) / span]));
}

function heightPx(share: number): number {
  return PLOT.bottom - share * (PLOT.bottom - PLOT.top);
}

function axes({ setting }: Sweep, metric: Metric, xsPx: ReadonlyMap<number | string, number>): ComponentChildren {
  const { label, show } = METRICS[metric];
  const ticks: [number | string, number][] = [];
  for (const tick of xsPx) if (tick[1] - (ticks.at(-1)?.[1] ?? -Infinity) >= LEAST_TICK_GAP_PX) ticks.push(tick);
  return [
    [0, 0.25, 0.5, 0.75, 1].map((share) => [
      el("path", { d: `M${PLOT.left} ${heightPx(share)}H${PLOT.right}`, style: `stroke:${GRID}` }),
      text(PLOT.left - 4, heightPx(share) + 4, show(share), "end"),
    ]),
    ticks.map(([value, x]) => text(x, PLOT.bottom + 16, String(value))),
    text((PLOT.left + PLOT.right) / 2, PLOT.bottom + 33, setting),
    text(-heightPx(0.5), 10, `${label}, with 95% interval`, "middle", { transform: "rotate(-90)" }),
  ];
}

function chart(sweep: Sweep, metric: Metric): VNode {
  const xsPx = positionsPx(sweep);
  const lines = sweep.series.map(({ name, points }, i) => {
    const colour = colourAt(i);
    const dodgePx = (i - (sweep.series.length - 1) / 2) * Math.min(DODGE_PX, 30 / sweep.series.length);
    const marks = points.flatMap((point) =>
      point[metric] ? [{ ...point[metric], x: xsPx.get(point.x)! + dodgePx }] : []
    )
      .sort((a, b) => a.x - b.x);
    const legendY = LEGEND_TOP_PX + ROW_PX * i;
    return [
      el("path", {
        d: pathData(marks.map(({ x, mean }) => [x, heightPx(mean)])),
        fill: "none",
        stroke: colour,
        "stroke-width": 1.6,
      }),
      marks.map(({ x, mean, low, high }) => [
        el("path", { d: `M${x} ${heightPx(low ?? mean)}V${heightPx(high ?? mean)}`, stroke: colour, opacity: 0.6 }),
        el("circle", { cx: x, cy: heightPx(mean), r: 3, fill: colour }),
      ]),
      el("circle", { cx: PLOT.left, cy: legendY - 4, r: 4, fill: colour }),
      text(PLOT.left + 10, legendY, name, "start"),
    ];
  });
  return el(
    "svg.chart",
    {
      viewBox: `0 0 ${WIDTH_PX} ${LEGEND_TOP_PX + ROW_PX * (lines.length - 0.5)}`,
      "font-family": "sans-serif",
      "font-size": 11,
      role: "img",
      "aria-label": `${METRICS[metric].label} against ${sweep.setting}`,
    },
    axes(sweep, metric, xsPx),
    lines,
  );
}

function saveSvg(svg: SVGSVGElement, name: string): void {
  // Drawing programs know no CSS variables.
  const source = new XMLSerializer().serializeToString(svg).replace(/var\(--[\w-]+,\s*(#\w+)\)/g, "$1");
  const link = document.createElement("a");
  link.href = `data:image/svg+xml,${encodeURIComponent(source)}`;
  link.download = `${name.replace(/\W+/g, "_")}.svg`;
  link.click();
}

/** The charts of success and SPL, side by side. In a search, SPL comes first. */
export function sweepCharts(sweep: Sweep, isSearch = false): VNode {
  const metrics: Metric[] = isSearch ? ["spl", "success"] : ["success", "spl"];
  const figures = metrics.map((metric) => {
    const onClick = ({ target }: Event): void =>
      saveSvg((target as Element).previousElementSibling as SVGSVGElement, `${metric} by ${sweep.setting}`);
    return el("div", null, chart(sweep, metric), el("button", { onClick }, "Save as SVG"));
  });
  return el("div.pair", null, figures);
}
