import { hasPrice, isFree, type ModelSpec } from "../mod.ts";
import type { Charge } from "./charges.ts";

/** A limit, or `none` to lift it. */
export type Cap = number | "none";

/** The caps that the user has set. */
export interface Caps {
  readonly maxCalls?: Cap;
  readonly maxCostUsd?: Cap;
  readonly maxTokens?: Cap;
}

export const DEFAULT_MAX_COST_USD = 5;
/** About as much as the default cap buys of a dear model's input. */
export const DEFAULT_MAX_TOKENS = 1_000_000;

/** What counts toward the caps. Tokens count only for a model with no price. */
export interface Amount {
  readonly usd: number;
  readonly tokens: number;
}

/** What one call in flight is counted as. */
export interface Reservation {
  readonly likely: Amount;
  /** What it is counted as if it times out. */
  readonly atWorst: Amount;
}

const UNITS = ["usd", "tokens"] as const;

function limitOf(cap: Cap | undefined, byDefault: number): number {
  return cap === "none" ? Infinity : cap ?? byDefault;
}

/**
 * The caps count over all of a command's models. Before each call, naveval reserves its likely cost, or that of the
 * most expensive call so far, and until one cost is known it makes one call at a time. A call also waits while a cap
 * would have no room for it if those in flight all timed out. So a tight cap means fewer calls at once; a shorter
 * `--timeout`, or `max_tokens` in `extraBody`, allows more.
 *
 * @reference Caps and costs
 */
export class Budget {
  /** Names the cap that was reached, once one has been. */
  exhausted: string | undefined;
  readonly limits: Amount & { readonly calls: number };
  readonly #hasOwnTokenCap: boolean;
  readonly #inFlight = new Set<Reservation>();
  readonly #used = { calls: 0, usd: 0, tokens: 0 };
  #nextCharge = Promise.withResolvers<void>();

  constructor({ maxCalls, maxCostUsd, maxTokens }: Caps) {
    this.limits = {
      calls: limitOf(maxCalls, Infinity),
      usd: limitOf(maxCostUsd, DEFAULT_MAX_COST_USD),
      // The default cap in tokens only stands in for the one in dollars, and is lifted with it.
      tokens: limitOf(maxTokens, maxCostUsd === "none" ? Infinity : DEFAULT_MAX_TOKENS),
    };
    this.#hasOwnTokenCap = typeof maxTokens === "number";
  }

  /** Settles when the next call in flight is charged. */
  get nextCharge(): Promise<void> {
    return this.#nextCharge.promise;
  }

  /** What a model's call counts as. By default, tokens count only where nothing is known of their cost. */
  amountOf(spec: ModelSpec, { usd, tokens }: Charge): Amount {
    const countsTokens = usd === null || (this.#hasOwnTokenCap && !hasPrice(spec));
    return { usd: usd ?? 0, tokens: countsTokens ? tokens : 0 };
  }

  /** The caps that hold for some models, in words. */
  describe(specs: readonly ModelSpec[]): string {
    const { calls, usd, tokens } = this.limits;
    const unpriced = specs.filter((spec) => !hasPrice(spec) && (this.#hasOwnTokenCap || !isFree(spec)));
    const caps = [
      usd < Infinity && `$${usd}`,
      tokens < Infinity && unpriced.length > 0 && `${tokens.toLocaleString("en-US")} tokens where there is no price`,
      calls < Infinity && `${calls} calls`,
    ];
    return caps.filter(Boolean).join(", and ") || "none";
  }

  /** Whether a call must wait, as a cap would have no room for it if those in flight all timed out. */
  isAtRisk({ likely }: Reservation): boolean {
    return UNITS.some((unit) => {
      const risk = this.#inFlight.values().reduce((sum, one) => sum + one.atWorst[unit] - one.likely[unit], 0);
      return risk > 0 && this.#used[unit] + risk + likely[unit] > this.limits[unit];
    });
  }

  /** Counts one call and reserves its likely cost, unless that would pass a cap. */
  reserve(reservation: Reservation): void {
    const { likely } = reservation;
    const { calls, usd, tokens } = this.limits;
    const used = this.#used;
    if (used.calls >= calls) this.exhausted ??= `the cap of ${calls} calls is reached`;
    if (used.usd + likely.usd > usd * (1 + 1e-9)) this.exhausted ??= `the cap of $${usd} is reached`;
    if (used.tokens + likely.tokens > tokens) this.exhausted ??= `the cap of ${tokens} tokens is reached`;
    if (this.exhausted) return;
    used.calls++;
    for (const unit of UNITS) used[unit] += likely[unit];
    this.#inFlight.add(reservation);
  }

  /** Replaces a reservation with what the call really cost. */
  charge(reservation: Reservation, amount: Amount): void {
    for (const unit of UNITS) this.#used[unit] += amount[unit] - reservation.likely[unit];
    this.#inFlight.delete(reservation);
    this.#nextCharge.resolve();
    this.#nextCharge = Promise.withResolvers();
  }
}
