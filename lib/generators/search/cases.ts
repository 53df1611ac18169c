import { randomStream, shuffled } from "../../random/mod.ts";
import { type Case, replaceCases, type Scene, type SearchGoal, slug, uniqueNames } from "../../scene/mod.ts";
import { type CaseArea, rectangleArea } from "../case_area.ts";
import { drawStart } from "../starts.ts";
import { REQUEST_KINDS, type RequestKind, RequestWriter, type SearchRequest } from "./requests.ts";

/** A scene with more search cases, and what could not be made. */
export interface AddedSearches {
  readonly scene: Scene;
  /** How many starts were found. Each has up to three cases. */
  readonly starts: number;
  /** The item labels that lack a kind of request at some start. */
  readonly leftOut: ReadonlyMap<RequestKind, ReadonlySet<string>>;
  /** The item labels that are never asked for, as an obstacle has the same label. */
  readonly labelsOnMap: readonly string[];
}

/** How near a piece the robot must come to see what it holds. */
export const SEARCH_ARRIVAL_M = 0.75;

export function caseFor(label: string, { kind, text, items }: SearchRequest): Case {
  return {
    id: `${slug(label, "item")}_${kind}`,
    start: [0, 0, 0],
    request: text,
    goal: { items: items.map(({ id }) => id) } as Pick<SearchGoal, "items"> as SearchGoal,
    arrivalM: SEARCH_ARRIVAL_M,
    arrival: "entered",
    contact: "slide",
    tags: [kind],
  };
}

/**
 * Adds up to `count` starts, each with one item that is asked for by name, by need and with a clue, with an `arrivalM`
 * of {@link SEARCH_ARRIVAL_M}. It takes every label before it repeats one. `area` holds the starts, while the items may
 * be anywhere. The cases get no time limit or difficulty, which would depend on where the item is. An item is not asked
 * for if it has no start, or if an obstacle has its label.
 *
 * @reference Generated cases
 */
export function withSearchCases(scene: Scene, count: number, seed: number, area?: CaseArea): AddedSearches {
  const key = [seed, scene.id, scene.cases.length, "search"];
  const writer = new RequestWriter(scene);
  const queue = shuffled(randomStream(...key), writer.labels);
  const unique = uniqueNames(scene.cases.map(({ id }) => id));
  const cases = [...scene.cases];
  const leftOut = new Map<RequestKind, Set<string>>();
  let starts = 0;
  for (let turn = 0; turn < queue.length && starts < count; turn++) {
    const label = queue[turn];
    // With streams of its own, no turn depends on where the items of the earlier ones lie.
    const requests = writer.draw(randomStream(...key, turn, "requests"), label);
    const drafts = requests.map((request) => caseFor(label, request));
    const start = drawStart(randomStream(...key, turn, "start"), scene, area ?? rectangleArea(scene.bounds), drafts);
    if (!start) continue;
    cases.push(...drafts.map((draft) => ({ ...draft, id: unique(draft.id), start })));
    starts++;
    queue.push(label);
    for (const kind of REQUEST_KINDS) {
      if (!requests.some((request) => request.kind === kind)) leftOut.getOrInsert(kind, new Set()).add(label);
    }
  }
  return { scene: replaceCases(scene, cases), starts, leftOut, labelsOnMap: writer.labelsOnMap };
}
