import { type ComponentChildren, h, type VNode } from "preact";
import type { Bounds, Point, PoseTuple } from "../../geometry/mod.ts";
import type { CasePlan, FloorPlan, Label } from "./plan_types.ts";

/** Okabe and Ito's colours, which stay apart under every kind of colour blindness, and then some spares. None is grey, as movers are. */
export const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#7b5cd6",
  "#a0613a",
  "#a8a21f",
  "#d4145a",
];

/** Past this many, arms need more than colour to tell them apart. */
export const SAFE_COLOURS = 7;

export const LARGE_LABELS = 2.2;

const MAX_LANES = 7;
/** In label heights. */
const LANE_WIDTH = 0.26;

/** A page can set these for its theme; a lone SVG file uses the fallbacks. */
export const FLOOR = "var(--floor,#fcfcfa)";
export const INK = "var(--ink,#1c1e21)";
const WALL = "var(--wall,#3a3d42)";
const OBJECT = "var(--thing,#e3ddd2)";
export const EDGE = "var(--edge,#a39c8e)";

const ROOM_NAME = "var(--faint,#757064)";

/** In label heights. */
const LETTER_WIDTH = 0.7;

/** An empty attribute would be written with no value, which is not XML. */
const EMPTY_PATH = "M0 0";

export function colourAt(index: number): string {
  // The golden angle keeps any number of further hues apart.
  return COLOURS[index] ?? `hsl(${Math.round(index * 137.508) % 360},${index % 2 ? "75%,62%" : "65%,36%"})`;
}

export function overlaps(a: Bounds, b: Bounds): boolean {
  return a[0] < b[2] && a[2] > b[0] && a[1] < b[3] && a[3] > b[1];
}

/** Cuts the middle, as names often differ only at their ends. */
export function shorten(text: string, most: number): string {
  const letters = [...text];
  const half = most / 2;
  return letters.length > most ? `${letters.slice(0, half).join("")}…${letters.slice(1 - half).join("")}` : text;
}

/** The plan, with its view widened to hold robots that left it. */
export function widenedTo(floor: FloorPlan, poses: readonly (Point | PoseTuple)[]): FloorPlan {
  const marginM = floor.radiusM + 2 * floor.fontM;
  let [minX, minY, maxX, maxY] = floor.view;
  for (const [x, y] of poses) {
    [minX, maxX] = [Math.min(minX, x - marginM), Math.max(maxX, x + marginM)];
    [minY, maxY] = [Math.min(minY, y - marginM), Math.max(maxY, y + marginM)];
  }
  return { ...floor, view: [minX, minY, maxX, maxY] };
}

function longSideM({ view: [minX, minY, maxX, maxY] }: FloorPlan): number {
  return Math.max(maxX - minX, maxY - minY);
}

/** How many times larger the marks on a widened plan must be, to keep their size on the screen. */
export function widening(widened: FloorPlan, floor: FloorPlan): number {
  return longSideM(widened) / longSideM(floor);
}

/** Searchers share their driving, so each one's trail is drawn in a lane of its own. */
export function inLane({ fontM }: FloorPlan, trail: VNode, index: number, arms: number): VNode {
  const lanes = Math.min(arms, MAX_LANES);
  const shiftM = (index % lanes - (lanes - 1) / 2) * LANE_WIDTH * fontM;
  return h("g", { transform: `translate(${shiftM} ${shiftM / 2})` }, trail) as VNode;
}

export function pathData(points: readonly Point[]): string {
  let data = "";
  for (const point of points) {
    data += `${data ? "L" : "M"}${Math.round(point[0] * 1000) / 1000} ${Math.round(point[1] * 1000) / 1000}`;
  }
  return data;
}

/** A line whose width is in label heights, so that it looks the same on a plan of any size. */
export function stroke(
  floor: FloorPlan,
  path: string,
  colour: string,
  width: number,
  dashes?: readonly number[],
): VNode {
  return h("path", {
    d: path || EMPTY_PATH,
    fill: "none",
    style: `stroke:${colour}`,
    "stroke-width": floor.fontM * width,
    "stroke-dasharray": dashes?.map((dash) => dash * floor.fontM).join(" "),
  }) as VNode;
}

export function planText(
  { fontM }: FloorPlan,
  text: string,
  [x, y]: Point,
  colour = INK,
  isUpright = false,
  halo = FLOOR,
): VNode {
  // Drawn large and scaled down, since browsers round or refuse fonts under a pixel.
  return h("text", {
    transform: `translate(${x} ${y}) scale(${fontM / 10} ${-fontM / 10})${isUpright ? " rotate(-90)" : ""}`,
    "font-size": 10,
    "text-anchor": "middle",
    dy: 3.5,
    style: `fill:${colour};stroke:${halo};stroke-width:2;stroke-opacity:.7;paint-order:stroke`,
  }, text) as VNode;
}

export function robotMark(floor: FloorPlan, [x, y, yawRad]: PoseTuple, colour: string, isFilled: boolean): VNode {
  const radiusM = Math.max(floor.radiusM, floor.fontM / 2);
  const style = `fill:${isFilled ? colour : FLOOR};stroke:${colour}`;
  return h(
    "g",
    { transform: `translate(${x} ${y}) rotate(${yawRad * 180 / Math.PI})`, "stroke-width": floor.fontM / 7 },
    floor.footprint ? h("path", { d: `${pathData(floor.footprint)}Z`, style }) : h("circle", { r: radiusM, style }),
    h("path", {
      d: `M0 0H${floor.footprint ? Math.max(...floor.footprint.map(([aheadM]) => aheadM)) : radiusM}`,
      style: `stroke:${isFilled ? FLOOR : colour}`,
    }),
  ) as VNode;
}

/** The robot that a page follows. Among a narrow screen's large labels, a glow keeps it easy to find. */
export function ownRobot(floor: FloorPlan, pose: PoseTuple, colour: string): VNode[] {
  const r = floor.radiusM + LARGE_LABELS * floor.fontM / 2;
  const glow = h("circle", {
    class: "large-labels",
    cx: pose[0],
    cy: pose[1],
    r,
    style: `fill:${colour}`,
    opacity: 0.3,
  });
  return [glow as VNode, robotMark(floor, pose, colour, true)];
}

/** Each region is a path of its own, or two that overlap would cancel out. */
export function regionMarks(plan: CasePlan, style: string): VNode[] {
  const regions = new Set((plan.legs ?? [plan]).map(({ region }) => region));
  return [...regions].map((region) => h("path", { d: region || EMPTY_PATH, "fill-rule": "evenodd", style }) as VNode);
}

/** The goal region, the target, the shortest path and the start. */
export function caseMarks(floor: FloorPlan, plan: CasePlan, colour: string): VNode {
  return h(
    "g",
    null,
    regionMarks(plan, `fill:${colour};fill-opacity:.2`),
    stroke(floor, plan.target, colour, 0.2),
    stroke(floor, plan.shortest, colour, 0.14, [0.5, 0.35]),
    robotMark(floor, plan.start, colour, false),
  ) as VNode;
}

/** A page keeps the goal of a search to itself until the end. */
export function knownMarks(floor: FloorPlan, plan: CasePlan, isOver: boolean): VNode {
  const colour = "var(--goal)";
  return (plan.search ?? plan.sought) && !isOver
    ? robotMark(floor, plan.start, colour, false)
    : caseMarks(floor, plan, colour);
}

function outlines(floor: FloorPlan): VNode[] {
  const styles = {
    wall: `fill:${WALL};stroke:${WALL}`,
    object: `fill:${OBJECT};stroke:${EDGE}`,
    line: `fill:none;stroke:${WALL};stroke-width:${floor.fontM / 5}`,
    overhead: `fill:none;stroke:${EDGE};stroke-opacity:.5`,
    unmapped: `fill:${EDGE};fill-opacity:.25`,
  };
  return floor.outlines.map(({ path, kind, title }) =>
    h("path", { d: path || EMPTY_PATH, "fill-rule": "evenodd", style: styles[kind] }, h("title", null, title)) as VNode
  );
}

function touches({ text, at, isUpright }: Label, { fontM, radiusM }: FloorPlan, [x, y]: PoseTuple): boolean {
  const halfM = [text.length * LETTER_WIDTH * fontM / 2, fontM / 2];
  const [halfX, halfY] = isUpright ? halfM.reverse() : halfM;
  return Math.abs(x - at[0]) < halfX + radiusM && Math.abs(y - at[1]) < halfY + radiusM;
}

function labelMarks(floor: FloorPlan, labels: readonly Label[], robot: PoseTuple | undefined): VNode[] {
  return labels.map((label) => {
    const { text, at, isUpright, isRoom } = label;
    const mark = planText(floor, text, at, isRoom ? ROOM_NAME : INK, isUpright);
    return robot && touches(label, floor, robot) ? h("g", { class: "faded", opacity: 0.3 }, mark) as VNode : mark;
  });
}

interface PlanViewProps {
  readonly floor: FloorPlan;
  /** Drawn over the furniture, and under its labels. */
  readonly children?: ComponentChildren;
  /** Drawn over the labels. */
  readonly tags?: ComponentChildren;
  /** The labels that the robot stands on fade. */
  readonly robot?: PoseTuple;
  readonly [attribute: string]: unknown;
}

/** The floor plan, with y upward. */
export function PlanView(
  { floor, children, tags, robot, ...rest }: PlanViewProps,
): VNode {
  const [minX, minY, maxX, maxY] = floor.view;
  const [left, bottom, right, top] = floor.bounds;
  return h(
    "svg",
    { viewBox: `${minX} ${-maxY} ${maxX - minX} ${maxY - minY}`, "font-family": "sans-serif", role: "img", ...rest },
    h(
      "g",
      {
        transform: "scale(1 -1)",
        "stroke-width": floor.fontM / 14,
        "stroke-linejoin": "round",
        "stroke-linecap": "round",
      },
      h("rect", {
        x: left,
        y: bottom,
        width: right - left,
        height: top - bottom,
        style: `fill:${FLOOR};stroke:${EDGE}`,
      }),
      outlines(floor),
      children,
      h("g", { class: "labels" }, labelMarks(floor, floor.labels, robot)),
      rest.class === "plan" &&
        h(
          "g",
          { class: "large-labels" },
          labelMarks({ ...floor, fontM: LARGE_LABELS * floor.fontM }, floor.largeLabels, robot),
        ),
      tags,
    ),
  ) as VNode;
}

export function moverMarks({ moverRadiiM }: FloorPlan, movers: readonly Point[]): VNode[] {
  return movers.map(([cx, cy], i) =>
    h("circle", { cx, cy, r: moverRadiiM[i], style: `fill:${EDGE};stroke:${WALL}` }) as VNode
  );
}
