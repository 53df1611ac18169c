export interface Caps {
  readonly maxCalls?: number;
  readonly maxCostUsd?: number;
}

/** What one call in flight is counted as. */
export interface Reservation {
  readonly estimateUsd: number;
  /** How much more it is counted as if it times out. */
  readonly riskUsd: number;
}

/** The calls and the money that one command may use, over all its models. */
export class Budget {
  /** Names the cap that was reached, once one has been. */
  exhausted: string | undefined;
  readonly caps: Caps;
  readonly #inFlight = new Set<Reservation>();
  #nextCharge = Promise.withResolvers<void>();
  #calls = 0;
  #spentUsd = 0;

  constructor(caps: Caps) {
    this.caps = caps;
  }

  get isCapped(): boolean {
    return (this.caps.maxCalls ?? this.caps.maxCostUsd) !== undefined;
  }

  /** Settles when the next call in flight is charged. */
  get nextCharge(): Promise<void> {
    return this.#nextCharge.promise;
  }

  /** Whether a call must wait, as the cap would have no room for it if those in flight all timed out. */
  isAtRisk({ estimateUsd }: Reservation): boolean {
    const riskUsd = this.#inFlight.values().reduce((sum, { riskUsd }) => sum + riskUsd, 0);
    return riskUsd > 0 && this.#spentUsd + riskUsd + estimateUsd > (this.caps.maxCostUsd ?? Infinity);
  }

  /** Counts one call and reserves its likely cost, unless that would pass a cap. */
  reserve(reservation: Reservation): void {
    const { estimateUsd } = reservation;
    const { maxCalls = Infinity, maxCostUsd = Infinity } = this.caps;
    if (this.#calls >= maxCalls) this.exhausted ??= `the cap of ${maxCalls} calls is reached`;
    if (this.#spentUsd + estimateUsd > maxCostUsd * (1 + 1e-9)) {
      this.exhausted ??= `the cap of $${maxCostUsd} is reached`;
    }
    if (this.exhausted) return;
    this.#calls++;
    this.#spentUsd += estimateUsd;
    this.#inFlight.add(reservation);
  }

  /** Replaces a reserved estimate with what the call really cost. */
  charge(reservation: Reservation, costUsd: number): void {
    this.#spentUsd += costUsd - reservation.estimateUsd;
    this.#inFlight.delete(reservation);
    this.#nextCharge.resolve();
    this.#nextCharge = Promise.withResolvers();
  }
}
