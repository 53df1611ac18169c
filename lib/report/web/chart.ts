import { type ComponentChildren, h, type VNode } from "preact";
import { decimal, percent } from "../tables/format.ts";
import { pathData } from "./plan.ts";
import type { Sweep } from "./report_types.ts";
import { wrapToWidth } from "./wrap.ts";

export type Metric = "success" | "spl";
type Series = Sweep["series"][number];

interface Tick {
  readonly xPx: number;
  readonly lines: readonly string[];
}

const WIDTH_PX = 420;
const PLOT = { left: 54, right: WIDTH_PX - 14, top: 12, bottom: 212 };
const FONT_PX = 11;
const LINE_PX = 13;
const LEGEND_GAP_PX = 4;
const NAME_X_PX = PLOT.left + 36;
/** Series are set this far apart, so that their intervals do not hide each other. */
const DODGE_PX = 3;
const LEAST_TICK_GAP_PX = 26;
const METRICS = { success: { label: "success", show: percent }, spl: { label: "SPL", show: decimal } };
/** That of the page's theme, or black in a file. */
const INK = "currentColor";

function text(x: number, y: number, lines: readonly string[], anchor = "middle", attributes: object = {}): VNode {
  const spans = lines.map((line, i) => h("tspan", { x, y: y + LINE_PX * i }, line));
  const content = lines.length === 1 ? lines[0] : spans;
  return h("text", { x, y, "text-anchor": anchor, fill: INK, ...attributes }, content) as VNode;
}

function isNumeric(values: Iterable<number | string>): boolean {
  return [...values].every((value) => typeof value === "number");
}

/** Where each value goes, from left to right: to scale if all are numbers, and otherwise evenly. */
function positionsPx({ series }: Sweep): Map<number | string, number> {
  const values = [...new Set(series.flatMap(({ points }) => points.map(({ x }) => x)))];
  const widthPx = PLOT.right - PLOT.left;
  if (!isNumeric(values) || values.length === 1) {
    return new Map(values.map((value, i) => [value, PLOT.left + widthPx * (i + 0.5) / values.length]));
  }
  const numbers = values.map(Number).sort((a, b) => a - b);
  const insetPx = 18;
  const scale = (widthPx - 2 * insetPx) / (numbers.at(-1)! - numbers[0]);
  return new Map(numbers.map((value) => [value, PLOT.left + insetPx + scale * (value - numbers[0])]));
}

/** Numbers that would touch are left out, as the scale tells them. Words cannot be, so they wrap. */
function ticksOf(xsPx: ReadonlyMap<number | string, number>): Tick[] {
  const isScale = isNumeric(xsPx.keys());
  const roomPx = (PLOT.right - PLOT.left) / xsPx.size - 4;
  const ticks: Tick[] = [];
  for (const [value, xPx] of xsPx) {
    if (!isScale) ticks.push({ xPx, lines: wrapToWidth(String(value), roomPx / FONT_PX) });
    else if (xPx - (ticks.at(-1)?.xPx ?? -Infinity) >= LEAST_TICK_GAP_PX) ticks.push({ xPx, lines: [String(value)] });
  }
  return ticks;
}

function heightPx(share: number): number {
  return PLOT.bottom - share * (PLOT.bottom - PLOT.top);
}

function scoreAxis(metric: Metric): ComponentChildren {
  const { label, show } = METRICS[metric];
  return [
    [0, 0.25, 0.5, 0.75, 1].map((share) => [
      h("path", { d: `M${PLOT.left} ${heightPx(share)}H${PLOT.right}`, stroke: INK, opacity: 0.15 }),
      text(PLOT.left - 4, heightPx(share) + 4, [show(share)], "end"),
    ]),
    text(-heightPx(0.5), 12, [`${label}, with 95% interval`], "middle", { transform: "rotate(-90)" }),
  ];
}

/** That of its points, if they have one in common. */
function colourOf({ points }: Series): string {
  const { colour = INK } = points[0];
  return points.every((point) => point.colour === colour) ? colour : INK;
}

function line(series: Series, d: string): VNode {
  return h("path", {
    d,
    fill: "none",
    stroke: colourOf(series),
    "stroke-width": 1.6,
    "stroke-linecap": "round",
    "stroke-dasharray": series.dashes?.map((dash) => 7 * dash).join(" "),
  }) as VNode;
}

function plotted(series: Series, metric: Metric, xPxOf: (x: number | string) => number): ComponentChildren {
  const marks = series.points.flatMap(({ x, colour = INK, [metric]: estimate }) =>
    estimate ? [{ ...estimate, colour, x: xPxOf(x) }] : []
  ).sort((a, b) => a.x - b.x);
  return [
    marks.length > 1 && line(series, pathData(marks.map(({ x, mean }) => [x, heightPx(mean)]))),
    marks.map(({ x, mean, low, high, colour }) => [
      h("path", { d: `M${x} ${heightPx(low ?? mean)}V${heightPx(high ?? mean)}`, stroke: colour, opacity: 0.6 }),
      h("circle", { cx: x, cy: heightPx(mean), r: 3, fill: colour }),
    ]),
  ];
}

/** The stem of a chart's file name. */
export function chartName({ setting }: Sweep, metric: Metric): string {
  return `${metric} by ${setting}`.toLowerCase().replace(/\W+/g, "_").slice(0, 80);
}

/** One score against a setting. It needs no style sheet, so the page and a file show the same. */
export function chart(sweep: Sweep, metric: Metric): VNode {
  const { series, setting } = sweep;
  const xsPx = positionsPx(sweep);
  const ticks = ticksOf(xsPx);
  const settingYPx = PLOT.bottom + 20 + LINE_PX * Math.max(...ticks.map(({ lines }) => lines.length));
  const dodgePx = Math.min(DODGE_PX, 30 / series.length);
  const legend: ComponentChildren[] = [];
  let yPx = settingYPx + 21;
  for (const one of series) {
    const lines = wrapToWidth(one.name, (WIDTH_PX - NAME_X_PX) / FONT_PX);
    legend.push(
      one.points.length > 1 && line(one, `M${PLOT.left} ${yPx - 4}h30`),
      h("circle", { cx: PLOT.left + 15, cy: yPx - 4, r: 3, fill: colourOf(one) }),
      text(NAME_X_PX, yPx, lines, "start"),
    );
    yPx += LINE_PX * lines.length + LEGEND_GAP_PX;
  }
  const height = yPx - 8;
  return h(
    "svg",
    {
      class: "chart",
      width: WIDTH_PX,
      height,
      viewBox: `0 0 ${WIDTH_PX} ${height}`,
      "font-family": "sans-serif",
      "font-size": FONT_PX,
      role: "img",
      "aria-label": `${METRICS[metric].label} against ${setting}`,
    },
    h("rect", { class: "paper", width: WIDTH_PX, height, fill: "#fff" }),
    scoreAxis(metric),
    ticks.map(({ xPx, lines }) => text(xPx, PLOT.bottom + 16, lines)),
    text((PLOT.left + PLOT.right) / 2, settingYPx, [setting]),
    series.map((one, i) => plotted(one, metric, (x) => xsPx.get(x)! + (i - (series.length - 1) / 2) * dodgePx)),
    legend,
  ) as VNode;
}
