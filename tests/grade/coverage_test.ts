import assert from "node:assert/strict";
import { difference, judge, rateEstimate } from "../../lib/grade/mod.ts";
import { randomStream } from "../../lib/random/mod.ts";

const TRIALS = 2000;

/** Several times as fast as `Array.from`, which matters over millions of draws. */
function times(count, make) {
  const made = [];
  while (made.length < count) made.push(make());
  return made;
}

/** Successes at a rate. A case repeats its scene's own draw with a chance that gives the wanted correlation. */
function drawScenes(random, { scenes, cases, correlation }, rate) {
  return times(scenes, () => {
    const shared = random();
    return times(cases, () => Number((random() < Math.sqrt(correlation) ? shared : random()) < rate));
  });
}

function differences(a, b) {
  const values = [];
  a.forEach((own, scene) => own.forEach((value, i) => values.push({ scene, case: i, value: value - b[scene][i] })));
  return values;
}

function shareOfTrials(design, holds) {
  const random = randomStream(JSON.stringify(design));
  return times(TRIALS, () => holds((rate) => drawScenes(random, design, rate), random)).filter(Boolean)
    .length / TRIALS;
}

const designs = (caseCounts) =>
  [6, 12, 30].flatMap((scenes) =>
    caseCounts.flatMap((cases) => [0, 0.15, 0.3].map((correlation) => ({ scenes, cases, correlation })))
  );

Deno.test("the interval of a rate covers the truth at least 93% of the time", () => {
  for (const design of designs([3, 7, 20])) {
    for (const rate of [0.5, 0.8, 0.95]) {
      const covered = shareOfTrials(design, (draw) => {
        const { low, high } = rateEstimate(draw(rate));
        return low <= rate && rate <= high;
      });
      assert.ok(covered >= 0.93, `${covered} at ${rate} for ${JSON.stringify(design)}`);
    }
  }
});

Deno.test("the interval of a paired difference covers the truth at least 93% of the time", () => {
  for (const design of designs([7])) {
    for (const [first, second] of [[0.5, 0.5], [0.8, 0.6], [0.95, 0.9]]) {
      const covered = shareOfTrials(design, (draw) => {
        const { low, high } = difference(differences(draw(first), draw(second)), "rate");
        return low <= first - second && first - second <= high;
      });
      assert.ok(covered >= 0.93, `${covered} at ${first} against ${second} for ${JSON.stringify(design)}`);
    }
  }
});

Deno.test("two runs of one noisy arm are judged worse at most 5% of the time", () => {
  for (const design of [{ scenes: 1, cases: 12 }, { scenes: 6, cases: 7 }, { scenes: 12, cases: 7 }]) {
    for (const rate of [0.5, 0.9]) {
      const failed = shareOfTrials({ ...design, correlation: 0 }, (draw, random) => {
        const runs = [draw(rate), draw(rate)];
        const spls = runs.map((run) => run.map((own) => own.map((success) => success * (0.5 + random() / 2))));
        return judge([{ success: differences(...runs), spl: differences(...spls) }], 0.02)[0].verdict === "worse";
      });
      assert.ok(failed <= 0.05, `${failed} at ${rate} for ${JSON.stringify(design)}`);
    }
  }
});
