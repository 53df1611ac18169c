import { h, type VNode } from "preact";
import type { Bounds, Point, PoseTuple } from "../../geometry/mod.ts";
import { EDGE, FLOOR, INK, LARGE_LABELS, overlaps, planText, shorten, stroke } from "./plan.ts";
import type { FloorPlan, PlacePlan, SearchPlan, SearchProgress } from "./plan_types.ts";
import { shareText } from "./share_text.ts";

export const CHANCE_COLOUR = "var(--chance,#7b5cd6)";
const MAX_FIGURES = 3;
const MAX_TAG_LETTERS = 22;

export interface RankedPlace extends PlacePlan {
  readonly chance: number;
}

/** The pieces that are left and were given a chance, the likeliest first, each with its share of the chance that is left. */
export function rankedPlaces({ places = [] }: FloorPlan, { chances = {}, searched }: SearchProgress): RankedPlace[] {
  const chanceOf = new Map(Object.entries(chances));
  const left = places.map((place) => ({ ...place, chance: chanceOf.get(place.id) ?? 0 }))
    .filter(({ id, chance }) => chance > 0 && !searched.includes(id));
  const total = left.reduce((sum, { chance }) => sum + chance, 0);
  return left.map((place) => ({ ...place, chance: place.chance / total })).sort((a, b) => b.chance - a.chance);
}

/** The piece that the robot is on its way to, if the agent has said. */
export function placeHeadedFor({ places = [] }: FloorPlan, progress: SearchProgress): PlacePlan | undefined {
  const { heading, searched, isOver } = progress;
  if (!heading || isOver || (searched.includes(heading.id) && !heading.hasSeenItem)) return undefined;
  return places.find(({ id }) => id === heading.id);
}

/** Shades each piece by its chance, empties those that have been searched, and outlines the one that is next. */
export function placeMarks(floor: FloorPlan, progress: SearchProgress): VNode {
  const ranked = rankedPlaces(floor, progress);
  // Where no piece stands out, none should look likely.
  const fullChance = Math.max(ranked[0]?.chance ?? 0, 0.1);
  const next = placeHeadedFor(floor, progress);
  const dashM = floor.fontM / 4;
  return h(
    "g",
    null,
    floor.places?.filter(({ id }) => progress.searched.includes(id)).map(({ path, name }) =>
      h(
        "g",
        { class: "searched" },
        h("title", null, `${name}: searched`),
        h("path", { d: path, style: `fill:${FLOOR};stroke:${FLOOR}` }),
        h("path", { d: path, fill: "none", style: `stroke:${EDGE}`, "stroke-dasharray": dashM }),
      )
    ),
    ranked.map(({ path, name, chance }) =>
      h(
        "path",
        { class: "chance", d: path, style: `fill:${CHANCE_COLOUR}`, "fill-opacity": 0.7 * chance / fullChance },
        h("title", null, `${name}: ${shareText(chance)}`),
      )
    ),
    next && h("g", { class: "next" }, stroke(floor, next.path, INK, 0.3)),
  ) as VNode;
}

/** The highest chances, each under its piece's label. A tie for the last place is left out, as any pick would mislead. */
function chanceFigures(floor: FloorPlan, progress: SearchProgress): VNode[] {
  const ranked = rankedPlaces(floor, progress);
  const cutOff = ranked[MAX_FIGURES]?.chance ?? 0;
  return ranked.filter(({ chance }) => chance > cutOff).map(({ center: [x, y], chance }) =>
    tag(floor, shareText(chance), [x, y - 1.4 * floor.fontM], CHANCE_COLOUR)
  );
}

/** The patch that a tag takes, kept within the plan. */
function tagBounds({ fontM, view }: FloorPlan, text: string, [wantedX, y]: Point): Bounds {
  const halfM = (0.62 * text.length + 0.9) * fontM / 2;
  const x = Math.max(view[0] + halfM, Math.min(view[2] - halfM, wantedX));
  return [x - halfM, y - 0.7 * fontM, x + halfM, y + 0.7 * fontM];
}

/** Words on a rounded patch of colour. */
function tag(floor: FloorPlan, text: string, at: Point, colour: string): VNode {
  const [x, y, right, top] = tagBounds(floor, text, at);
  const height = top - y;
  return h(
    "g",
    null,
    h("rect", { x, y, width: right - x, height, rx: height / 2, style: `fill:${colour}` }),
    planText(floor, text, [(x + right) / 2, at[1]], FLOOR, false, "none"),
  ) as VNode;
}

/** Each fitting item's name, on a pin that points at the piece that holds it. It keeps off `robot` and other pins if it can. */
export function itemPins(floor: FloorPlan, { items }: SearchPlan, colour = INK, robot?: PoseTuple): VNode[] {
  const { fontM, radiusM, view } = floor;
  const taken: Bounds[] = robot
    ? [[robot[0] - radiusM, robot[1] - radiusM, robot[0] + radiusM, robot[1] + radiusM]]
    : [];
  return items.map(({ label, at: [x, y] }) => {
    const text = `★ ${shorten(label, MAX_TAG_LETTERS)}`;
    const boundsAt = (upM: number): Bounds => tagBounds(floor, text, [x, y + 1.8 * upM]);
    const sides = [fontM, -fontM].filter((upM) => y + 2.5 * upM < view[3] && y + 2.5 * upM > view[1]);
    const upM = sides.find((upM) => !taken.some((other) => overlaps(other, boundsAt(upM)))) ?? sides[0] ?? -fontM;
    taken.push(boundsAt(upM));
    const point = `M${x} ${y + 0.55 * upM}l${0.45 * fontM} ${0.7 * upM}h${-0.9 * fontM}Z`;
    return h(
      "g",
      { class: "item" },
      h("path", { d: point, style: `fill:${colour}` }),
      tag(floor, text, [x, y + 1.8 * upM], colour),
    ) as VNode;
  });
}

/** What a page draws over the labels: the chances during a search, and the items at its end. */
export function searchTags(floor: FloorPlan, search: SearchPlan, progress: SearchProgress, robot: PoseTuple): VNode[] {
  const tags = (sized: FloorPlan): VNode[] =>
    progress.isOver ? itemPins(sized, search, INK, robot) : chanceFigures(sized, progress);
  return [
    h("g", { class: "labels" }, tags(floor)) as VNode,
    h("g", { class: "large-labels" }, tags({ ...floor, fontM: LARGE_LABELS * floor.fontM })) as VNode,
  ];
}
