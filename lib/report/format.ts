import type { Estimate } from "../grade/mod.ts";

export const NO_VALUE = "-";

export function percent(share: number | null | undefined): string {
  return share === null || share === undefined ? NO_VALUE : `${Math.round(share * 100)}%`;
}

export function decimal(value: number | null | undefined, digits = 2): string {
  return value === null || value === undefined ? NO_VALUE : (Number(value.toFixed(digits)) + 0).toFixed(digits);
}

export function signed(value: number, digits = 2): string {
  return `${Number(value.toFixed(digits)) > 0 ? "+" : ""}${decimal(value, digits)}`;
}

/** A difference between shares, in percentage points. */
export function points(share: number): string {
  return signed(share * 100, 0);
}

export function dollars(usd: number | null): string {
  return usd === null ? "unknown" : `$${usd >= 1 || usd === 0 ? usd.toFixed(2) : usd.toFixed(usd < 0.001 ? 6 : 4)}`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function withInterval(estimate: Estimate | null, show: (value: number) => string): string {
  if (!estimate) return NO_VALUE;
  const { mean, low, high } = estimate;
  return low === null || high === null ? show(mean) : `${show(mean)} [${show(low)}, ${show(high)}]`;
}
