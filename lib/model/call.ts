import { setTimeout as sleep } from "node:timers/promises";
import type { BilledReply } from "./reply.ts";
import type { Outcome, Transport } from "./transport.ts";
import type { ModelRequest } from "./types.ts";
import { judge, ModelOutage } from "./verdict.ts";

const MAX_ATTEMPTS = 4;
const FIRST_BACKOFF_S = 0.25;
const MAX_WAIT_S = 60;

export const DEFAULT_TIMEOUT_S = 20;

/** Where a call's attempts are kept. */
export interface Trace {
  /** Returns the attempt's number. */
  sent(body: string, request: ModelRequest): number;
  received(attempt: number, outcome: Outcome): void;
}

/** A question that was answered. */
export interface Call extends BilledReply {
  /** The number of the attempt that brought the reply. */
  readonly attempt: number;
  readonly latencyS: number;
}

/** Asks until a reply is valid, a failure is final, or the attempts run out. */
export async function callModel(
  transport: Transport,
  model: string,
  request: ModelRequest,
  trace: Trace,
  signal?: AbortSignal,
): Promise<Call> {
  for (let tries = 1;; tries++) {
    let attempt = -1;
    signal?.throwIfAborted();
    const outcome = await transport(request, (body) => attempt = trace.sent(body, request), signal);
    trace.received(attempt, outcome);
    const verdict = judge(outcome, request.questions, model);
    if ("reply" in verdict) return { ...verdict.reply, attempt, latencyS: outcome.latencyS };
    const waitS = ("status" in outcome ? outcome.retryAfterS : undefined) ?? FIRST_BACKOFF_S * 2 ** (tries - 1);
    if (tries === MAX_ATTEMPTS || waitS > MAX_WAIT_S) {
      throw new ModelOutage(`No reply after ${tries} attempts: ${verdict.failure}`);
    }
    await sleep(waitS * 1000, undefined, { signal });
  }
}
