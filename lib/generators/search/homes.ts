import { boundsOf, type Point, type PoseTuple, round } from "../../geometry/mod.ts";
import { type Random, randomStream, shuffled, uniform } from "../../random/mod.ts";
import { type Case, type Item, type Obstacle, replaceCases, roomAt, type Scene } from "../../scene/mod.ts";
import { isKindOf } from "../../task/mod.ts";
import type { Language } from "../../task/search/language.ts";
import { HELD_OUT_LANGUAGE } from "../../task/search/language_held_out.ts";
import { TUNING_LANGUAGE } from "../../task/search/language_tuning.ts";
import { rectangleArea } from "../case_area.ts";
import { freePoint, LEAST_ROUTE_M } from "../cases.ts";
import { pick } from "../homes/measure.ts";
import { furnishedHome } from "../homes/mod.ts";
import { caseFor, SEARCH_ARRIVAL_M } from "./cases.ts";
import type { RequestKind, SearchRequest } from "./requests.ts";
import { ClueWriter } from "./several_clues.ts";

const LANGUAGES = { tuning: TUNING_LANGUAGE, held_out: HELD_OUT_LANGUAGE };
const CASES_PER_HOME = 5;
const KINDS_IN_TURN: readonly RequestKind[] = ["hinted", "named", "hinted", "by_need"];
const MOST_TRIES = 100;
const CREDIT =
  "Items are placed by ProcTHOR's figures (Deitke et al., 2022; Apache-2.0). Needs and clues are model-labelled.";

function gapM(piece: Obstacle, [x, y]: Point): number {
  const [minX, minY, maxX, maxY] = boundsOf(piece);
  return Math.hypot(Math.max(minX - x, x - maxX, 0), Math.max(minY - y, y - maxY, 0));
}

/** The first random pose that is far from every item in a straight line. Routes would make the suite slow to load. */
function drawFarStart(random: Random, home: Scene, items: readonly Item[]): PoseTuple | undefined {
  const holders = home.obstacles.filter(({ id }) => items.some(({ on }) => on === id));
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const point = freePoint(home, rectangleArea(home.bounds), random, home.bounds);
    if (point && roomAt(home, point) && holders.every((one) => gapM(one, point) > LEAST_ROUTE_M + SEARCH_ARRIVAL_M)) {
      return [...point, round(uniform(random, -Math.PI, Math.PI), 2)];
    }
  }
  return undefined;
}

/** A case of each of `kinds`, no two of which accept the same item, unless the home has too few items for that. */
function drawCases(home: Scene, language: Language, kinds: readonly RequestKind[]): Case[] | undefined {
  const random = randomStream(home.id, "search");
  const clueWriter = new ClueWriter(home, language);
  const requestFor = (kind: RequestKind, label: string): SearchRequest | undefined => {
    if (kind === "by_need") {
      const { request, labels } = pick(random, language.needs.filter(({ labels }) => labels.includes(label)));
      return { kind, text: request, items: home.items!.filter((item) => labels.includes(item.label)) };
    }
    const items = home.items!.filter((item) => isKindOf(item.label, label));
    // A clue speaks of "it", so the home must have only one.
    const clues = kind === "named" ? [] : items.length === 1 && clueWriter.draw(random, label, items[0].on);
    return clues ? { kind, text: [`Find the ${label}.`, ...clues].join(" "), items } : undefined;
  };
  const asked = new Set<Item>();
  const drawCase = (kind: RequestKind): Case | undefined => {
    for (const label of shuffled(random, [...new Set(home.items!.map(({ label }) => label))])) {
      const request = requestFor(kind, label);
      if (!request || request.items.some((item) => asked.has(item))) continue;
      const start = drawFarStart(random, home, request.items);
      if (!start) continue;
      request.items.forEach((item) => asked.add(item));
      return { ...caseFor(label, request), start };
    }
    return undefined;
  };
  const cases = kinds.flatMap((kind) => drawCase(kind) ?? []);
  return cases.length === kinds.length ? cases : undefined;
}

/** Homes from `firstSeed` on, which hold only a split's items. Each case has its own start and item, and half are hinted. */
export function* searchHomes(firstSeed: number, split: keyof typeof LANGUAGES): Generator<Scene, never> {
  const language = LANGUAGES[split];
  let turn = 0;
  for (let seed = firstSeed;; seed++) {
    const furnished = furnishedHome(seed);
    const items = furnished.items!.filter(({ label }) => language.items.includes(label));
    const home = { ...furnished, id: `search_${seed}`, credit: CREDIT, tags: [split], items };
    const kinds = Array.from({ length: CASES_PER_HOME }, (_, i) => KINDS_IN_TURN[(turn + i) % KINDS_IN_TURN.length]);
    const cases = drawCases(home, language, kinds);
    if (!cases) continue;
    turn += cases.length;
    yield replaceCases(home, cases);
  }
}
