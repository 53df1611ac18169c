import { episodePath } from "../../recording/mod.ts";
import {
  countErrors,
  type ErrorCount,
  errorRateOf,
  evidenceFor,
  isIn,
  type Sample,
  type Situation,
} from "./situation.ts";
import { SituationSearch } from "./situation_search.ts";

/** A way in which a model gets one question wrong. */
export interface Pattern extends Situation {
  readonly question: string;
  /** The answers that were given in that situation, over the whole run. */
  readonly samples: readonly Sample[];
}

const MAX_PER_QUESTION = 3;
/** Chance gives this much evidence about once in 4,000 times. */
const LEAST_EVIDENCE = 6;
/** Each part of a situation must earn its place with this much. */
const LEAST_EVIDENCE_FOR_PART = 3;
/** A situation must have this many times the error rate of the rest, or a large run would report trifles. */
const LEAST_RATE_RATIO = 1.5;
/** A question that is wrong this often is a pattern whatever the others do. */
const NEARLY_ALWAYS = 0.8;
/** With fewer cases, the samples are split by episode. */
const LEAST_CASES_TO_SPLIT = 4;

function caseOf({ key }: Sample): string {
  return `${key.scene}/${key.case}`;
}

/** Every other case goes to each half, so that no route is in both. A run of very few cases is split by episode. */
function halves(samples: readonly Sample[]): [Sample[], Sample[]] {
  const byCase = Map.groupBy(samples, caseOf);
  const groups = [
    ...(byCase.size >= LEAST_CASES_TO_SPLIT ? byCase : Map.groupBy(samples, ({ key }) => episodePath(key))).values(),
  ];
  // Dealt by their mistakes, so that each half has some of a rare one.
  groups.sort((a, b) => countErrors(b).wrong - countErrors(a).wrong);
  return [groups.filter((_, i) => i % 2 === 0).flat(), groups.filter((_, i) => i % 2 === 1).flat()];
}

function standsOut(part: ErrorCount, whole: ErrorCount, leastEvidence: number): boolean {
  const rest = { asked: whole.asked - part.asked, wrong: whole.wrong - part.wrong };
  return evidenceFor(part, whole) >= leastEvidence && errorRateOf(part) >= LEAST_RATE_RATIO * errorRateOf(rest);
}

/** The situation as far as it holds up on answers that were not used to find it. A field that does not is dropped. */
function confirm(situation: Situation, heldOut: readonly Sample[]): Situation | undefined {
  const within = (one: Situation): ErrorCount => countErrors(heldOut.filter((sample) => isIn(one, sample)));
  const own = within(situation);
  for (const condition of situation.when.toReversed()) {
    const wider = { ...situation, when: situation.when.filter((other) => other !== condition) };
    if (!standsOut(own, within(wider), LEAST_EVIDENCE_FOR_PART)) return confirm(wider, heldOut);
  }
  return standsOut(own, countErrors(heldOut), LEAST_EVIDENCE) ? situation : undefined;
}

/** Takes situations one after another, each from the answers that the earlier ones leave. */
function situationsOf(question: string, samples: readonly Sample[]): { found: Pattern[]; rest: Pattern } {
  const found: Pattern[] = [];
  let [searched, heldOut] = halves(samples);
  while (found.length < MAX_PER_QUESTION) {
    const guess = new SituationSearch(searched).best();
    const situation = guess && confirm(guess, heldOut);
    if (!situation) break;
    found.push({
      question,
      ...situation,
      samples: [...searched, ...heldOut].filter((sample) => isIn(situation, sample)),
    });
    [searched, heldOut] = [searched, heldOut].map((half) => half.filter((sample) => !isIn(situation, sample)));
  }
  return { found, rest: { question, when: [], samples: [...searched, ...heldOut] } };
}

/** Whether a question's scattered mistakes are far commoner than those of a typical other question. */
function isWeakQuestion({ samples }: Pattern, others: readonly Pattern[]): boolean {
  const own = countErrors(samples);
  if (errorRateOf(own) >= NEARLY_ALWAYS && own.wrong >= LEAST_EVIDENCE) return true;
  const typical =
    others.map((other) => countErrors(other.samples)).sort((a, b) =>
      errorRateOf(a) - errorRateOf(b)
    )[others.length >> 1];
  return typical !== undefined && errorRateOf(own) >= 2 * errorRateOf(typical) &&
    standsOut(own, { asked: own.asked + typical.asked, wrong: own.wrong + typical.wrong }, LEAST_EVIDENCE);
}

/** The patterns in a model's mistakes, from its answers to each question. Mistakes at random give none. */
export function findPatterns(byQuestion: ReadonlyMap<string, readonly Sample[]>): Pattern[] {
  const searches = [...byQuestion].map(([question, samples]) => situationsOf(question, samples));
  const rests = searches.map(({ rest }) => rest);
  return searches.flatMap(({ found, rest }) =>
    isWeakQuestion(rest, rests.filter((other) => other !== rest)) ? [...found, rest] : found
  );
}
