import { type ComponentChildren, h, type VNode } from "preact";
import type { CameraSpec } from "../../camera/mod.ts";
import { moversOf, type Step } from "../../recording/mod.ts";
import { cameraSpecOf } from "../../sensors/mod.ts";
import { measuresText } from "../tables/measures.ts";
import { fittedInto } from "../web/frame_size.ts";
import { legNumbers } from "../web/leg_marks.ts";
import { rasterSvgText } from "./svg_text.ts";
import {
  caseMarks,
  inLane,
  pathData,
  planText,
  PlanView,
  regionMarks,
  robotMark,
  SAFE_COLOURS,
  shorten,
  stroke,
} from "../web/plan.ts";
import type { FloorPlan } from "../web/plan_types.ts";
import { CHANCE_COLOUR, itemPins, placeMarks } from "../web/search_marks.ts";
import { textWidth, wrap, wrapToWidth } from "../web/wrap.ts";
import type { PictureData, Track } from "./picture_data.ts";

const PLAN_WIDTH_PX = 680;
const VIEW_WIDTH_PX = 400;
const VIEW_HEIGHT_PX = 300;
const MARGIN_PX = 24;
export const WIDTH_PX = PLAN_WIDTH_PX + VIEW_WIDTH_PX + MARGIN_PX;
const HEAD_PX = 36;
const ROW_PX = 21;
const FONT_PX = 13;
const NAME_X_PX = 68;
const NAME_WIDTH_PX = 450;
const MAX_TITLE_LETTERS = 56;
const MAX_VIEWER_LETTERS = 48;
const CAPTION_LETTERS = 72;
const MAX_CAPTION_LINES = 3;
const MAX_MEASURE_LINES = 2;
export const INK = "#1c1e21";
export const FAINT = "#5c6168";
const GOAL = "#f5ec7e";

/** How a picture is laid out, as SVG documents of one size. */
export interface Layers {
  /** What stays the same throughout. */
  readonly background: string;
  /** The moving parts, on a transparent background. */
  readonly foreground: (timeS: number, isFastForward?: boolean) => string;
  /** Where the robot's view goes, and the camera that fills that space. */
  readonly viewBox: { readonly leftPx: number; readonly topPx: number; readonly spec: CameraSpec };
}

export function text(x: number, y: number, words: string, attributes: object = {}): VNode {
  return h("text", { x, y, fill: INK, "font-size": FONT_PX, ...attributes }, words) as VNode;
}

function planHeightPx({ view: [minX, minY, maxX, maxY] }: FloorPlan): number {
  const ownPx = Math.round(PLAN_WIDTH_PX * Math.min(0.9, (maxY - minY) / (maxX - minX)));
  return Math.max(ownPx, VIEW_HEIGHT_PX + 2 * MARGIN_PX + 2 * ROW_PX);
}

/** The lines over the plan. They are the request, where it says more than the label. */
function titleLines({ name, plan, seed }: PictureData): string[] {
  if (plan.request) return wrap(`“${plan.request}”`, CAPTION_LETTERS, MAX_CAPTION_LINES);
  return [`${shorten(`${name}: to ${plan.label}`, MAX_TITLE_LETTERS)}, seed ${seed}`];
}

function headPx(picture: PictureData): number {
  return HEAD_PX + ROW_PX * (titleLines(picture).length - 1);
}

/** For each arm, the rows that its name takes. Where colours are too many to tell apart, the arms are numbered. */
function nameLines({ tracks }: PictureData): string[][] {
  return tracks.map(({ look }, i) =>
    wrapToWidth(`${tracks.length > SAFE_COLOURS ? `${i + 1}  ` : ""}${look.label}`, NAME_WIDTH_PX / FONT_PX)
  );
}

function measureLines({ result }: Track): string[] {
  const measures = measuresText(result);
  return measures ? wrap(measures, 1.5 * CAPTION_LETTERS, MAX_MEASURE_LINES) : [];
}

/** The rows of the legend that the first so many arms take. */
function rowsOfArms(picture: PictureData, arms = picture.tracks.length): number {
  return [...nameLines(picture).slice(0, arms), ...picture.tracks.slice(0, arms).map(measureLines)].flat().length;
}

function svgDocument(picture: PictureData, ...children: ComponentChildren[]): string {
  const { floor, plan } = picture;
  const footPx = plan.request ? ROW_PX : 0;
  const height = headPx(picture) + footPx + planHeightPx(floor) + ROW_PX * (rowsOfArms(picture) + 2);
  const svg = h("svg", { xmlns: "http://www.w3.org/2000/svg", width: WIDTH_PX, height }, ...children);
  return rasterSvgText(svg);
}

function planLayer(picture: PictureData, floor: FloorPlan, ...children: ComponentChildren[]): VNode {
  return h(
    PlanView,
    { floor, y: headPx(picture), width: PLAN_WIDTH_PX, height: planHeightPx(floor) },
    ...children,
  ) as VNode;
}

export function viewBoxOf(picture: PictureData): Layers["viewBox"] {
  const spec = fittedInto(cameraSpecOf(picture.scene), VIEW_WIDTH_PX, VIEW_HEIGHT_PX);
  const topPx = headPx(picture) + Math.round((planHeightPx(picture.floor) - spec.height) / 2) - ROW_PX;
  return { leftPx: PLAN_WIDTH_PX, topPx, spec };
}

function viewCaption(picture: PictureData): ComponentChildren {
  const { viewer: { look }, usesCamera } = picture;
  const { leftPx, topPx, spec } = viewBoxOf(picture);
  const y = topPx + spec.height + ROW_PX;
  const note = usesCamera ? "its camera's view" : "the robot's view, which this agent does not get";
  return [
    h("circle", { cx: leftPx + 6, cy: y - 4.5, r: 6, fill: look.colour }),
    text(leftPx + 18, y, shorten(look.label, MAX_VIEWER_LETTERS)),
    text(leftPx + 18, y + ROW_PX, note, { fill: FAINT }),
  ];
}

function outcomeText({ result: { outcome, success, durationS, pathM, spl } }: Track, isSearch: boolean): string {
  if (success === null) return "not scored";
  if (success && isSearch) return `✓ found after ${pathM!.toFixed(1)} m, SPL ${spl!.toFixed(2)}`;
  const words = outcome.replace("_", " ");
  return `${success ? "✓" : "✗"} ${words} at ${durationS!.toFixed(1)} s, after ${pathM!.toFixed(1)} m`;
}

function legend(picture: PictureData): ComponentChildren {
  const { floor, tracks, plan, name, seed } = picture;
  const topPx = headPx(picture) + planHeightPx(floor) + 8;
  const left = MARGIN_PX;
  const names = nameLines(picture);
  const outcomeXPx = NAME_X_PX + FONT_PX * Math.max(...names.flat().map(textWidth)) + MARGIN_PX / 2;
  const chanceXPx = floor.moverRadiiM.length > 0 ? 640 : 408;
  const footYPx = topPx + 8 + ROW_PX * (rowsOfArms(picture) + 1);
  const sample = (x: number, y: number, colour: string, width: number, dashes?: readonly number[]): VNode =>
    h("path", {
      d: `M${x} ${y - 4.5}h32`,
      stroke: colour,
      "stroke-width": width,
      "stroke-linecap": "round",
      "stroke-dasharray": dashes?.map((dash) => dash * 12).join(" "),
    }) as VNode;
  const ring = (cx: number, fill: string): VNode =>
    h("circle", { cx, cy: topPx - 4.5, r: 6, fill, stroke: INK }) as VNode;
  return [
    ring(left + 16, "#fff"),
    text(NAME_X_PX, topPx, "start", { fill: FAINT }),
    h("rect", { x: 128, y: topPx - 11, width: 22, height: 13, fill: GOAL }),
    text(158, topPx, "goal region", { fill: FAINT }),
    sample(258, topPx, INK, 1.5, [0.5, 0.35]),
    text(298, topPx, "shortest path", { fill: FAINT }),
    floor.moverRadiiM.length > 0 &&
    [ring(418, FAINT), text(432, topPx, "mover, as the first arm met it", { fill: FAINT })],
    plan.request &&
    text(left, footYPx, shorten(`${name}, seed ${seed}`, 2 * MAX_TITLE_LETTERS), { fill: FAINT, "font-size": 11 }),
    plan.search && tracks[0].chances && [
      h("rect", { x: chanceXPx, y: topPx - 11, width: 22, height: 13, style: `fill:${CHANCE_COLOUR}`, opacity: 0.6 }),
      text(chanceXPx + 30, topPx, "first arm's chances", { fill: FAINT }),
    ],
    tracks.map((track, i) => {
      const y = topPx + 6 + ROW_PX * (rowsOfArms(picture, i) + 1);
      return [
        sample(left, y, track.look.colour, 4, track.look.dashes),
        names[i].map((line, row) => text(NAME_X_PX, y + ROW_PX * row, line)),
        measureLines(track).map((line, row) =>
          text(NAME_X_PX, y + ROW_PX * (names[i].length + row), line, { fill: FAINT })
        ),
        text(outcomeXPx, y, outcomeText(track, plan.search !== undefined), {
          fill: track.result.success ? INK : FAINT,
        }),
      ];
    }),
  ];
}

/** What stays the same throughout: the title, the floor plan, the case and the legend. */
export function backgroundSvg(picture: PictureData): string {
  const { floor, plan, tracks } = picture;
  return svgDocument(
    picture,
    h("rect", { width: "100%", height: "100%", fill: "#fff" }),
    titleLines(picture).map((line, i) => text(MARGIN_PX, 30 + ROW_PX * i, line, { "font-size": 16 })),
    planLayer(
      picture,
      floor,
      regionMarks(plan, `fill:${GOAL}`),
      plan.search && placeMarks(floor, { chances: tracks[0].chances, searched: [], isOver: false }),
      caseMarks(floor, { ...plan, legs: undefined, region: "", shortest: "" }, INK),
    ),
    viewCaption(picture),
    legend(picture),
  );
}

/** The positions that are far enough apart to show. */
export function trailData(steps: readonly Step[], leastM: number): string {
  const points: [number, number][] = [];
  steps.forEach(({ pose: [x, y] }, i) => {
    const last = points.at(-1);
    if (!last || i === steps.length - 1 || Math.hypot(x - last[0], y - last[1]) >= leastM) points.push([x, y]);
  });
  return pathData(points);
}

/** The moving parts, on a transparent background: the trails, the robots, the movers and the clock. */
export function foregroundSvg(picture: PictureData, timeS: number, isFastForward = false): string {
  const { floor, plan, tracks, viewer } = picture;
  const shown = tracks.map(({ steps }, i) => ({ i, steps: steps.filter((step) => step.timeS <= timeS) }))
    .filter(({ steps }) => steps.length > 0).reverse();
  const trail = (steps: readonly Step[], i: number): VNode => {
    const { colour, dashes } = tracks[i].look;
    const line = stroke(floor, trailData(steps, floor.fontM / 8), colour, i === 0 ? 0.34 : 0.22, dashes);
    return plan.search ? inLane(floor, line, i, tracks.length) : line;
  };
  return svgDocument(
    picture,
    planLayer(
      picture,
      { ...floor, bounds: [0, 0, 0, 0], outlines: [], labels: [] },
      shown.map(({ i, steps }) => trail(steps, i)),
      // Over the trails, or a planner's would hide it.
      stroke(floor, plan.shortest, INK, 0.09, [0.5, 0.35]),
      shown.slice(-1).flatMap(({ steps }) => moversOf(steps.at(-1)!)).map(([cx, cy], i) =>
        h("circle", { cx, cy, r: floor.moverRadiiM[i], fill: FAINT, stroke: INK })
      ),
      legNumbers(floor, plan, tracks[0].legStartsS.filter((startS) => startS <= timeS).length),
      plan.search && itemPins({ ...floor, fontM: 1.25 * floor.fontM }, plan.search, INK, viewer.steps.at(-1)!.pose),
      shown.map(({ i, steps }) => {
        const { pose } = steps.at(-1)!;
        return [
          robotMark(
            { ...floor, radiusM: tracks[i].robot.radiusM, footprint: tracks[i].robot.footprint ?? null },
            pose,
            tracks[i].look.colour,
            true,
          ),
          tracks.length > SAFE_COLOURS && planText(floor, String(i + 1), [pose[0], pose[1]]),
        ];
      }),
    ),
    text(WIDTH_PX - MARGIN_PX, 30, `${isFastForward ? "▸▸ " : ""}${timeS.toFixed(1)} s`, {
      "font-size": 16,
      "text-anchor": "end",
    }),
  );
}

/** Every arm's drive on one plan, beside the first arm's view. */
export function trailLayers(picture: PictureData): Layers {
  return {
    background: backgroundSvg(picture),
    foreground: (timeS, isFastForward) => foregroundSvg(picture, timeS, isFastForward),
    viewBox: viewBoxOf(picture),
  };
}
