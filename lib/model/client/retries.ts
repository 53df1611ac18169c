import { ModelOutage, type ModelSpec } from "../mod.ts";
import type { CircuitBreaker } from "./circuit_breaker.ts";
import { cannotAsk, type Failure } from "./failures.ts";
import type { Pauses } from "./pauses.ts";

/** More attempts ride out a longer fault, but take longer to report a dead server. */
const MAX_FAILURES = 4;
const FIRST_BACKOFF_S = 0.25;
/** A busy server gets more tries than a broken one, and more still if it says when to come back. */
const MAX_BUSY = 6;
const MAX_BUSY_WITH_WAIT = 12;
/** A server that asks for a longer wait than this is given up on for now. */
const MAX_PAUSE_S = 900;

/**
 * A call that meets a 408, a 5xx, a timeout, a lost connection or a malformed reply is tried {@link MAX_FAILURES}
 * times, after the server's wait or {@link FIRST_BACKOFF_S} s and doubling. A 429, a 529 or a 402 with a wait pauses
 * all the server's calls. The server is given up at {@link MAX_BUSY_WITH_WAIT} of those for one call, at
 * {@link MAX_BUSY} if it names no wait, or at a wait of over {@link MAX_PAUSE_S} s.
 *
 * @reference Model calls
 */
export async function backOff(
  spec: ModelSpec,
  failed: readonly Failure[],
  breaker: CircuitBreaker,
  pauses: Pauses,
): Promise<void> {
  const { failure, kind, retryAfterS } = failed.at(-1)!;
  const isBusy = kind === "busy";
  const alike = failed.filter((other) => (other.kind === "busy") === isBusy);
  if (isBusy && alike.length >= (retryAfterS === undefined ? MAX_BUSY : MAX_BUSY_WITH_WAIT)) {
    return breaker.trip(`stays busy (${failure})`);
  }
  if (!isBusy && alike.length === MAX_FAILURES) {
    const isUnsupported = alike.every((other) => other.kind === "unsupported");
    if (isUnsupported && !breaker.modelsThatAnswered.has(spec.model)) throw cannotAsk(spec, failure);
    breaker.noteOutage(failure);
    throw new ModelOutage(`No reply after ${failed.length} attempts: ${failure}`);
  }
  const waitS = retryAfterS ?? FIRST_BACKOFF_S * 2 ** (alike.length - 1);
  if (!isBusy && !retryAfterS) return await pauses.wait(waitS);
  if (waitS > MAX_PAUSE_S) return breaker.trip(`asks for a wait of ${Math.ceil(waitS / 60)} minutes (${failure})`);
  const calls = spec.entry === undefined ? "all calls" : `calls to ${breaker.serverName}`;
  pauses.pause(waitS, `Pausing ${calls} for ${Number(waitS.toFixed(2))} s, and again if it is still busy (${failure})`);
}
