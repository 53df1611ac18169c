import { sum } from "../../grade/statistics/descriptive.ts";
import { episodePath } from "../../recording/mod.ts";
import { countErrors, errorRateOf, evidenceFor, type Sample } from "./situation.ts";

/** In log-likelihood. Enough for the best of a handful of comparisons. */
const LEAST_EVIDENCE = 7;
/** Mistakes in fewer episodes may be a burst or two. A very short run needs them in half of its episodes. */
const LEAST_EPISODES = 3;
/** A part must have this many times the error rate of the rest, or a large run would report trifles. */
const LEAST_RATE_RATIO = 1.5;

function episodesOf(samples: readonly Sample[]): Sample[][] {
  return [...Map.groupBy(samples, ({ key }) => episodePath(key)).values()];
}

/** Each episode's answers in order, less the error rate, in standard deviations. None if all are right, or all wrong. */
function residualsOf(samples: readonly Sample[]): number[][] {
  const rate = errorRateOf(countErrors(samples));
  if (rate === 0 || rate === 1) return [];
  const deviation = Math.sqrt(rate * (1 - rate));
  return episodesOf(samples).map((episode) => episode.map(({ isWrong }) => (Number(isWrong) - rate) / deviation));
}

/** How many times more the episodes' error rates vary than by chance: Pearson's dispersion, as in a quasi-binomial model. */
function dispersionBetween(sides: readonly (readonly number[][])[]): number {
  const squares = sum(sides.flat().map((episode) => sum(episode) ** 2 / episode.length));
  const freedom = sum(sides.map((episodes) => Math.max(0, episodes.length - 1)));
  return squares / (freedom || 1);
}

/** How many answers in a row are worth one independent answer, from the correlation of each with the next. */
function dispersionWithin(episodes: readonly number[][]): number {
  const products = episodes.flatMap((episode) => episode.slice(1).map((residual, i) => residual * episode[i]));
  const correlation = sum(products) / (episodes.flat().length || 1);
  return (1 + correlation) / (1 - correlation);
}

/** A field that hardly moves in an episode can pick out the unlucky episodes, and so hide how much they vary. */
function dispersionOf(part: readonly Sample[], rest: readonly Sample[]): number {
  const sides = [part, rest].map(residualsOf);
  return Math.max(1, dispersionBetween(sides), dispersionWithin(sides.flat()));
}

/**
 * Some answers stand out if they are wrong {@link LEAST_RATE_RATIO} times as often as the rest, in
 * {@link LEAST_EPISODES} episodes or half of a shorter run's, and with enough evidence. That is the gain in
 * log-likelihood. Mistakes come in bursts, so it is divided by the larger of two dispersions: of the episodes' error
 * rates, and of each answer with the one before.
 * @reference explain
 */
export function standsOut(part: readonly Sample[], rest: readonly Sample[], leastEvidence = LEAST_EVIDENCE): boolean {
  const all = [...part, ...rest];
  const own = countErrors(part);
  if (errorRateOf(own) < LEAST_RATE_RATIO * errorRateOf(countErrors(rest))) return false;
  const erring = episodesOf(part.filter(({ isWrong }) => isWrong));
  if (erring.length < Math.min(LEAST_EPISODES, episodesOf(all).length / 2)) return false;
  return evidenceFor(own, countErrors(all)) >= leastEvidence * dispersionOf(part, rest);
}
