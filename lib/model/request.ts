import { z } from "zod";
import { explain } from "../input/mod.ts";
import type { ChoiceQuestion, ModelRequest, Text } from "./types.ts";

const text = z.union([z.string(), z.custom<object>((value) => value instanceof Object)], "must be text or JSON");
const instructions = text.nullish();

const requestSchema = z.object({
  state: text,
  questions: z.record(
    z.string(),
    z.discriminatedUnion("type", [
      z.object({
        type: z.literal("choice"),
        instructions,
        criteria: z.record(z.string(), text.nullable()).refine(
          (all) => Object.keys(all).length > 0,
          "must offer an option",
        ),
      }),
      z.object({ type: z.literal("noul"), instructions }),
      z.object({ type: z.literal("score"), instructions, criteria: z.array(text).min(2) }),
    ]),
  ).refine((all) => Object.keys(all).length > 0, "must hold a question"),
  images: z.record(
    z.string(),
    z.custom((png) => png instanceof Uint8Array && png.length > 24 && png[1] === 0x50, "must be a PNG's bytes"),
  ).optional(),
}).refine(({ state, images = {} }) => Object.keys(images).every((name) => JSON.stringify(state).includes(name)), {
  path: ["state"],
  error: "must mention each image by its name",
});

/**
 * Throws if an agent's request is not one that a server could answer.
 * @param checkedQuestions Are passed over, and added to. Give it only where no question is edited once it is asked.
 */
export function checkRequest(request: ModelRequest, checkedQuestions = new WeakSet<object>()): void {
  const all = Object.entries(request?.questions ?? {});
  const fresh = all.filter(([, question], i) => i === 0 || !checkedQuestions.has(question));
  const toCheck = fresh.length < all.length ? { ...request, questions: Object.fromEntries(fresh) } : request;
  const result = requestSchema.safeParse(toCheck);
  if (!result.success) throw new TypeError(`Cannot ask the model as ${explain(result.error, request)}`);
  for (const [, question] of fresh) checkedQuestions.add(question);
}

/** JSON in which Infinity and NaN are written as text, as TypeSafe's SDK sends them. */
export function toJson(value: unknown): string {
  return JSON.stringify(
    value,
    (_key, item) => typeof item === "number" && !Number.isFinite(item) ? String(item) : item,
  );
}

/** Text as it is, and anything else as JSON. */
export function asString(text: Text): string {
  return typeof text === "string" ? text : toJson(text);
}

/** A sentence for its options to complete. Small models do that well, and a contrastive one reads it as a caption. */
export function sentenceChoice(instructions: string, options: Iterable<string>): ChoiceQuestion {
  return {
    type: "choice",
    instructions,
    criteria: Object.fromEntries(Array.from(options, (option) => [option, null])),
  };
}
