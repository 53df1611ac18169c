import { type BilledReply, costOf } from "./reply.ts";
import type { Throttle } from "./throttle.ts";
import type { Outcome, Transport } from "./transport.ts";
import type { ModelRequest } from "./types.ts";
import { judge, ModelOutage } from "./verdict.ts";

const MAX_FAILURES = 4;
const FIRST_BACKOFF_S = 0.25;
/** A busy server gets more tries than a broken one, and more still if it says when to come back. */
const MAX_BUSY = 6;
const MAX_BUSY_WITH_WAIT = 12;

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

/** A model, the way to it, and what all its calls share. */
export interface Line {
  readonly model: string;
  readonly transport: Transport;
  readonly throttle: Throttle;
}

type Failure = { readonly failure: string; readonly status?: number; readonly retryAfterS?: number };

async function attemptOnce(
  { model, transport, throttle }: Line,
  request: ModelRequest,
  trace: Trace,
): Promise<Call | Failure> {
  const settle = await throttle.admit(request);
  let attempt = -1, costUsd: number | null = null, isAnswered = false;
  try {
    const outcome = await transport(request, (body) => attempt = trace.sent(body, request), throttle.signal);
    // Left without a response, as after a kill, so that a resumed run sends it under the same number.
    if ("error" in outcome && throttle.signal.aborted) throttle.throwIfStopped();
    trace.received(attempt, outcome);
    const verdict = judge(outcome, request.questions, model);
    if ("status" in outcome && outcome.status >= 300) costUsd = 0;
    if ("failure" in verdict) {
      costUsd ??= "body" in outcome ? costOf(outcome.body) : null;
      return { ...outcome, ...verdict };
    }
    [costUsd, isAnswered] = [verdict.reply.costUsd, true];
    return { ...verdict.reply, attempt, latencyS: outcome.latencyS };
  } finally {
    settle(costUsd, isAnswered);
  }
}

async function attemptUntilSettled(line: Line, request: ModelRequest, trace: Trace): Promise<Call> {
  const { throttle } = line;
  for (let failures = 0, busy = 0;;) {
    const tried = await attemptOnce(line, request, trace);
    if (!("failure" in tried)) {
      throttle.noteCall(undefined);
      return tried;
    }
    const { failure, status, retryAfterS } = tried;
    if (status === 429 || status === 529) {
      if (++busy < (retryAfterS === undefined ? MAX_BUSY : MAX_BUSY_WITH_WAIT)) {
        throttle.pause(retryAfterS ?? FIRST_BACKOFF_S * 2 ** (busy - 1), failure);
      } else throttle.stop(`the server stays busy (${failure})`, true);
    } else if (++failures === MAX_FAILURES) {
      throttle.noteCall(failure);
      throw new ModelOutage(`No reply after ${failures + busy} attempts: ${failure}`);
    } else if (retryAfterS) throttle.pause(retryAfterS, failure);
    else await throttle.wait(retryAfterS ?? FIRST_BACKOFF_S * 2 ** (failures - 1));
  }
}

/** Asks until a reply is valid, a failure is final, or the attempts run out. */
export function callModel(line: Line, request: ModelRequest, trace: Trace): Promise<Call> {
  return line.throttle.inTurn(() => attemptUntilSettled(line, request, trace));
}
