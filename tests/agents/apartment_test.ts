import assert from "node:assert/strict";
import { readJson, ROOT } from "../support/files.ts";
import { run } from "../support/run.ts";

const armOf = async (agent, options) => (await run({ agents: [agent], ...options })).summary.arms[0];

Deno.test("planner arrives everywhere in the apartment with SPL of 0.99 or more", async () => {
  const { success, spl } = await armOf("planner");
  assert.equal(success.mean, 1);
  assert.ok(spl.mean >= 0.99);
});

Deno.test("planner touches nothing, whatever the robot", async () => {
  const apartment = readJson(ROOT, "scenes/apartment.json");
  const cases = apartment.cases.map((one) => ({ ...one, contact: "end" }));
  const robots = [
    { drive: "differential", maxSpeedMps: 1, maxAccelMps2: 0.5, maxTurnAccelRadps2: 1.5 },
    { drive: "differential", maxSpeedMps: 5, radiusM: 0.34 },
    { maxAccelMps2: 0.5, limits: { forwardMps: [-1, 1], leftMps: [-0.5, 0.5], turnRadps: [0, 0] } },
  ];
  const scenes = robots.map((robot, i) => ({ ...apartment, id: `robot${i}`, robot, cases }));
  assert.deepEqual((await armOf("planner", { scenes })).outcomes, { arrived: 36 });
});

Deno.test("the other baselines spread out on the apartment", async () => {
  assert.equal((await armOf("heuristic")).success.mean, 1);
  assert.ok((await armOf("random", { seeds: 2 })).success.mean <= 0.05);
  const greedy = await armOf("greedy_bearing", { tags: ["detour"] });
  assert.deepEqual([greedy.planned, greedy.success.mean], [9, 0]);
});
