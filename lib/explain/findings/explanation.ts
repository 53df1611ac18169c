import { join } from "node:path";
import { z } from "zod";
import type { Result } from "../../grade/metrics/episode_metrics.ts";
import { readJson, sha256 } from "../../input/mod.ts";
import { canDifferFromTwin, type RunFolder } from "../../recording/mod.ts";

export const EXPLANATION_FILE = "explain.json";

const estimate = z.object({ mean: z.number(), low: z.number().nullable(), high: z.number().nullable() });
/** The twin's score less that of the twin that was made to err, so that a loss is positive. */
const costs = { successCost: estimate, splCost: estimate };

const pattern = z.object({
  question: z.string(),
  /** Empty where the mistake is made in any state. */
  when: z.array(z.object({
    field: z.string(),
    relation: z.enum(["is", "is not", "is below", "is at least"]),
    value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
  })).readonly(),
  /** The right answers that get mistaken, where it is only some of them. */
  twinPicks: z.array(z.string()).readonly().optional(),
  /** The different requests in that situation, and the share of them that were answered wrongly. */
  asked: z.int(),
  errorRate: z.number(),
  /** The commonest first. */
  mistakes: z.array(z.object({ twin: z.string(), model: z.string(), count: z.int() })),
});

/** Its own fields are those of its commonest pattern. */
const finding = pattern.extend({
  /** All the questions that the mistake spoils, `question` first. Older files have none. */
  questions: z.array(z.string()).readonly().optional(),
  /** The other patterns that were priced with it. */
  also: z.array(pattern).default([]),
  /** A field that alone predicts this share of its wrong answers. */
  follows: z.object({ field: z.string(), share: z.number() }).optional(),
  ...costs,
  example: z.object({ scene: z.string(), case: z.string(), seed: z.int(), decision: z.int() }),
}).transform((read) => ({ ...read, questions: read.questions ?? [read.question] }));

/** What the twin loses when one question always gets its commonest answer. */
const worth = z.object({ question: z.string(), constant: z.string(), ...costs });

const curvePoint = z.object({ errorRate: z.number(), success: estimate, spl: estimate });

const explainedArm = z.object({
  name: z.string(),
  /** The episodes that were read and driven again. */
  episodes: z.int(),
  questions: z.array(z.string()),
  /** In a search, the twin's answers are only guesses. */
  isSearch: z.boolean().default(false),
  /** Such a twin cannot see a variant's change, so its answers may not be the right ones. */
  inheritsTwin: z.boolean().default(false),
  /** The arm's own share of wrong answers, and its scores. */
  model: curvePoint,
  /** The twin's scores less the arm's. */
  gap: z.object(costs),
  /** The costliest first. */
  findings: z.array(finding),
  /** The most valuable question first. */
  worth: z.array(worth).default([]),
  /** The cost of right picks that came with less probability than the twin's; null if there were none. */
  doubt: z.object(costs).nullable(),
  /** The cost of all the findings at once, and its share of the gap. A share is null where there is no gap. */
  together: z.object({ ...costs, successShare: z.number().nullable(), splShare: z.number().nullable() }).nullable(),
  /** The twin's scores when it errs at random, from a rate of 0 upward. */
  curve: z.array(curvePoint).min(1),
});

const explanationSchema = z.object({
  format: z.literal("naveval-explanation/1"),
  /** Ties it to the results that it explains, so that a resumed run does not show a stale one. */
  resultsHash: z.string(),
  arms: z.array(explainedArm),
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
