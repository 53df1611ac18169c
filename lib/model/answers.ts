import { z } from "zod";
import { explain } from "../input/mod.ts";
import type { Answers, ChoiceAnswer, NoulAnswer, Questions } from "./types.ts";

/** Servers round each probability to 0.01, with float noise on top. */
const ROUNDING_PER_OPTION = 0.005;
const SUM_TOLERANCE = 0.05;
const probability = z.number().min(-1e-6).max(1 + 1e-6);

const choice = z.object({
  type: z.literal("choice").optional(),
  choice: z.string(),
  probabilities: z.record(z.string(), probability),
});
const noul = z.object({ type: z.literal("noul").optional(), noul: probability });
const score = z.object({ type: z.literal("score").optional(), score: z.number().min(0) });

const clamped = (value: number): number => Math.min(1, Math.max(0, value));

/** A reply that does not answer what was asked. */
export class MalformedReply extends Error {}

/** Checks part of a reply. `what` names that part in the message. */
export function parseReply<T>(schema: z.ZodType<T>, data: unknown, what: string): T {
  const result = schema.safeParse(data);
  if (!result.success) throw new MalformedReply(`in ${what}, ${explain(result.error, data)}`);
  return result.data;
}

/** A choice from weights for the offered keys. */
export function choiceAnswer(key: string, weights: Readonly<Record<string, number>>): ChoiceAnswer {
  const values = Object.values(weights);
  const total = values.reduce((sum, weight) => sum + weight, 0);
  const top = Math.max(...values) / total;
  const even = 1 / values.length;
  const probabilities = { ...weights };
  for (const option in probabilities) probabilities[option] /= total;
  const confidence = even === 1 ? 1 : Math.max(0, (top - even) / (1 - even));
  return { type: "choice", choice: key, probabilities, confidence };
}

/** A twin's choice with no doubt in it. */
export function sureChoice(key: string, offered: readonly string[]): ChoiceAnswer {
  return choiceAnswer(key, Object.fromEntries(offered.map((option) => [option, Number(option === key)])));
}

/** A twin's yes or no. */
export function sureNoul(holds: boolean): NoulAnswer {
  return { type: "noul", noul: Number(holds) };
}

function readChoice(data: unknown, offered: readonly string[], what: string): ChoiceAnswer {
  const { choice: key, probabilities } = parseReply(choice, data, what);
  const stranger = [key, ...Object.keys(probabilities)].find((option) => !offered.includes(option));
  if (stranger !== undefined) {
    throw new MalformedReply(`${what} names ${JSON.stringify(stranger)}, which was not offered`);
  }
  const total = Object.values(probabilities).reduce((sum, value) => sum + clamped(value), 0);
  if (total === 0 || Math.abs(total - 1) > Math.max(SUM_TOLERANCE, ROUNDING_PER_OPTION * offered.length) + 1e-9) {
    throw new MalformedReply(`the probabilities of ${what} sum to ${total.toFixed(2)}`);
  }
  const weightOf = (option: string): number =>
    Object.hasOwn(probabilities, option) ? clamped(probabilities[option]) : 0;
  return choiceAnswer(key, Object.fromEntries(offered.map((option) => [option, weightOf(option)])));
}

/**
 * Every question must have an answer of its own kind, among the options offered, or the reply is malformed.
 * Probabilities must lie from 0 to 1 and sum to 1 within {@link SUM_TOLERANCE}, or {@link ROUNDING_PER_OPTION} an
 * option, and are then scaled to 1. Extra fields, a missing `usage` or `model`, and a choice that is not the top
 * probability are accepted.
 *
 * @reference Model calls
 */
export function readAnswers(given: Readonly<Record<string, unknown>>, questions: Questions): Answers {
  return Object.fromEntries(
    Object.entries(questions).map(([id, question]) => {
      const what = `the answer ${JSON.stringify(id)}`;
      const data = given[id];
      if (data === undefined || data === null) throw new MalformedReply(`${what} is missing`);
      if (question.type === "choice") return [id, readChoice(data, Object.keys(question.criteria), what)];
      if (question.type === "noul") return [id, { type: "noul", noul: clamped(parseReply(noul, data, what).noul) }];
      const level = parseReply(score, data, what).score;
      if (level > question.criteria.length - 1) throw new MalformedReply(`${what} is ${level}, above the top level`);
      return [id, { type: "score", score: level }];
    }),
  );
}
