import { sum } from "../../grade/statistics/descriptive.ts";
import { episodePath } from "../../recording/mod.ts";
import { countErrors, type ErrorCount, errorRateOf, evidenceFor, type Sample } from "./situation.ts";

/** In log-likelihood. Enough for the best of a handful of comparisons. */
const LEAST_EVIDENCE = 7;
/** Mistakes in fewer episodes may be a burst or two. A very short run needs them in half of its episodes. */
const LEAST_EPISODES = 3;
/** A part must have this many times the error rate of the rest, or a large run would report trifles. */
const LEAST_RATE_RATIO = 1.5;

function byEpisode(samples: readonly Sample[]): ErrorCount[] {
  return [...Map.groupBy(samples, ({ key }) => episodePath(key)).values()].map(countErrors);
}

/**
 * How many times more the episodes' error rates vary than they would if decisions were independent: Pearson's
 * dispersion, as in a quasi-binomial model. A side whose answers are all right, or all wrong, says nothing of it.
 */
function dispersionOf(sides: readonly (readonly Sample[])[]): number {
  let squares = 0;
  let freedom = 0;
  for (const side of sides) {
    const rate = errorRateOf(countErrors(side));
    if (rate === 0 || rate === 1) continue;
    const episodes = byEpisode(side);
    squares += sum(episodes.map(({ asked, wrong }) => (wrong - rate * asked) ** 2 / (asked * rate * (1 - rate))));
    freedom += episodes.length - 1;
  }
  return Math.max(1, squares / (freedom || 1));
}

/**
 * Whether some answers are wrong more often than the rest. Mistakes come in bursts, so the evidence is divided by
 * the dispersion between episodes.
 */
export function standsOut(part: readonly Sample[], rest: readonly Sample[], leastEvidence = LEAST_EVIDENCE): boolean {
  const all = [...part, ...rest];
  const own = countErrors(part);
  if (errorRateOf(own) < LEAST_RATE_RATIO * errorRateOf(countErrors(rest))) return false;
  const erring = byEpisode(part).filter(({ wrong }) => wrong > 0);
  if (erring.length < Math.min(LEAST_EPISODES, byEpisode(all).length / 2)) return false;
  return evidenceFor(own, countErrors(all)) >= leastEvidence * dispersionOf([part, rest]);
}
