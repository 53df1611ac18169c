import { z } from "zod";
import { type ModelSpec, priceUsd } from "../mod.ts";
import type { Call } from "./backend.ts";

const tokens = z.number().min(0).max(1e9).nullish();
export const envelope = z.object({
  model: z.string().max(1000).nullish(),
  usage: z.object({
    input_tokens: tokens,
    output_tokens: tokens,
    prompt_tokens: tokens,
    completion_tokens: tokens,
    cost: z.number().min(0).max(1e6).nullish(),
  }).nullish(),
});

export function usageOf(body: unknown, spec: ModelSpec): Pick<Call, "inputTokens" | "costUsd"> {
  const usage = envelope.shape.usage.safeParse((body as { usage?: unknown } | null)?.usage).data;
  const inputTokens = usage?.input_tokens ?? usage?.prompt_tokens ?? null;
  const outputTokens = usage?.output_tokens ?? usage?.completion_tokens ?? null;
  return { inputTokens, costUsd: usage?.cost ?? priceUsd(spec, inputTokens, outputTokens) };
}
