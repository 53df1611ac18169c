import assert from "node:assert/strict";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { readJson, readText, tempDir } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { assertReplays, cli, drive, room, run } from "../support/run.ts";
import { modelServer } from "../support/server.ts";
import { lanes } from "../support/shards.ts";

const rivalsOf = ({ comparisons }) =>
  comparisons.filter(({ isRequested }) => isRequested).map(({ against }) => against);

Deno.test("two requested arms get a verdict in words, with the interval that compare gives", async () => {
  const out = tempDir();
  const { stdout } = await cli([..."eval --agent planner --agent heuristic --no-baselines --out".split(" "), out]);
  assert.match(stdout, /^ +planner is better than heuristic on SPL: \+0\.\d+ \[/m);
  const [planner, heuristic] = readJson(out, "summary.json").arms;
  assert.deepEqual([planner.comparisons[0].verdict, heuristic.comparisons[0].verdict], ["better", "worse"]);
  const [old, next] = [await run({ agents: ["heuristic"] }), await run({ agents: ["planner"] })];
  const { arms: [{ spl, success }] } = JSON.parse((await cli(["compare", old.dir, next.dir, "--json"])).stdout);
  assert.deepEqual([spl.low, success.high], [planner.comparisons[0].spl.low, planner.comparisons[0].success.high]);
});

Deno.test("with many arms, each is compared with the first, and undecided is explained", async () => {
  const { dir, summary: { arms } } = await run({
    agents: ["greedy_bearing"],
    scenes: [lanes()],
    set: { holdS: [0.1, 0.2, 0.3, 0.4, 0.5] },
  });
  assert.deepEqual(arms.slice(1).map(rivalsOf), Array(4).fill([arms[0].name]));
  assert.match(
    readText(dir, "summary.md"),
    /## Head to head[^#]*undecided[^#]*Undecided means/,
  );
});

Deno.test("a sweep of latency gives each value its own twin and baselines", async () => {
  await using server = modelServer(twin);
  const options = {
    agents: ["typesafe_policy"],
    models: ["m"],
    baseUrl: server.url,
    scenes: [room()],
    instruction: "Hurry up",
  };
  const { dir, summary, results } = await run({ ...options, latency: [0, 1], baselines: true });
  const late = summary.arms.find(({ name }) => name === "typesafe_policy@m+latency=1");
  assert.equal(late.twin, "typesafe_policy@scripted+latency=1");
  assert.deepEqual(rivalsOf(late), ["typesafe_policy@m+latency=0"]);
  assert.ok(late.comparisons.every(({ against, isRequested }) => isRequested || against.endsWith("+latency=1")));
  const alone = await run({ ...options, latency: [1], baselines: true });
  assert.equal(2 * alone.results.length, results.length);
  for (const { arm, durationS } of alone.results) {
    const swept = results.find((result) => result.arm === `${arm}+latency=1`);
    assert.deepEqual([swept.durationS, swept.latency, swept.instruction], [durationS, 1, "Hurry up"], arm);
  }
  await assertReplays(dir);
  assert.equal((await cli(["eval", "--resume", "--out", dir, "--latency", "0, 1"])).code, 0);
  assert.match((await cli(["eval", "--latency", "1,fast"])).stderr, /must be seconds from 0 to 600/);
});

Deno.test("an arrival that touched something is no clean success", async () => {
  const scene = room({ testCase: { start: [1, 0.3, -0.05], goal: { point: [9, 0.3] } } });
  const { success, cleanSuccess } = await inMemory(scene, [drive(0.6, 13.2)]);
  assert.deepEqual([success, cleanSuccess], [true, false]);
});
