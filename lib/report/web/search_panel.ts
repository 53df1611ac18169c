import type { VNode } from "preact";
import type { Heading } from "../../task/heading.ts";
import { count, decimal } from "../tables/format.ts";
import { bar } from "./decision.ts";
import { el } from "./dom.ts";
import type { CasePlan, FloorPlan, SearchPlan, SearchProgress } from "./plan_types.ts";
import { placeHeadedFor, type RankedPlace, rankedPlaces } from "./search_marks.ts";
import { shareText } from "./share_text.ts";

const MAX_RANKED = 5;

export const SEARCH_KEY =
  "Purple: each piece's share of the chance that is left. Outlined: where it is heading. Hollow: searched. ";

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

/** The shared searcher takes the piece with the highest chance / (walk + 1 m), which need not be the likeliest. */
function headingReason({ id, walkM, hasSeenItem }: Heading, ranked: readonly RankedPlace[]): string {
  if (hasSeenItem) return "It saw the item there in passing.";
  const own = ranked.find((place) => place.id === id);
  if (walkM === undefined || !own) return "The model asked to search it.";
  const figures = `${shareText(own.chance)} for a walk of ${decimal(walkM, 1)} m`;
  const rival = ranked[0].chance > own.chance ? ` Likelier, but further or out of reach: ${ranked[0].name}.` : "";
  return `It had the best chance for its distance: ${figures}.${rival}`;
}

function headingLine(floor: FloorPlan, progress: SearchProgress): VNode {
  const place = placeHeadedFor(floor, progress);
  const reason = place && headingReason(progress.heading!, rankedPlaces(floor, progress));
  return el("p.heading", null, place && [el("b", null, `Heading for the ${place.name}. `), reason]);
}

function ranking(floor: FloorPlan, progress: SearchProgress): VNode[] {
  const nextId = placeHeadedFor(floor, progress)?.id;
  const ranked = rankedPlaces(floor, progress);
  const lack = progress.chances ? "No piece that is left was given any chance." : "No chances have been given.";
  if (ranked.length === 0) return [el("p.note", null, lack)];
  return ranked.slice(0, MAX_RANKED).map(({ id, name, chance }) => bar(name, chance, id === nextId));
}

/** Where the robot is heading, the likeliest pieces that are left, what has been searched, and at the end where the item was. */
export function searchPanel(floor: FloorPlan, search: SearchPlan, progress: SearchProgress): VNode {
  const { places = [] } = floor;
  const { searched, isOver } = progress;
  const names = searched.map((id) => places.find((place) => place.id === id)!.name);
  return el(
    "section.search",
    null,
    el("h2", null, isOver ? "Where it was" : "Likeliest places left"),
    el("div.ranking", null, isOver ? whereItWas(search) : ranking(floor, progress)),
    !isOver && progress.heading !== undefined && headingLine(floor, progress),
    el(
      "details",
      null,
      el("summary", null, `Searched ${searched.length} of ${count(places.length, "piece")}`),
      el("ol", null, names.map((name) => el("li", null, name))),
    ),
  );
}
