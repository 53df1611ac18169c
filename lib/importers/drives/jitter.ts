import { between, distanceM, type Point } from "../../geometry/mod.ts";
import { apartM, quantile, type Sample } from "./drive.ts";

/** The jitter is estimated afresh for each run of this many poses. */
const BLOCK_POSES = 50;
/** Jitter under this share of the usual step adds nothing, and is left alone so that a clean drive stays as recorded. */
const LEAST_JITTER_SHARE = 0.02;
/** Poses are averaged over this long either side. Longer removes more jitter, but cuts more off corners. */
const SMOOTHING_S = 0.15;
/** Between points this many standard deviations apart, jitter adds under half a percent. */
const SPACING_DEVIATIONS = 15;
const MAX_SPACING_M = 0.5;

/**
 * The standard deviation of each coordinate. Jitter makes successive bends point opposite ways, where a real turn
 * makes them point the same way. The median of their products is about -5.5 times the variance.
 */
function jitterM(samples: readonly Sample[]): number {
  const bends = samples.slice(2).map((
    { x, y },
    i,
  ): Point => [x - 2 * samples[i + 1].x + samples[i].x, y - 2 * samples[i + 1].y + samples[i].y]);
  const products = bends.slice(1).map(([x, y], i) => x * bends[i][0] + y * bends[i][1]).sort((a, b) => a - b);
  const deviationM = Math.sqrt(Math.max(0, -(products[products.length >> 1] ?? 0)) / 5.5);
  const stepM = quantile(samples.slice(1).map((sample, i) => apartM(samples[i], sample)), 0.5);
  return deviationM > LEAST_JITTER_SHARE * stepM ? deviationM : 0;
}

/** The mean of the positions round one, and how many they are. It takes as many on each side, so the ends stay put. */
function meanAround(samples: readonly Sample[], at: number): { point: Point; count: number } {
  let { x, y } = samples[at];
  let reach = 1;
  for (; reach <= BLOCK_POSES && samples[at + reach]?.timeS - samples[at - reach]?.timeS <= 2 * SMOOTHING_S; reach++) {
    x += samples[at - reach].x + samples[at + reach].x;
    y += samples[at - reach].y + samples[at + reach].y;
  }
  const count = 2 * reach - 1;
  return { point: [x / count, y / count], count };
}

/**
 * Takes out the jitter that would count as travel. Where there is any, positions are averaged over {@link SMOOTHING_S}
 * s either side, and joined only once they are well apart. A clean drive is left as it is.
 *
 * @reference Recorded drives
 */
export function withoutJitter(given: readonly Sample[]): Sample[] {
  // A pose that is sent again unchanged would hide the jitter between the real updates.
  const updates = given.filter(({ x, y }, i) => i === 0 || x !== given[i - 1].x || y !== given[i - 1].y);
  const jittersM = Array.from(
    { length: Math.ceil(updates.length / BLOCK_POSES) },
    (_, block) => jitterM(updates.slice(Math.max(0, block - 0.5) * BLOCK_POSES, (block + 1.5) * BLOCK_POSES)),
  );
  const samples = [given[0]];
  let update = 0;
  for (let at = 1; at < given.length; at++) {
    if (given[at] === updates[update + 1]) update++;
    const deviationM = jittersM[Math.floor(update / BLOCK_POSES)];
    const { point, count } = deviationM > 0
      ? meanAround(updates, update)
      : { point: [given[at].x, given[at].y] as const, count: 1 };
    const kept = samples.at(-1)!;
    const spacingM = Math.min(MAX_SPACING_M, SPACING_DEVIATIONS * deviationM / Math.sqrt(count));
    if (at < given.length - 1 && distanceM([kept.x, kept.y], point) < spacingM) continue;
    const spanS = given[at].timeS - kept.timeS;
    for (const skipped of given.slice(samples.length, at + 1)) {
      const [x, y] = skipped === given[at]
        ? point
        : between([kept.x, kept.y], point, (skipped.timeS - kept.timeS) / (spanS || 1));
      samples.push({ ...skipped, x, y });
    }
  }
  return samples;
}
