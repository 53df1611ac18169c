import assert from "node:assert/strict";
import { run } from "../../support/run.ts";

const TWIN = { agents: ["typesafe_costmap"], models: ["scripted"], suites: ["arena"], trace: false };

Deno.test("the twin in every mode, and heuristic, cross open and slalom with SPL of 0.87 or more", async () => {
  const set = { evidence: ["grid", "text", "simulation", "image"] };
  const agents = [...TWIN.agents, "heuristic"];
  const { results } = await run({ ...TWIN, agents, set, cases: ["open", "slalom"], seeds: 2 });
  assert.equal(results.length, 20);
  for (const { arm, scene, spl } of results) assert.ok(spl >= 0.87, `${arm} ${scene} ${spl}`);
});

Deno.test("each preset moves its own measure", async () => {
  for (const evidence of ["grid", "simulation"]) {
    const armUnder = async (instruction, rest = { cases: ["open", "slalom"] }) =>
      (await run({ ...TWIN, set: { evidence: [evidence] }, instruction, ...rest })).summary.arms[0];
    const plain = await armUnder(undefined);
    const home = { suites: ["apartment"], cases: ["bench", "desk"] };
    assert.ok((await armUnder("keep_clear")).meanClearanceM > plain.meanClearanceM);
    assert.ok((await armUnder("prefer_left")).leftShare > plain.leftShare);
    assert.ok((await armUnder("Prefer right")).rightShare > plain.rightShare);
    assert.ok((await armUnder("no_reverse", home)).reverseShare < (await armUnder(undefined, home)).reverseShare);
    assert.equal((await armUnder("hurry")).ignoredInstructions, 0);
  }
});
