import { h, type VNode } from "preact";
import type { Point } from "../../geometry/mod.ts";
import { percent } from "../tables/format.ts";
import { EDGE, FLOOR, INK, LARGE_LABELS, planText, shorten } from "./plan.ts";
import type { FloorPlan, PlacePlan, SearchPlan, SearchProgress } from "./plan_types.ts";

export const CHANCE_COLOUR = "var(--chance,#7b5cd6)";
const MAX_FIGURES = 3;
const MAX_TAG_LETTERS = 22;

export interface RankedPlace extends PlacePlan {
  readonly chance: number;
}

/** The pieces that are left and were given a chance, the likeliest first. */
export function rankedPlaces({ places = [] }: FloorPlan, { chances = {}, searched }: SearchProgress): RankedPlace[] {
  const chanceOf = new Map(Object.entries(chances));
  return places.map((place) => ({ ...place, chance: chanceOf.get(place.id) ?? 0 }))
    .filter(({ id, chance }) => chance > 0 && !searched.includes(id))
    .sort((a, b) => b.chance - a.chance);
}

/** Shades each piece by its chance, and empties those that have been searched. */
export function placeMarks(floor: FloorPlan, progress: SearchProgress): VNode {
  const ranked = rankedPlaces(floor, progress);
  // Where no piece stands out, none should look likely.
  const fullChance = Math.max(ranked[0]?.chance ?? 0, 0.1);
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
        h("title", null, `${name}: ${percent(chance)}`),
      )
    ),
  ) as VNode;
}

/** The highest chances, each under its piece's label. A tie for the last place is left out, as any pick would mislead. */
function chanceFigures(floor: FloorPlan, progress: SearchProgress): VNode[] {
  const ranked = rankedPlaces(floor, progress);
  const cutOff = ranked[MAX_FIGURES]?.chance ?? 0;
  return ranked.filter(({ chance }) => chance > cutOff).map(({ center: [x, y], chance }) =>
    tag(floor, percent(chance), [x, y - 1.4 * floor.fontM], CHANCE_COLOUR)
  );
}

/** Words on a rounded patch of colour, kept within the plan. */
function tag(floor: FloorPlan, text: string, [wantedX, y]: Point, colour: string): VNode {
  const { fontM, view } = floor;
  const [width, height] = [(0.62 * text.length + 0.9) * fontM, 1.4 * fontM];
  const x = Math.max(view[0] + width / 2, Math.min(view[2] - width / 2, wantedX));
  return h(
    "g",
    null,
    h("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: height / 2, style: `fill:${colour}` }),
    planText(floor, text, [x, y], FLOOR, false, "none"),
  ) as VNode;
}

/** Each fitting item's name, on a pin that points at the piece that holds it. */
export function itemPins(floor: FloorPlan, { items }: SearchPlan, colour = INK): VNode[] {
  const { fontM, view } = floor;
  return items.map(({ label, at: [x, y] }) => {
    const upM = y + 2.5 * fontM < view[3] ? fontM : -fontM;
    const point = `M${x} ${y + 0.55 * upM}l${0.45 * fontM} ${0.7 * upM}h${-0.9 * fontM}Z`;
    return h(
      "g",
      { class: "item" },
      h("path", { d: point, style: `fill:${colour}` }),
      tag(floor, `★ ${shorten(label, MAX_TAG_LETTERS)}`, [x, y + 1.8 * upM], colour),
    ) as VNode;
  });
}

/** What a page draws over the labels: the chances during a search, and the items at its end. */
export function searchTags(floor: FloorPlan, search: SearchPlan, progress: SearchProgress): VNode[] {
  const tags = (sized: FloorPlan): VNode[] =>
    progress.isOver ? itemPins(sized, search) : chanceFigures(sized, progress);
  return [
    h("g", { class: "labels" }, tags(floor)) as VNode,
    h("g", { class: "large-labels" }, tags({ ...floor, fontM: LARGE_LABELS * floor.fontM })) as VNode,
  ];
}
