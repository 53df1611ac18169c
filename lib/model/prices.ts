import type { ModelSpec } from "./settings.ts";

/** The tokens of a bill. Those that were read from a cache, or written to one, are among the input. */
export interface TokenCounts {
  readonly input: number | null;
  readonly output: number | null;
  readonly cacheReads?: number;
  readonly cacheWrites?: number;
}

/** OpenAI and Anthropic both charge this much more for input that they write to a cache. */
const CACHE_WRITE_MARKUP = 0.25;

export function hasPrice({ usdPerMillionInput, usdPerMillionOutput }: ModelSpec): boolean {
  return (usdPerMillionInput ?? usdPerMillionOutput) !== undefined;
}

/** The price that must come with those that a model has. Only System One's output is free unless it is priced. */
export function missingPrice(spec: ModelSpec): "usdPerMillionInput" | "usdPerMillionOutput" | undefined {
  if (!hasPrice(spec) && spec.usdPerMillionCachedInput === undefined) return undefined;
  if (spec.usdPerMillionInput === undefined) return "usdPerMillionInput";
  return spec.api === "chat" && spec.usdPerMillionOutput === undefined ? "usdPerMillionOutput" : undefined;
}

/** Whether a model costs nothing, unless its server says otherwise. */
export function isFree(spec: ModelSpec): boolean {
  return priceUsd(spec, { input: 1, output: 1 }) === 0;
}

/**
 * A call costs the server's `usage.cost`, plus the provider's bill with your own key at OpenRouter, or else its tokens
 * at the model's prices. Thinking is output, even where it shows only in `total_tokens`. Input that is written to a
 * cache costs {@link CACHE_WRITE_MARKUP} of its price more. The cost is null for a remote model with no price, or if a
 * priced count is unknown.
 *
 * @reference Caps and costs
 */
export function priceUsd(spec: ModelSpec, counts: TokenCounts): number | null {
  if (!hasPrice(spec)) return spec.isOnThisMachine ? 0 : null;
  const { usdPerMillionInput: inputUsd = 0, usdPerMillionOutput: outputUsd = 0 } = spec;
  const { input, output, cacheReads = 0, cacheWrites = 0 } = counts;
  if ((inputUsd && input === null) || (outputUsd && output === null)) return null;
  const fullUsd = (input ?? 0) * (inputUsd / 1e6) + (output ?? 0) * (outputUsd / 1e6);
  const savedPerMillion = inputUsd - (spec.usdPerMillionCachedInput ?? inputUsd);
  return fullUsd + (cacheWrites * CACHE_WRITE_MARKUP * inputUsd - cacheReads * savedPerMillion) / 1e6;
}
