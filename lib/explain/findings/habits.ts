import { sum } from "../../grade/statistics/descriptive.ts";
import type { JointAnswer } from "./mistakes.ts";
import { conditionsOn, type Counts, less } from "./situation_search.ts";
import { type Condition, type FieldValue, holds } from "./state_fields.ts";

/** How often the model erred in some states, and some of those mistakes to draw from. */
interface Leaf {
  readonly errorRate: number;
  readonly mistakes: readonly JointAnswer["wrong"][];
}

type Tree = Leaf | { readonly condition: Condition; readonly met: Tree; readonly unmet: Tree };

/**
 * What a model answers, as a decision tree over the state's fields for each set of right picks. A model errs alike in
 * like states, and a twin that erred as often but afresh at each decision would waver where the model does not.
 */
export type Habits = ReadonlyMap<string, Tree>;

const MAX_DEPTH = 6;
/** What a split must gain in log-likelihood, beyond one for each outcome, so that random mistakes stay random. */
const SPLIT_COST = 7;
/** Enough to keep the mix of a leaf's mistakes, and few enough to send to every thread. */
const MAX_MISTAKES = 40;

function logLikelihood(counts: Counts): number {
  const total = sum([...counts]);
  return counts.reduce((all, count) => count === 0 ? all : all + count * Math.log(count / total), 0);
}

function bestSplit(answers: readonly JointAnswer[]): Condition | undefined {
  const outcomes = [...new Set(answers.map(({ outcome }) => outcome))];
  if (outcomes.length < 2) return undefined;
  const all = new Int32Array(outcomes.length);
  const byField = new Map<string, Map<FieldValue, Counts>>();
  for (const { fields, outcome } of answers) {
    const at = outcomes.indexOf(outcome);
    all[at]++;
    for (const [field, value] of fields) {
      const byValue = byField.getOrInsertComputed(field, () => new Map());
      byValue.getOrInsertComputed(value, () => new Int32Array(all.length))[at]++;
    }
  }
  let best: Condition | undefined;
  let bestFit = logLikelihood(all) + SPLIT_COST + outcomes.length;
  for (const [field, byValue] of byField) {
    for (const [condition, counts] of conditionsOn(field, byValue, all)) {
      const fit = logLikelihood(counts) + logLikelihood(less(all, counts));
      if (fit <= bestFit) continue;
      best = condition;
      bestFit = fit;
    }
  }
  return best;
}

function grow(answers: readonly JointAnswer[], depth: number): Tree {
  const condition = depth < MAX_DEPTH ? bestSplit(answers) : undefined;
  if (condition) {
    const met = answers.filter(({ fields }) => holds(condition, fields));
    const unmet = answers.filter(({ fields }) => !holds(condition, fields));
    return { condition, met: grow(met, depth + 1), unmet: grow(unmet, depth + 1) };
  }
  const mistakes = answers.map(({ wrong }) => wrong).filter(({ length }) => length > 0);
  const stride = Math.ceil(mistakes.length / MAX_MISTAKES);
  return { errorRate: mistakes.length / answers.length, mistakes: mistakes.filter((_, i) => i % stride === 0) };
}

export function learnHabits(answers: readonly JointAnswer[]): Habits {
  const byPicks = Map.groupBy(answers, ({ twinPicks }) => JSON.stringify(twinPicks));
  return new Map([...byPicks].map(([picks, own]) => [picks, grow(own, 0)]));
}

/** How the model did in states like this one. Where it never met these right picks, it is taken to make no mistake. */
export function habitsIn(habits: Habits, twinPicks: readonly string[], fields: JointAnswer["fields"]): Leaf {
  let tree = habits.get(JSON.stringify(twinPicks)) ?? { errorRate: 0, mistakes: [] };
  while ("condition" in tree) tree = holds(tree.condition, fields) ? tree.met : tree.unmet;
  return tree;
}
