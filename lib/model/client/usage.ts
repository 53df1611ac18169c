import { z } from "zod";
import { type ModelSpec, priceUsd, type TokenCounts } from "../mod.ts";

const tokens = z.number().min(0).max(1e9).nullish();
/** A detail of a bill that cannot be read is no reason to throw its answers away. */
const detail = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
const dollars = z.number().min(0).max(1e6).nullish();
const cacheCounts = detail(z.object({ cached_tokens: tokens, cache_write_tokens: tokens }));
export const envelope = z.object({
  model: z.string().max(1000).nullish(),
  usage: z.object({
    input_tokens: tokens,
    output_tokens: tokens,
    prompt_tokens: tokens,
    completion_tokens: tokens,
    total_tokens: detail(tokens),
    prompt_tokens_details: cacheCounts,
    input_tokens_details: cacheCounts,
    cache_read_input_tokens: detail(tokens),
    cache_creation_input_tokens: detail(tokens),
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

function countsOf(usage: Usage): TokenCounts {
  const details = usage.prompt_tokens_details ?? usage.input_tokens_details;
  const cacheReads = details?.cached_tokens ?? usage.cache_read_input_tokens ?? 0;
  const cacheWrites = details?.cache_write_tokens ?? usage.cache_creation_input_tokens ?? 0;
  const stated = usage.input_tokens ?? usage.prompt_tokens ?? null;
  // Anthropic's own fields leave cached tokens out of the input, and so do some servers that have OpenAI's.
  const leavesOutCache = stated !== null &&
    (stated < cacheReads + cacheWrites || (!details && usage.prompt_tokens === undefined));
  const input = leavesOutCache ? stated + cacheReads + cacheWrites : stated;
  return { input, output: outputTokensOf(usage, input), cacheReads, cacheWrites };
}

/** What a reply says was used, and what that costs in all. */
export interface Bill extends TokenCounts {
  readonly costUsd: number | null;
  /** Whether the cost is the server's own figure. */
  readonly isReported: boolean;
}

export function billOf(body: unknown, spec: ModelSpec): Bill {
  const usage = envelope.shape.usage.safeParse((body as { usage?: unknown } | null)?.usage).data ?? {};
  const counts = countsOf(usage);
  // With the user's own provider key, OpenRouter's `cost` is only its fee.
  const feeUsd = usage.is_byok ? usage.cost ?? 0 : 0;
  const reportedUsd = (usage.is_byok ? usage.cost_details?.upstream_inference_cost : usage.cost) ?? null;
  const modelUsd = reportedUsd ?? priceUsd(spec, counts);
  return { ...counts, costUsd: modelUsd === null ? null : modelUsd + feeUsd, isReported: reportedUsd !== null };
}
