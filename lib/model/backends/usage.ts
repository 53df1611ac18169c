import { z } from "zod";
import { type ModelSpec, priceUsd } from "../mod.ts";
import type { Call } from "./backend.ts";

const tokens = z.number().min(0).max(1e9).nullish();
/** A detail of a bill that cannot be read is no reason to throw its answers away. */
const detail = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
const dollars = z.number().min(0).max(1e6).nullish();
export const envelope = z.object({
  model: z.string().max(1000).nullish(),
  usage: z.object({
    input_tokens: tokens,
    output_tokens: tokens,
    prompt_tokens: tokens,
    completion_tokens: tokens,
    total_tokens: detail(tokens),
    prompt_tokens_details: detail(z.object({ cached_tokens: tokens })),
    cost: dollars,
    is_byok: detail(z.boolean()),
    cost_details: detail(z.object({ upstream_inference_cost: dollars })),
  }).nullish(),
});

type Usage = NonNullable<z.infer<typeof envelope>["usage"]>;

/** Gemini counts thinking in the total alone, and bills it as output. */
function outputTokensOf(usage: Usage, inputTokens: number | null): number | null {
  const stated = usage.output_tokens ?? usage.completion_tokens ?? null;
  if (!usage.total_tokens || inputTokens === null) return stated;
  return Math.max(stated ?? 0, usage.total_tokens - inputTokens);
}

/** What a reply's body says was used, and what that costs in all. */
export function usageOf(body: unknown, spec: ModelSpec): Pick<Call, "inputTokens" | "costUsd"> {
  const usage = envelope.shape.usage.safeParse((body as { usage?: unknown } | null)?.usage).data ?? {};
  const inputTokens = usage.input_tokens ?? usage.prompt_tokens ?? null;
  const cachedTokens = usage.prompt_tokens_details?.cached_tokens ?? 0;
  const pricedUsd = priceUsd(spec, inputTokens, outputTokensOf(usage, inputTokens), cachedTokens);
  if (!usage.is_byok) return { inputTokens, costUsd: usage.cost ?? pricedUsd };
  // With the user's own provider key, OpenRouter's `cost` is only its fee.
  const providerUsd = usage.cost_details?.upstream_inference_cost ?? pricedUsd;
  return { inputTokens, costUsd: providerUsd === null ? null : providerUsd + (usage.cost ?? 0) };
}
