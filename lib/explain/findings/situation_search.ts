import { round } from "../../geometry/mod.ts";
import { sum } from "../../grade/statistics/descriptive.ts";
import {
  countErrors,
  type ErrorCount,
  errorRateOf,
  evidenceFor,
  isIn,
  type Sample,
  type Situation,
} from "./situation.ts";
import type { Condition, FieldValue } from "./state_fields.ts";

interface Candidate extends Situation {
  readonly score: number;
}

/** A tally of some answers. The search keeps, for each of the twin's picks, the answers and then the wrong ones. */
export type Counts = Int32Array;

/** What each part of a situation costs, in log-likelihood, so that the plainest of several that fit is chosen. */
const RELATION_COSTS = { "is": 5, "is not": 6.5, "is below": 7, "is at least": 7 };
const ABSENT_COST = 0.5;
export const TWIN_PICKS_COST = 5;
const COST_PER_LETTER = 0.001;
/** How many one-field conditions are tried with a second field. */
const BEAM_WIDTH = 6;
/** Trying more thresholds for a number places the cut more finely, but slows the search. */
const MAX_THRESHOLDS = 200;

export function costOf(when: readonly Condition[]): number {
  return sum(
    when.map(({ field, relation, value }) =>
      RELATION_COSTS[relation] + (value === null ? ABSENT_COST : 0) + COST_PER_LETTER * field.length
    ),
  );
}

export function less(whole: Counts, part: Counts): Counts {
  return whole.map((count, i) => count - part[i]);
}

/** The roundest number that lies above one value and not above the next. */
function thresholdBetween(below: number, above: number): number {
  const candidates = [0, 1, 2, 3].map((decimals) =>
    round(Math.floor(above * 10 ** decimals + 1e-9) / 10 ** decimals, decimals)
  );
  return candidates.find((value) => value > below && value <= above) ?? above;
}

/** Finds the situation, of up to two fields, that best sets a question's wrong answers apart from its right ones. */
export class SituationSearch {
  readonly #samples: readonly Sample[];
  readonly #picks: readonly string[];
  readonly #whole: ErrorCount;

  constructor(samples: readonly Sample[]) {
    this.#samples = samples;
    this.#picks = [...new Set(samples.map(({ twinPick }) => twinPick))];
    this.#whole = countErrors(samples);
  }

  best(): Situation | undefined {
    if (this.#whole.wrong === 0) return undefined;
    const singles = this.#extend([]);
    const pairs = singles.slice(0, BEAM_WIDTH).flatMap(({ when }) => this.#extend(when));
    const [best] = [this.#score([], this.#count(this.#samples)), ...singles, ...pairs].sort((a, b) =>
      b.score - a.score
    );
    return best.score > 0 ? { when: best.when, twinPicks: best.twinPicks } : undefined;
  }

  #count(samples: readonly Sample[]): Counts {
    const counts = new Int32Array(2 * this.#picks.length);
    for (const { twinPick, isWrong } of samples) {
      const at = 2 * this.#picks.indexOf(twinPick);
      counts[at]++;
      counts[at + 1] += Number(isWrong);
    }
    return counts;
  }

  /** For each field, the best condition to add to those given; the best first. */
  #extend(given: readonly Condition[]): Candidate[] {
    const samples = this.#samples.filter((sample) => isIn({ when: given }, sample));
    const all = this.#count(samples);
    const byField = new Map<string, Map<FieldValue, Counts>>();
    for (const { fields, twinPick, isWrong } of samples) {
      const at = 2 * this.#picks.indexOf(twinPick);
      for (const [field, value] of fields) {
        const counts = byField.getOrInsertComputed(field, () => new Map()).getOrInsertComputed(
          value,
          () => new Int32Array(all.length),
        );
        counts[at]++;
        counts[at + 1] += Number(isWrong);
      }
    }
    return [...byField].map(([field, byValue]) =>
      conditionsOn(field, byValue, all).map(([condition, counts]) => this.#score([...given, condition], counts))
        .reduce((best, next) => next.score > best.score ? next : best)
    ).sort((a, b) => b.score - a.score);
  }

  /** Scores some conditions, kept to the twin's picks that go wrong most where that fits better. */
  #score(when: readonly Condition[], counts: Counts): Candidate {
    const byPick = this.#picks.map((pick, i) => ({ pick, asked: counts[2 * i], wrong: counts[2 * i + 1] }))
      .filter(({ asked }) => asked > 0).sort((a, b) => errorRateOf(b) - errorRateOf(a));
    const part = { asked: 0, wrong: 0 };
    let best = { score: -Infinity, kept: 0 };
    byPick.forEach(({ asked, wrong }, i) => {
      const left = byPick.length - i - 1;
      part.asked += asked;
      part.wrong += wrong;
      const score = evidenceFor(part, this.#whole) - (left === 0 ? 0 : TWIN_PICKS_COST + Math.min(i + 1, left));
      if (score > best.score) best = { score, kept: i + 1 };
    });
    const twinPicks = best.kept < byPick.length ? byPick.slice(0, best.kept).map(({ pick }) => pick) : undefined;
    return { when, twinPicks, score: best.score - costOf(when) };
  }
}

/** Every condition worth trying on one field, with the answers that meet it. */
export function* conditionsOn(
  field: string,
  byValue: ReadonlyMap<FieldValue, Counts>,
  all: Counts,
): Generator<[Condition, Counts]> {
  const absent = byValue.values().reduce(less, all);
  const numbers = [...byValue.keys()].filter((value) => typeof value === "number").sort((a, b) => a - b);
  const words = [...byValue].filter(([value]) => typeof value !== "number" || numbers.length <= 2);
  for (const [value, counts] of [...words, [null, absent] as const]) {
    yield [{ field, relation: "is", value }, counts];
    yield [{ field, relation: "is not", value }, less(all, counts)];
  }
  const numeric = less(all, numbers.map((value) => byValue.get(value)!).reduce(less, all));
  const stride = Math.ceil(numbers.length / MAX_THRESHOLDS);
  let above = numeric;
  for (let i = 1; i < numbers.length; i++) {
    above = less(above, byValue.get(numbers[i - 1])!);
    if (i % stride !== 0) continue;
    const value = thresholdBetween(numbers[i - 1], numbers[i]);
    yield [{ field, relation: "is below", value }, less(numeric, above)];
    yield [{ field, relation: "is at least", value }, above];
  }
}
