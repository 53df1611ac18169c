import assert from "node:assert/strict";
import { difference, holm, judge } from "../../lib/grade/mod.ts";
import { meanEstimate, rateEstimate } from "../../lib/grade/statistics/intervals.ts";
import { tPValue, tQuantile } from "../../lib/grade/statistics/student_t.ts";
import { assertNear } from "../support/files.ts";
import { run } from "../support/run.ts";

Deno.test("t quantiles match the tables", () => {
  for (const [freedom, t] of [[1, 12.7062], [2, 4.3027], [5, 2.5706], [11, 2.201], [1000, 1.9623]]) {
    assertNear(tQuantile(freedom), t, 1e-4);
  }
});

Deno.test("a mean's interval clusters by scene", () => {
  // The scenes' residuals sum to 1, 0 and -1, twice over, so SE = sqrt(6/5 × 4) / 12.
  const three = [[1, 1], [1, 0], [0, 0]];
  assertNear(meanEstimate([...three, ...three], -9, 9).high, 0.5 + 2.570582 * Math.sqrt(4.8) / 12, 1e-5);
  assert.equal(meanEstimate(three).high, null);
});

const casesOf = (scenes) => scenes.flatMap((values, scene) => values.map((value, i) => ({ scene, case: i, value })));
const sixScenes = (value, first = value) => [[first, ...Array(6).fill(value)], ...Array(5).fill(Array(7).fill(value))];

Deno.test("one more success never lowers the bound, and one cluster has no interval", () => {
  assertNear(rateEstimate(sixScenes(1)).low, 0.78, 0.005);
  assertNear(rateEstimate(sixScenes(1, 0)).low, 0.75, 0.005);
  assert.deepEqual(rateEstimate([[1, 0]]), { mean: 0.5, low: null, high: null });
});

Deno.test("41 wins to none is significant, and 42 ties still have an interval", () => {
  assert.ok(difference(casesOf(sixScenes(1, 0)), "rate").p < 0.001);
  const ties = difference(casesOf(sixScenes(0)), "rate");
  assertNear(ties.high, 0.084, 0.001);
  assert.deepEqual([ties.low, ties.p], [-ties.high, 1]);
});

Deno.test("p-values and Holm's correction give the known values", () => {
  assertNear(tPValue(2.5706, 5), 0.05, 1e-5);
  assert.deepEqual(holm([0.04, 0.01, 0.03]), [0.06, 0.03, 0.06]);
});

Deno.test("a verdict needs both significance and a mean beyond the margin", () => {
  const verdictsOf = (success, spl, margin) => {
    const [one] = judge([{ success: casesOf(success), spl: casesOf(spl) }], margin);
    return [one.verdict, one.verdictOn];
  };
  assert.deepEqual(verdictsOf(sixScenes(0), sixScenes(-0.1), 0.02), ["worse", "spl"]);
  assert.deepEqual(verdictsOf(sixScenes(1), sixScenes(-0.1), 0.02), ["better", "success"]);
  assert.deepEqual(verdictsOf(sixScenes(0), sixScenes(-0.001), 0.02), ["undecided", "success"]);
  assert.deepEqual(verdictsOf(sixScenes(0), sixScenes(-0.001), 0.1), ["same", "success"]);
});

Deno.test("the scenes that an undecided verdict asks for do settle it", () => {
  const scenes = [[1, 0, 0], [0, 0, 0], [1, 1, -1], [0, 0, -1], [1, 0, 0], [0, 0, 0]];
  const successOf = (all) => judge([{ success: casesOf(all), spl: casesOf(all) }], 0.02)[0].success;
  const { verdict, moreScenes } = successOf(scenes);
  const grown = (count) => Array.from({ length: count }, (_, i) => scenes[i % 6]);
  assert.equal(verdict, "undecided");
  assert.equal(successOf(grown(6 + moreScenes)).verdict, "better");
  assert.equal(successOf(grown(Math.round(moreScenes / 4))).verdict, "undecided");
});

Deno.test("more seeds of the same result narrow nothing", async () => {
  const summaryOf = async (seeds) => (await run({ agents: ["greedy_bearing", "planner"], seeds })).summary.arms[0];
  const once = await summaryOf(1);
  const twice = await summaryOf(2);
  assert.deepEqual(twice.success, once.success);
  const [{ against, success }] = twice.comparisons;
  assert.deepEqual([against, success.mean, success.wins, success.ties, success.losses], ["planner", -0.75, 0, 3, 9]);
});
