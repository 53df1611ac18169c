import { join } from "node:path";
import { z } from "zod";
import type { Result } from "../../grade/metrics/episode_metrics.ts";
import { readJson, sha256 } from "../../input/mod.ts";
import { canDifferFromTwin, type RunFolder } from "../../recording/mod.ts";

export const EXPLANATION_FILE = "explain.json";

const estimate = z.object({ mean: z.number(), low: z.number().nullable(), high: z.number().nullable() });
const costs = {
  /** The flawless twin's success less that of the twin that was made to err, as `{mean, low, high}`. */
  successCost: estimate,
  /** The same in SPL. In both, a loss is positive. */
  splCost: estimate,
};

/**
 * A pattern is a situation in which the model gets one question wrong.
 * @reference explain.json
 */
const pattern = z.object({
  /** The question's id. */
  question: z.string(),
  /**
   * Up to two of `{field, relation, value}`, and none where the mistake is made in any state. The relation is `is`, `is
   * not`, `is below` or `is at least`. A null value means an absent field.
   */
  when: z.array(z.object({
    field: z.string(),
    relation: z.enum(["is", "is not", "is below", "is at least"]),
    value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
  })).readonly(),
  /** The right answers that get mistaken, where it is only some of them. */
  twinPicks: z.array(z.string()).readonly().optional(),
  /** The different requests in that situation. */
  asked: z.int(),
  /** The share of them that were answered wrongly. */
  errorRate: z.number(),
  /** Each as `{twin, model, count}`, the commonest first. */
  mistakes: z.array(z.object({ twin: z.string(), model: z.string(), count: z.int() })),
});

/**
 * A finding has the fields of its commonest pattern, and these:
 * @reference explain.json
 */
const finding = pattern.extend({
  /** All the questions that the mistake spoils, `question` first. Older files have none. */
  questions: z.array(z.string()).readonly().optional(),
  /** Up to two other patterns that were priced with it. */
  also: z.array(pattern).default([]),
  /** The `{field, share}` that the model goes by: a field that alone predicts that share of its wrong answers. */
  follows: z.object({ field: z.string(), share: z.number() }).optional(),
  ...costs,
  /** One such mistake, as `{scene, case, seed, decision}`. */
  example: z.object({ scene: z.string(), case: z.string(), seed: z.int(), decision: z.int() }),
}).transform((read) => ({ ...read, questions: read.questions ?? [read.question] }));

/** What the twin loses when one question always gets its commonest answer. */
const worth = z.object({ question: z.string(), constant: z.string(), ...costs });

const curvePoint = z.object({ errorRate: z.number(), success: estimate, spl: estimate });

/**
 * Each of `arms` has these fields. A cost has a `successCost` and a `splCost`, as a finding does.
 * @reference explain.json
 */
const explainedArm = z.object({
  /** The arm's name. */
  name: z.string(),
  /** The episodes that were read and driven again. */
  episodes: z.int(),
  /** The ids of the questions that it answered. */
  questions: z.array(z.string()),
  /** Whether it searched, where the twin's answers are only guesses. */
  isSearch: z.boolean().default(false),
  /** Whether it is a variant with the original's twin, which cannot see the change, and so may not be right. */
  inheritsTwin: z.boolean().default(false),
  /** The arm's own `errorRate`, `success` and `spl`. */
  model: curvePoint,
  /** The twin's scores less the arm's, as a cost. */
  gap: z.object(costs),
  /** The costliest in SPL first. */
  findings: z.array(finding),
  /**
   * The episodes in which it lost most SPL against the twin, or else scored lowest, as `{scene, case, seed, spl,
   * twinSpl}`. Older files have none.
   */
  worst: z.array(z.object({ scene: z.string(), case: z.string(), seed: z.int(), spl: z.number(), twinSpl: z.number() }))
    .optional(),
  /** For each `question`, the cost of holding it at the answer `constant`. The most valuable comes first. */
  worth: z.array(worth).default([]),
  /** The cost of right picks that came with less probability than the twin's; null if there were none. */
  doubt: z.object(costs).nullable(),
  /**
   * The cost of all the findings at once, with its `successShare` and `splShare` of the gap. A share is null where
   * there is no gap.
   */
  together: z.object({ ...costs, successShare: z.number().nullable(), splShare: z.number().nullable() }).nullable(),
  /** The twin's `success` and `spl` at each `errorRate` of random mistakes, from 0 upward. */
  curve: z.array(curvePoint).min(1),
});

/**
 * The file as a whole:
 * @reference explain.json
 */
const explanationSchema = z.object({
  /** `naveval-explanation/1`. */
  format: z.literal("naveval-explanation/1"),
  /** Ties it to the results. The report leaves the findings out once a resume has changed those. */
  resultsHash: z.string(),
  /** The arms that were explained. */
  arms: z.array(explainedArm),
  /** Each arm that could not be, as `{name, reason}`. */
  skipped: z.array(z.object({ name: z.string(), reason: z.string() })),
});

export type Costs = ExplainedArm["gap"];
export type Worth = z.infer<typeof worth>;
export type PatternSummary = z.infer<typeof pattern>;
export type Finding = z.infer<typeof finding>;
export type CurvePoint = z.infer<typeof curvePoint>;
export type ExplainedArm = z.infer<typeof explainedArm>;
/** The contents of `explain.json`. */
export type Explanation = z.infer<typeof explanationSchema>;

export function resultsHash(run: RunFolder, results: readonly Result[]): string {
  const own = results.filter(({ arm }) => canDifferFromTwin(run.arm(arm)));
  return sha256(JSON.stringify(own.map(({ episode, outcome, decisions }) => [episode, outcome, decisions]))).slice(
    0,
    16,
  );
}

/** Undefined if the run has none for its present results. `explain` writes a damaged one again. */
export function readExplanation(run: RunFolder, results: readonly Result[]): Explanation | undefined {
  try {
    const explanation = explanationSchema.parse(readJson(join(run.path, EXPLANATION_FILE)));
    return explanation.resultsHash === resultsHash(run, results) ? explanation : undefined;
  } catch {
    return undefined;
  }
}
