import type { Action, Context, Observation, Place } from "../../agent/mod.ts";
import { standStill } from "../../control/mod.ts";
import { quote } from "../../input/mod.ts";
import { PlaceNavigator } from "../../planning/mod.ts";
import { marksOf } from "../../scene/mod.ts";
import { type Heading, headingEvent } from "../../task/heading.ts";
import { heldWhatIsAskedBefore04, holdsWhatIsAsked } from "./recognition.ts";

/** The channels that `searchPolicy` reads. */
export const SEARCH_NEEDS = ["pose", "map", "movers", "request", "places"] as const;

/** What a searcher observes. */
export type SearchView = Observation<typeof SEARCH_NEEDS[number]>;

/** Weighs each of the places that are left, in their order. Only the ratios count. */
export type Knowledge = (view: SearchView, left: readonly Place[]) => readonly number[] | Promise<readonly number[]>;

/**
 * A searcher heads for the piece with the highest chance / (walk + this), so that a piece at hand does not win whatever
 * its chance. It consults its knowledge at the start, and again once no piece that is left has any chance. Under
 * latency the robot stands meanwhile, and the baselines wait as long as the model.
 *
 * @reference Search
 */
const NEAR_M = 1;
const CHANCE_DIGITS = 4;

function toChances(left: readonly Place[], weights: readonly number[]): Record<string, number> {
  if (weights?.length !== left.length) {
    throw new TypeError(
      `Cannot search as each of the ${left.length} places left needs a weight: got ${quote(weights)}`,
    );
  }
  const bad = weights.findIndex((weight) => !Number.isFinite(weight) || weight < 0);
  if (bad >= 0) {
    const rule = `the weight of ${quote(left[bad].id)} must be a finite number from 0 up`;
    throw new RangeError(`Cannot search as ${rule}: got ${weights[bad]}`);
  }
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const chanceAt = (i: number): number => total > 0 ? weights[i] / total : 1 / left.length;
  return Object.fromEntries(left.map(({ id }, i) => [id, Number(chanceAt(i).toPrecision(CHANCE_DIGITS))]));
}

/**
 * The driving and the rule that every search arm shares, so that only their knowledge differs. It heads for the piece
 * with the highest chance / (walk + 1 m), and chooses again whenever it has searched one, even in passing. It consults
 * its knowledge at the start, and again once no piece that is left has any chance.
 */
class Searcher {
  readonly #knowledge: Knowledge;
  readonly #navigator: PlaceNavigator;
  readonly #note: Context["note"];
  readonly #outOfReach = new Set<string>();
  readonly #isBefore04: boolean;
  #chances = new Map<string, number>();
  #searchedCount = -1;
  #next: Place | undefined;
  #found: Place | undefined;
  #isMoving = false;
  /** The latest choice, until the recording has it. */
  #unnoted: Heading | undefined;

  constructor(context: Context<object>, knowledge: Knowledge) {
    this.#knowledge = knowledge;
    this.#note = context.note;
    this.#navigator = new PlaceNavigator(context);
    this.#isBefore04 = marksOf(context.robot).isBefore04 ?? false;
  }

  decide(view: SearchView): Action | Promise<Action> {
    const searchedCount = view.places.reduce((count, { isSearched }) => count + Number(isSearched), 0);
    if (searchedCount !== this.#searchedCount) {
      const { request, places } = view;
      if (this.#isBefore04 && places.some((place) => heldWhatIsAskedBefore04(request, place))) {
        return { kind: "finish" };
      }
      this.#found ??= places.find((place) => holdsWhatIsAsked(request, place));
      this.#searchedCount = searchedCount;
      this.#next = this.#choose(view);
      if (this.#found) this.#unnoted = { id: this.#found.id, hasSeenItem: true };
    }
    if (this.#found) return this.#declareAt(view, this.#found);
    while (this.#next) {
      const drive = this.#navigator.driveTo(view, this.#next);
      if (drive) {
        this.#isMoving = true;
        this.#noteHeading();
        return drive;
      }
      this.#outOfReach.add(this.#next.id);
      this.#next = this.#choose(view);
    }
    if (this.#left(view).length === 0) return { kind: "give_up" };
    if (!this.#isMoving) return this.#consult(view);
    // The last command runs on until an answer comes.
    this.#isMoving = false;
    this.#note("stops_to_ask");
    return standStill();
  }

  #noteHeading(): void {
    if (this.#unnoted) this.#note(headingEvent(this.#unnoted));
    this.#unnoted = undefined;
  }

  /** It may have seen the item in passing, and be out of reach of it again. */
  #declareAt(view: SearchView, place: Place): Action {
    const isAway = this.#navigator.walkM(view, place) > 0;
    const drive = isAway && this.#navigator.driveTo(view, place);
    if (!drive) return { kind: "finish" };
    this.#noteHeading();
    return drive;
  }

  async #consult(view: SearchView): Promise<Action> {
    const left = this.#left(view);
    const chances = toChances(left, await this.#knowledge(view, left));
    this.#chances = new Map(Object.entries(chances));
    this.#next = this.#choose(view);
    this.#noteHeading();
    return { ...standStill(), chances };
  }

  #left({ places }: SearchView): Place[] {
    return places.filter(({ id, isSearched }) => !isSearched && !this.#outOfReach.has(id));
  }

  /** Tries the most promising first, since a straight line rules most pieces out before any route is found. */
  #choose(view: SearchView): Place | undefined {
    const candidates = this.#left(view).map((place) => {
      const chance = this.#chances.get(place.id) ?? 0;
      return { place, chance, mostWorth: chance / (this.#navigator.leastWalkM(view, place) + NEAR_M) };
    });
    let best: Place | undefined;
    let bestWorth = 0;
    this.#unnoted = undefined;
    for (const { place, chance, mostWorth } of candidates.sort((a, b) => b.mostWorth - a.mostWorth)) {
      if (mostWorth <= bestWorth) break;
      const walkM = this.#navigator.walkM(view, place, chance / bestWorth - NEAR_M);
      if (walkM === Infinity && !best) this.#outOfReach.add(place.id);
      if (chance / (walkM + NEAR_M) <= bestWorth) continue;
      best = place;
      this.#unnoted = { id: place.id, walkM };
      bestWorth = chance / (walkM + NEAR_M);
    }
    return best;
  }
}

/**
 * Drives a search as every bundled searcher does, by your own knowledge of where things lie.
 *
 * ```ts
 * export default defineAgent({
 *   needs: SEARCH_NEEDS,
 *   start: (context) => searchPolicy(context, (_view, left) => left.map(({ room }) => room === "kitchen" ? 5 : 1)),
 * });
 * ```
 */
export function searchPolicy(
  context: Context<object>,
  knowledge: Knowledge,
): (view: SearchView) => Action | Promise<Action> {
  const searcher = new Searcher(context, knowledge);
  return (view) => searcher.decide(view);
}
