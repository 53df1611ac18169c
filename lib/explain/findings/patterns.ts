import { standsOut } from "./evidence.ts";
import { countErrors, errorRateOf, isIn, type Sample, type Situation } from "./situation.ts";
import { costOf, SituationSearch, TWIN_PICKS_COST } from "./situation_search.ts";

/** A way in which a model gets one question wrong. */
export interface Pattern extends Situation {
  readonly question: string;
  /** The answers that were given in that situation, over the whole run. */
  readonly samples: readonly Sample[];
}

const MAX_PER_QUESTION = 3;
/**
 * The best of many situations stands out by chance alone, so it must have the evidence that its parts cost, and this
 * much more. docs/explain.md has the rate of false findings that was measured with it.
 */
const EVIDENCE_MARGIN = 2;
/** A question that is wrong this often is a pattern whatever the others do. */
const NEARLY_ALWAYS = 0.8;
const LEAST_MISTAKES = 6;

/** The situation as far as it holds up across episodes. A field that does not is dropped. */
function confirm(situation: Situation, samples: readonly Sample[], margin: number): Situation | undefined {
  const own = samples.filter((sample) => isIn(situation, sample));
  const others = samples.filter((sample) => !isIn(situation, sample));
  for (const condition of situation.when.toReversed()) {
    const wider = { ...situation, when: situation.when.filter((other) => other !== condition) };
    const added = others.filter((sample) => isIn(wider, sample));
    if (!standsOut(own, added, costOf([condition]))) return confirm(wider, samples, margin);
  }
  const searchCost = costOf(situation.when) + (situation.twinPicks ? TWIN_PICKS_COST : 0);
  return standsOut(own, others, searchCost + margin) ? situation : undefined;
}

/** Takes situations one after another, each from the answers that the earlier ones leave. */
function situationsOf(
  question: string,
  samples: readonly Sample[],
  margin: number,
): { found: Pattern[]; rest: Pattern } {
  const found: Pattern[] = [];
  let left = samples;
  while (found.length < MAX_PER_QUESTION) {
    const guess = new SituationSearch(left).best();
    const situation = guess && confirm(guess, left, margin);
    if (!situation) break;
    found.push({ question, ...situation, samples: left.filter((sample) => isIn(situation, sample)) });
    left = left.filter((sample) => !isIn(situation, sample));
  }
  return { found, rest: { question, when: [], samples: left } };
}

/** Whether a question's scattered mistakes are far commoner than those of a typical other question. */
function isWeakQuestion({ samples }: Pattern, others: readonly Pattern[]): boolean {
  const own = countErrors(samples);
  if (errorRateOf(own) >= NEARLY_ALWAYS && own.wrong >= LEAST_MISTAKES) return true;
  const rateOf = (pattern: Pattern): number => errorRateOf(countErrors(pattern.samples));
  const typical = others.toSorted((a, b) => rateOf(a) - rateOf(b))[others.length >> 1];
  return typical !== undefined && errorRateOf(own) >= 2 * rateOf(typical) &&
    standsOut(samples, typical.samples);
}

/**
 * A pattern is the condition on one or two fields, and perhaps on the twin's answer, that best sets a question's wrong
 * answers apart. Its evidence must reach {@link EVIDENCE_MARGIN}, plus 5 to 7 for each part, plus the logarithm of the
 * number of questions. The search is repeated on the remaining answers, up to {@link MAX_PER_QUESTION} times a
 * question. A question that is wrong in any state is a pattern too, if its error rate is {@link NEARLY_ALWAYS}, or
 * twice a typical other question's. Mistakes at random give none.
 * @reference explain
 */
export function findPatterns(byQuestion: ReadonlyMap<string, readonly Sample[]>): Pattern[] {
  // Each question is one more chance of a false finding.
  const margin = EVIDENCE_MARGIN + Math.log(byQuestion.size);
  const searches = [...byQuestion].map(([question, samples]) => situationsOf(question, samples, margin));
  const rests = searches.map(({ rest }) => rest);
  return searches.flatMap(({ found, rest }) =>
    isWeakQuestion(rest, rests.filter((other) => other !== rest)) ? [...found, rest] : found
  );
}
