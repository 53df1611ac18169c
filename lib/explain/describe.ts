import { pickOf } from "../grade/mod.ts";
import { episodePath } from "../recording/mod.ts";
import { answersOf } from "./faults.ts";
import { isSlight } from "./findings/costs.ts";
import {
  type Costs,
  countErrors,
  errorRateOf,
  type ExplainedArm,
  fieldFollowed,
  type Finding,
  type Mistake,
  type Pattern,
  type PatternSummary,
  type Sample,
} from "./findings/mod.ts";
import type { TrialScore } from "./trial.ts";

const MAX_MISTAKES_LISTED = 6;
const MAX_PATTERNS_LISTED = 3;
const MAX_EPISODES_LISTED = 3;

function wrongIn({ samples }: Pattern): Sample[] {
  return samples.filter(({ isWrong }) => isWrong);
}

/** A pattern's wrong answers by the right pick and the model's, the commonest first. */
function kindsOf(pattern: Pattern): Sample[][] {
  const kinds = Map.groupBy(wrongIn(pattern), ({ twinPick, own }) => JSON.stringify([twinPick, pickOf(own)]));
  return [...kinds.values()].sort((a, b) => b.length - a.length).slice(0, MAX_MISTAKES_LISTED);
}

function summaryOf(pattern: Pattern): PatternSummary {
  const { question, when, twinPicks, samples } = pattern;
  return {
    question,
    when,
    twinPicks,
    asked: samples.length,
    errorRate: errorRateOf(countErrors(samples)),
    mistakes: kindsOf(pattern).map((same) => ({
      twin: same[0].twinPick,
      model: pickOf(same[0].own),
      count: same.length,
    })),
  };
}

/** Leaves out a pattern whose decisions are mostly those of the patterns before it. */
function distinct(patterns: readonly Pattern[]): Pattern[] {
  const kept: Pattern[] = [];
  let covered = new Set<string>();
  for (const pattern of patterns) {
    const own = new Set(wrongIn(pattern).map(({ requestHash }) => requestHash));
    if (own.difference(covered).size > own.size / 2) kept.push(pattern);
    covered = covered.union(own);
  }
  return kept;
}

/** All of a finding but its price. Its example is from an episode that failed, if there is one. */
export function describeMistake(
  mistake: Mistake,
  byQuestion: ReadonlyMap<string, readonly Sample[]>,
  scores: readonly TrialScore[],
): Omit<Finding, keyof Costs> {
  const [first, ...others] = distinct(mistake.patterns).slice(0, MAX_PATTERNS_LISTED);
  const [commonest] = kindsOf(first);
  const failed = new Set(scores.filter(({ success }) => !success).map(episodePath));
  const { key, decision } = commonest.find((sample) => failed.has(episodePath(sample.key))) ?? commonest[0];
  return {
    ...summaryOf(first),
    questions: mistake.questions,
    also: others.map(summaryOf),
    follows: fieldFollowed(answersOf(mistake, byQuestion)),
    example: { scene: key.scene, case: key.case, seed: key.seed, decision },
  };
}

/** The episodes with the largest loss against the twin's, which are in the same order. With no loss, the lowest. */
export function worstEpisodes(own: readonly TrialScore[], twin: readonly TrialScore[]): ExplainedArm["worst"] {
  const all = own.map(({ scene, case: id, seed, spl }, i) => ({ scene, case: id, seed, spl, twinSpl: twin[i].spl }));
  const lossOf = ({ spl, twinSpl }: typeof all[number]): number => twinSpl - spl;
  const losing = all.filter((episode) => !isSlight(lossOf(episode))).sort((a, b) => lossOf(b) - lossOf(a));
  const lowest = all.filter(({ spl }) => !isSlight(1 - spl)).sort((a, b) => a.spl - b.spl);
  return (losing.length > 0 ? losing : lowest).slice(0, MAX_EPISODES_LISTED);
}
