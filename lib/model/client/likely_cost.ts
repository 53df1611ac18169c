import { likelyTokens, type ModelRequest, type ModelSpec, priceUsd } from "../mod.ts";

/** A fast hosted model writes about this many. */
const TOKENS_PER_S = 100;
/** A server may go on after the client has left, so even a short wait can be billed a whole train of thought. */
const LEAST_TOKENS = 8192;
/** About what a chat model writes to answer one question. */
const OUTPUT_TOKENS_PER_QUESTION = 10;

/** What a request is likely to cost before any bill has been seen; null for a model with no price. */
export function likelyCostUsd(spec: ModelSpec, request: ModelRequest): number | null {
  return priceUsd(spec, likelyTokens(request), OUTPUT_TOKENS_PER_QUESTION * Object.keys(request.questions).length);
}

/** What the output of a call that timed out is taken to cost, since its bill never arrives. */
export function unseenOutputUsd(spec: ModelSpec, body: Record<string, unknown>): number {
  const { max_completion_tokens, max_tokens } = body;
  const limit = Number(max_completion_tokens ?? max_tokens);
  const tokens = Math.max(LEAST_TOKENS, TOKENS_PER_S * spec.timeoutS);
  return spec.api === "chat" ? priceUsd(spec, 0, limit > 0 ? Math.min(limit, tokens) : tokens) ?? 0 : 0;
}
