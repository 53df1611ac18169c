import { type AttemptResponse, likelyTokens, type ModelSpec, priceUsd, type SizedRequest } from "../mod.ts";
import { billOf } from "./usage.ts";

/** What one call counts as toward the caps. */
export interface Charge {
  /** Null for a remote model with no price, whose server reports no cost. */
  readonly usd: number | null;
  readonly tokens: number;
}

const NO_CHARGE: Charge = { usd: 0, tokens: 0 };

/** A fast hosted model writes about this many. */
const TOKENS_PER_S = 100;
/** A server may go on after the client or a gateway has left, so even a short wait can be billed a train of thought. */
const LEAST_ABANDONED_TOKENS = 8192;
/** About what a chat model writes to answer one question. */
const OUTPUT_TOKENS_PER_QUESTION = 10;
/** Prose has about four, and numbers and other scripts fewer. */
const REPLY_BYTES_PER_TOKEN = 3;
/** A gateway gave up on a model that may have been at work. */
const TIMEOUT_STATUSES = [408, 504, 524];
/** The server turned the request away, as it does with any other status below 500. */
const UNSERVED_STATUSES = [501, 503, 529];

function chargeFor(spec: ModelSpec, input: number, written: number): Charge {
  const output = spec.api === "chat" ? Math.ceil(written) : 0;
  return { usd: priceUsd(spec, { input, output }), tokens: input + output };
}

/** What a request is likely to cost before any bill has been seen. */
export function likelyCharge(spec: ModelSpec, request: SizedRequest): Charge {
  return chargeFor(spec, likelyTokens(request), OUTPUT_TOKENS_PER_QUESTION * Object.keys(request.questions).length);
}

/** What a call whose bill never arrives is taken to cost, if the model wrote for so long. */
export function unbilledCharge(
  spec: ModelSpec,
  request: SizedRequest,
  sent: Record<string, unknown>,
  durationS: number,
  leastTokens = LEAST_ABANDONED_TOKENS,
): Charge {
  const limit = Number(sent.max_completion_tokens ?? sent.max_tokens) || Infinity;
  return chargeFor(spec, likelyTokens(request), Math.min(limit, Math.max(leastTokens, TOKENS_PER_S * durationS)));
}

/**
 * The caps count all that may have been billed. A reply, even a malformed one, counts its `usage`, or else the
 * request's length and a token for {@link REPLY_BYTES_PER_TOKEN} bytes of the reply. A lost connection or a 5xx counts
 * the request, and from a chat model {@link TOKENS_PER_S} tokens a second up to its `max_tokens`. A timeout or a status
 * in {@link TIMEOUT_STATUSES} counts at least {@link LEAST_ABANDONED_TOKENS} such tokens. Another 4xx, or a status in
 * {@link UNSERVED_STATUSES}, counts nothing.
 *
 * @reference Caps and costs
 */
export function chargeOf(
  spec: ModelSpec,
  request: SizedRequest,
  sent: Record<string, unknown>,
  response: AttemptResponse,
): Charge {
  const { latencyS } = response;
  if ("error" in response) {
    const leastTokens = response.isTimeout ? undefined : (response.receivedBytes ?? 0) / REPLY_BYTES_PER_TOKEN;
    return unbilledCharge(spec, request, sent, latencyS, leastTokens);
  }
  const { status, body } = response;
  const bill = billOf(body, spec);
  const isBilled = status < 300 || Boolean(bill.input ?? bill.costUsd);
  if (isBilled) {
    const input = bill.input || likelyTokens(request);
    const replyBytes = new TextEncoder().encode(JSON.stringify(body)).length;
    const output = bill.output || (spec.api === "chat" ? Math.ceil(replyBytes / REPLY_BYTES_PER_TOKEN) : 0);
    const isCounted = bill.isReported || (Boolean(bill.input) && bill.output !== null);
    return { usd: isCounted ? bill.costUsd : priceUsd(spec, { ...bill, input, output }), tokens: input + output };
  }
  if (TIMEOUT_STATUSES.includes(status)) return unbilledCharge(spec, request, sent, latencyS);
  const wasServed = status >= 500 && !UNSERVED_STATUSES.includes(status);
  return wasServed ? unbilledCharge(spec, request, sent, latencyS, 0) : NO_CHARGE;
}
