import { type AttemptResponse, isFree, type ModelSpec, type SizedRequest } from "../mod.ts";
import type { Amount, Budget, Reservation } from "./budget.ts";
import { chargeOf, likelyCharge, unbilledCharge } from "./charges.ts";

/** A call as the caps see it. `body` is what will be sent. */
export interface MeteredCall {
  readonly spec: ModelSpec;
  readonly request: SizedRequest;
  readonly body: Record<string, unknown>;
}

function larger(a: Amount, b: Amount): Amount {
  return { usd: Math.max(a.usd, b.usd), tokens: Math.max(a.tokens, b.tokens) };
}

/** Keeps one server's calls within the budget, from what its calls have cost so far. */
export class Meter {
  readonly #budget: Budget;
  readonly #onSpending: (spec: ModelSpec) => void;
  /** The dearest of the calls that were answered, or that ran into an error after they were billed. */
  #dearest: Amount | undefined;
  /** If the last call was given up, the next may be too. */
  #lastAbandoned: Amount | undefined;
  /** A reply that is no use, such as a gateway's page, does not show what a call costs. */
  #hasValidReply = false;
  #firstBill: PromiseWithResolvers<void> | undefined;

  /** @param onSpending Called before each call that has a cost, and after one that was thought to have none. */
  constructor(budget: Budget, onSpending: (spec: ModelSpec) => void = () => {}) {
    this.#budget = budget;
    this.#onSpending = onSpending;
  }

  /** What a call has to wait for before it may go, if anything. */
  obstacleTo(call: MeteredCall): Promise<void> | undefined {
    if (this.#firstBill) return this.#firstBill.promise;
    return this.#budget.isAtRisk(this.#reservationFor(call)) ? this.#budget.nextCharge : undefined;
  }

  /** Undefined if a cap has no room for the call. Calls go one at a time until a bill has shown what one costs. */
  reserve(call: MeteredCall): Reservation | undefined {
    const reservation = this.#reservationFor(call);
    if (!isFree(call.spec)) this.#onSpending(call.spec);
    this.#budget.reserve(reservation);
    if (this.#budget.exhausted) return undefined;
    const { usd, tokens } = this.#budget.limits;
    if (Math.min(usd, tokens) < Infinity && !this.#hasValidReply) this.#firstBill = Promise.withResolvers();
    return reservation;
  }

  noteAnswer(): void {
    this.#hasValidReply = true;
  }

  /** Charges a call that has ended, with no response if it was interrupted. */
  settle({ spec, request, body }: MeteredCall, reservation: Reservation, response?: AttemptResponse): void {
    let amount = reservation.likely;
    if (response) amount = this.#budget.amountOf(spec, chargeOf(spec, request, body, response));
    const isAnswered = response !== undefined && "status" in response && response.status < 300;
    const wasServed = amount.usd > 0 || amount.tokens > 0 || (response !== undefined && "error" in response);
    // A server that reports its own costs does so only with an answer.
    if (!isAnswered && wasServed) amount = larger(amount, this.#dearest ?? amount);
    if (isAnswered) this.#dearest = larger(amount, this.#dearest ?? amount);
    this.#lastAbandoned = isAnswered ? undefined : amount;
    if (amount.usd > 0) this.#onSpending(spec);
    this.#budget.charge(reservation, amount);
    this.#firstBill?.resolve();
    this.#firstBill = undefined;
  }

  #reservationFor({ spec, request, body }: MeteredCall): Reservation {
    const own = this.#budget.amountOf(spec, likelyCharge(spec, request));
    const likely = larger(larger(own, this.#dearest ?? own), this.#lastAbandoned ?? own);
    const timedOut = this.#budget.amountOf(spec, unbilledCharge(spec, request, body, spec.timeoutS));
    return { likely, atWorst: larger(likely, timedOut) };
  }
}
