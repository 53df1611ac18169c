import assert from "node:assert/strict";
import { generateHome } from "../../mod.ts";
import { sceneText, withoutRoomsAndItems } from "../../lib/scene/mod.ts";
import { readText, ROOT } from "../support/files.ts";
import { run } from "../support/run.ts";

const rate = (results) => results.filter(({ success }) => success).length / results.length;

Deno.test("the committed homes are the generator's", () => {
  for (let seed = 0; seed < 12; seed++) {
    const home = { ...withoutRoomsAndItems(generateHome(seed)), tags: [seed < 6 ? "tuning" : "held_out"] };
    assert.equal(readText(ROOT, `scenes/homes/home_${seed}.json`), sceneText(home));
  }
});

Deno.test("homes tells the baselines apart, and reports its halves apart", async () => {
  const { results: planner, summary } = await run({ suites: ["homes"], agents: ["planner"] });
  const detours = planner.filter(({ tags }) => tags.includes("detour"));
  assert.deepEqual([planner.length, rate(planner), detours.length], [84, 1, 49]);
  const sample = { suites: ["homes"], agents: ["heuristic", "greedy_bearing"], tags: ["detour"], sample: 12 };
  const { arms } = (await run(sample)).summary;
  assert.deepEqual(arms.map(({ planned, success }) => [planned, success.mean]), [[12, 1], [12, 0]]);
  assert.ok(planner.every(({ shortestM }) => shortestM >= 3 && shortestM <= 25));
  assert.deepEqual(Object.entries(summary.splits).map(([tag, { scenes, cases }]) => [tag, scenes, cases]), [[
    "tuning",
    6,
    42,
  ], ["held_out", 6, 42]]);
});

Deno.test("every trap stops greedy_bearing and none stops the planner", async () => {
  const { summary } = await run({ suites: ["traps"], agents: ["planner", "greedy_bearing"] });
  assert.deepEqual(summary.arms.map(({ planned, success }) => [planned, success.mean]), [[6, 1], [6, 0]]);
});

Deno.test("a suite can generate its homes as it goes", async () => {
  const { results } = await run({ suites: ["fresh_homes"], agents: ["planner"], limit: 10 });
  assert.deepEqual([[...new Set(results.map(({ scene }) => scene))], rate(results)], [["home_1000", "home_1001"], 1]);
});
