import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { compareRuns } from "../../lib/grade/mod.ts";
import { assertNear, readJson, readText, tempDir } from "../support/files.ts";
import { cli, run, scriptedAgent } from "../support/run.ts";
import { lanes, unrun } from "../support/shards.ts";

const good = (options) => run({ agents: ["greedy_bearing"], scenes: [lanes()], ...options });
const bad = (options) => good({ agents: [scriptedAgent([], "idle")], ...options });
const graded = ({ dir, results }) => ({ manifest: readJson(dir, "run.json"), results });
const compare = (old, next) => compareRuns(graded(old), graded(next));

// Shared by the tests that only read them.
const plain = await good();
const withBaselines = await good({ baselines: true });

Deno.test("compare passes a run against itself, and writes nothing to it", async () => {
  const { dir } = await good();
  Deno.removeSync(join(dir, "results.jsonl"));
  const { code, stdout } = await cli(["compare", dir, dir, "--json"]);
  const { verdict, arms: [arm] } = JSON.parse(stdout);
  assert.deepEqual([code, verdict, arm.success.mean, arm.spl.high, arm.flipped], [0, "pass", 0, 0, []]);
  assert.ok(!existsSync(join(dir, "results.jsonl")));
});

Deno.test("compare exits 4 for a clearly worse run, and lists the flipped cases", async () => {
  const old = withBaselines;
  const next = await bad({ baselines: true });
  const file = join(tempDir(), "a/b.md");
  const { code, stdout } = await cli(["compare", old.dir, next.dir, "--markdown", file]);
  assert.equal(code, 4);
  assert.match(
    stdout,
    /room\/lane5 +100% +0%[^]*mean speed[^]*is worse than the old greedy_bearing on success[^]*Significant drop: greedy_bearing to idle\n$/,
  );
  assert.match(readText(file), /\| 100% to 0% \| -100 \[-100, -\d+\] \|/);
  const reversed = await cli(["compare", next.dir, old.dir]);
  assert.equal(reversed.code, 0);
  assert.match(reversed.stdout, /The new run is better: idle to greedy_bearing\n$/);
});

Deno.test("an outage is neither a drop nor a pass", async () => {
  const old = plain;
  const next = await good();
  unrun(next, (_, i) => i > 1);
  const part = await cli(["compare", old.dir, next.dir]);
  assert.equal(part.code, 3);
  assert.match(part.stdout, /left out: 0 old, 4 new/);
  unrun(next, (_, i) => i <= 1);
  const all = await cli(["compare", old.dir, next.dir]);
  assert.equal(all.code, 3);
  assert.match(all.stdout, /no case that both runs scored/);
});

Deno.test("compare refuses other scenes, and runs with nothing to pair", async () => {
  const old = await good({ limit: 1 });
  const refuses = (next, message) => assert.throws(() => compare(old, next), message);
  refuses(await good({ scenes: [{ ...lanes(), bounds: [0, 0, 11, 6] }] }), /"room" has changed/);
  refuses(await good({ scenes: [lanes(), lanes(1, "hall")] }), /"hall" is only in the new run/);
  refuses(await good({ cases: ["lane1"] }), /a case and seed in common/);
  refuses(await good({ agents: ["planner", "random"], limit: 1, baselines: true }), /must share an arm/);
});

Deno.test("one lost case in six is listed but is no significant drop", () => {
  const old = plain;
  const results = old.results.with(2, { ...old.results[2], success: false, spl: 0 });
  const { verdict, arms: [{ success, flipped }] } = compare(old, { ...old, results });
  assert.deepEqual([verdict, flipped], ["pass", [{ scene: "room", case: "lane2", old: 1, new: 0 }]]);
  // With one more win and one more loss, the 8 differences have a variance of 23/56. t on 5 degrees of freedom is 2.5706.
  assertNear(success.high, -1 / 6 + 2.5706 * Math.sqrt(23 / 56 / 8), 1e-4);
});

Deno.test("compare fails only for a requested arm, and only beyond the margin", () => {
  const old = withBaselines;
  const verdictAfter = (name, dropped, margin) => {
    const results = old.results.map((one) => one.arm === name ? { ...one, spl: one.spl - dropped } : one);
    return compareRuns(graded(old), graded({ ...old, results }), margin).verdict;
  };
  assert.equal(verdictAfter("planner", 0.5), "pass");
  assert.equal(verdictAfter("greedy_bearing", 0.01), "pass");
  assert.equal(verdictAfter("greedy_bearing", 0.01, 0.005), "drop");
});

Deno.test("compare clusters by scene from six scenes, and pairs cases across other seeds", async () => {
  for (const [count, clusteredBy] of [[5, "case"], [6, "scene"]]) {
    const scenes = Array.from({ length: count }, (_, i) => lanes(2, `room${i}`));
    const { arms: [arm] } = compare(await good({ scenes }), await bad({ scenes, seed: 7 }));
    assert.deepEqual([arm.clusteredBy, arm.pairedCases, arm.isDrop], [clusteredBy, 2 * count, true]);
  }
});

Deno.test("compare notes a changed model version, source, latency and instruction", async () => {
  const old = await good({ limit: 2 });
  const next = await good({ limit: 2, latency: 0.2, instruction: "Go slowly" });
  const [before, after] = [old, next].map((one, i) =>
    graded({ ...one, results: one.results.map((result) => ({ ...result, model: `v${i}` })) })
  );
  after.manifest.arms[0].sourceHash = "0";
  assert.deepEqual(compareRuns(before, after).notes, [
    "The latency changed from none to 0.2 s.",
    'The instruction changed from none to "Go slowly".',
    "The model version of greedy_bearing changed from v0 to v1.",
    "The agent source of greedy_bearing changed.",
  ]);
});
