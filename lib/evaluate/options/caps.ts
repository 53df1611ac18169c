import { z } from "zod";
import { validate, word } from "../../input/mod.ts";
import { type Cap, type Caps, DEFAULT_MAX_COST_USD, DEFAULT_MAX_TOKENS } from "../../model/backends/mod.ts";

function cap(amount: z.ZodNumber, what: string): z.ZodOptional<z.ZodType<Cap, Cap>> {
  const either = z.union([amount.min(0), word(["none"])]);
  return z.custom<Cap>((given) => either.safeParse(given).success, `must be ${what} of at least 0, or "none"`)
    .transform((given): Cap => either.parse(given)).optional();
}

export const CAP_SCHEMAS = {
  maxCalls: cap(z.int(), "a whole number"),
  maxCostUsd: cap(z.number(), "a number"),
  maxTokens: cap(z.int(), "a whole number"),
};

/** The caps among a run's stored options. */
export function capsOf(options: object): Caps {
  return validate(z.object(CAP_SCHEMAS), options, "read the run's caps");
}

/** The same options with the default in place of any cap that allows more. */
export function withoutRaisedCaps<Options extends object>(options: Options): Options {
  const { maxCostUsd, maxTokens } = capsOf(options);
  const within = (cap: Cap | undefined, most: number): Cap | undefined => Number(cap) <= most ? cap : undefined;
  return {
    ...options,
    maxCostUsd: within(maxCostUsd, DEFAULT_MAX_COST_USD),
    maxTokens: within(maxTokens, DEFAULT_MAX_TOKENS),
  };
}
