import { sum, sumIfKnown } from "../grade/mod.ts";
import { Budget } from "../model/backends/mod.ts";
import { isFree, type ModelSpec } from "../model/mod.ts";
import { count, dollars } from "../report/mod.ts";
import type { Settings } from "./options/settings.ts";
import type { Usage } from "./plan/estimate.ts";

function estimateText(usages: readonly Usage[]): string {
  if (usages.length === 0) return "none, as the cost was not known beforehand";
  const calls = sum(usages.map(({ calls }) => calls));
  const tokens = sum(usages.map(({ inputTokens }) => inputTokens));
  const costUsd = sumIfKnown(usages.map(({ costUsd }) => costUsd));
  const cost = costUsd === null ? `${count(tokens, "token")} at an unknown price` : dollars(costUsd);
  return `${usages.some(({ isBound }) => isBound) ? "up to" : "about"} ${cost}, in ${count(calls, "call")}`;
}

/** A hook that says the caps and the estimate in one line, the first time that a call has a cost. */
export function spendingNotice(settings: Settings, usages: readonly Usage[]): (spec: ModelSpec) => void {
  const paid = usages.filter(({ spec }) => !isFree(spec));
  let isSaid = false;
  return (spec) => {
    if (isSaid) return;
    isSaid = true;
    const caps = new Budget(settings).describe([spec, ...usages.map(({ spec }) => spec)]);
    (settings.onSpending ?? console.error)(`Spending cap: ${caps}. Estimate: ${estimateText(paid)}.`);
  };
}

/** Whether a cap is likely to stop the run, which then finishes more episodes if it starts fewer at once. */
export function isCapTight(settings: Settings, usages: readonly Usage[]): boolean {
  const budget = new Budget(settings);
  const amounts = usages.map(({ spec, costUsd, inputTokens }) =>
    budget.amountOf(spec, { usd: costUsd, tokens: inputTokens })
  );
  const isNear = (unit: "usd" | "tokens"): boolean => 2 * sum(amounts.map((one) => one[unit])) > budget.limits[unit];
  return budget.limits.calls < Infinity || isNear("usd") || isNear("tokens");
}
