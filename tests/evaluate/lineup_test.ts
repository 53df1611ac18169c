import assert from "node:assert/strict";
import { AgentHost } from "../../lib/agent_host/mod.ts";
import { addBaselines } from "../../lib/evaluate/mod.ts";
import { parseOptions } from "../../lib/evaluate/options/settings.ts";
import { planRun } from "../../lib/evaluate/plan/plan.ts";
import { room, run } from "../support/run.ts";

const FOUR = ["typesafe_policy@scripted", "planner", "greedy_bearing", "random"];

async function plannedArms(options) {
  await using host = new AgentHost();
  const { manifest } = await planRun(parseOptions({ limit: 1, ...options }), host);
  return manifest.arms.map(({ name }) => name);
}

Deno.test("a run that names no agent plans at most six arms, chosen for its cases", async () => {
  assert.deepEqual(await plannedArms({}), [...FOUR, "heuristic", "typesafe_drive@scripted"]);
  assert.deepEqual(await plannedArms({ suites: ["crowds"] }), [...FOUR, "dwa", "orca"]);
  assert.deepEqual(await plannedArms({ suites: ["search"] }), [
    "typesafe_search@scripted",
    "planner",
    "search_ceiling",
    "search_rules",
    "usual_places",
    "nearest_first",
  ]);
});

Deno.test("a run that names an agent gets every baseline", async () => {
  const arms = await plannedArms({ agents: ["orca"], scenes: [room()] });
  assert.deepEqual(arms, ["orca", "dwa", "greedy_bearing", "heuristic", "planner", "random"]);
});

Deno.test("baselines adds those that the six arms leave out", async () => {
  const { dir } = await run({ scenes: [room()], baselines: true });
  const { summary } = await addBaselines(dir, {});
  assert.deepEqual(summary.arms.slice(6).map(({ name, scored }) => [name, scored]), [["dwa", 1]]);
});
