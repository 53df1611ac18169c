import type { VNode } from "preact";
import { count } from "../tables/format.ts";
import { bar } from "./decision.ts";
import { el } from "./dom.ts";
import type { CasePlan, FloorPlan, SearchPlan, SearchProgress } from "./plan_types.ts";
import { rankedPlaces } from "./search_marks.ts";

const MAX_RANKED = 5;

export const SEARCH_KEY = "Purple: the chance given to each piece. Hollow: searched. ";

export function requestLine({ request }: CasePlan): VNode | undefined {
  return request === undefined ? undefined : el("p.request", null, `“${request}”`);
}

function whereItWas({ items }: SearchPlan): VNode[] {
  return items.map(({ label, place }) => el("p", null, el("b", null, `★ ${label}`), `: ${place}`));
}

/** The pieces that fitted the request. */
export function soughtPanel(sought: SearchPlan): VNode {
  return el("section.search", null, el("h2", null, "The fitting pieces"), whereItWas(sought));
}

/** The likeliest pieces that are left, what has been searched, and at the end where the item was. */
export function searchPanel(floor: FloorPlan, search: SearchPlan, progress: SearchProgress): VNode {
  const { places = [] } = floor;
  const { chances, searched, isOver } = progress;
  const ranked = rankedPlaces(floor, progress).slice(0, MAX_RANKED);
  const names = searched.map((id) => places.find((place) => place.id === id)!.name);
  return el(
    "section.search",
    null,
    el("h2", null, isOver ? "Where it was" : "Likeliest places left"),
    el(
      "div.ranking",
      null,
      isOver ? whereItWas(search) : ranked.map(({ name, chance }) => bar(name, chance, false)),
      !isOver && !chances && el("p.note", null, "No chances have been given."),
    ),
    el(
      "details",
      null,
      el("summary", null, `Searched ${searched.length} of ${count(places.length, "piece")}`),
      el("ol", null, names.map((name) => el("li", null, name))),
    ),
  );
}
