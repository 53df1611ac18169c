import assert from "node:assert/strict";
import { join } from "node:path";
import orca from "../../agents/orca.ts";
import { circleCrossing } from "../../lib/generators/mod.ts";
import { DATA, dataTest, readJson, readText, tempFile } from "../support/files.ts";
import { inMemory } from "../support/in_memory.ts";
import { episode, room, run } from "../support/run.ts";

const arrivals = ({ results }) => results.filter(({ cleanSuccess }) => cleanSuccess).length;

Deno.test("dwa finds its way out of every trap with no map", async () => {
  const evaluation = await run({ agents: ["dwa"], suites: ["traps"] });
  assert.deepEqual([arrivals(evaluation), evaluation.summary.arms[0].isPrivileged], [6, false]);
});

Deno.test("planner steers round the movers of crossing", async () => {
  assert.equal(arrivals(await run({ agents: ["planner"], suites: ["arena"], cases: ["crossing"], seeds: 3 })), 3);
});

Deno.test("planner touches nothing with a robot that brakes slowly", async () => {
  const robot = tempFile("slow.json", {
    drive: "differential",
    maxSpeedMps: 1,
    maxAccelMps2: 0.2,
    maxTurnAccelRadps2: 0.4,
  });
  assert.equal(arrivals(await run({ agents: ["planner"], suites: ["homes"], limit: 7, robots: [robot] })), 7);
});

Deno.test("heuristic arrives at a coarse step", async () => {
  const scene = room({ stepS: 0.3, robot: { drive: "differential", maxSpeedMps: 1 }, testCase: { start: [1, 1, 2] } });
  assert.equal((await episode(scene, "heuristic")).outcome, "arrived");
});

Deno.test("planner crosses the tightest clutter, and crowds", async () => {
  assert.equal(arrivals(await run({ agents: ["planner"], suites: ["clutter"], tags: ["very_tight"], limit: 3 })), 3);
  assert.ok(arrivals(await run({ agents: ["planner"], suites: ["crowds"], limit: 10 })) >= 9);
});

for (const mode of ["invisible", "visible"]) {
  dataTest(`orca has the listed outcome in 97% of CrowdNav's crossings with the robot ${mode}`, async () => {
    const scenes = readJson(DATA, "crowdnav/cases.json").map((starts, i) =>
      circleCrossing(`c${i}`, starts, mode === "visible")
    );
    const names = { arrived: "success", collided: "collision", timed_out: "timeout" };
    const listed = readText(join(DATA, `crowdnav/orca_${mode}.txt`)).trim().split("\n").map((line) =>
      line.split(" ")[1]
    );
    let same = 0;
    for (let i = 0; i < 500; i += 2) same += Number(names[(await inMemory(scenes[i], orca)).outcome] === listed[i]);
    assert.ok(same >= 0.97 * 250, `${same} of 250`);
  });
}
