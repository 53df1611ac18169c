import assert from "node:assert/strict";
import { readJson } from "../../support/files.ts";
import { episode, room, run, wall } from "../../support/run.ts";
import { modelServer, pick } from "../../support/server.ts";

const ROBOTS = {
  plain: {},
  omni: { drive: "holonomic", limits: { turnRadps: [0, 0] } },
  forward_only: { limits: { forwardMps: [0, 0.6] } },
  sluggish: { maxAccelMps2: 0.5, maxTurnAccelRadps2: 1 },
  blinkered: { lidar: { fieldRad: 1.5, beams: 40 } },
};
const TWIN = { models: ["scripted"] };

const baffles = (id, testCase = {}) =>
  room({
    id,
    robot: { drive: "differential", radiusM: 0.2, ...ROBOTS[id] },
    obstacles: [wall("low", [4, 2], [0.4, 4]), wall("high", [6.5, 4.5], [0.4, 3])],
    testCase: { contact: "end", arrivalM: 0.3, ...testCase },
  });

Deno.test("the safety net holds for every robot, when answers are later than the hold too", async () => {
  for (const wanted of ["F", "B"]) {
    await using server = modelServer(({ questions: { command: { criteria } } }) => ({
      command: pick(wanted in criteria ? wanted : Object.keys(criteria)[0]),
    }));
    const { results } = await run({
      scenes: Object.keys(ROBOTS).map((id) => baffles(id, { timeLimitS: 25 })),
      agents: ["typesafe_costmap"],
      baseUrl: server.url,
      set: { evidence: ["simulation"] },
      latency: 1.5,
    });
    assert.deepEqual(results.map(({ outcome }) => outcome), Object.keys(ROBOTS).map(() => "timed_out"), wanted);
  }
});

Deno.test("a robot that cannot turn is checked along the line that it really takes", async () => {
  const set = { evidence: ["simulation"], holdS: [4] };
  assert.notEqual((await episode(baffles("omni"), "typesafe_costmap", { ...TWIN, set })).outcome, "collided");
});

Deno.test("the question gives the real running time, and only commands that the robot can do", async () => {
  const robot = { drive: "differential", limits: { forwardMps: [0, 0.6], turnRadps: [-Math.PI / 6, Math.PI / 6] } };
  const scene = room({ robot, testCase: { timeLimitS: 1 } });
  const { folder } = await episode(scene, "typesafe_costmap", { ...TWIN, latency: 1.45 });
  const { instructions, criteria } = readJson(folder, "000-request.json").questions.command;
  assert.match(instructions, /next 1.5 s/);
  assert.equal(Object.keys(criteria).length, 13);
  // The command runs for three holds, so it is slowed to cover the ground of two.
  assert.match(criteria.L, / 20 deg\/s/);
});

Deno.test("heuristic does not creep into a wall on very short holds", async () => {
  assert.notEqual((await episode(baffles("plain"), "heuristic", { set: { holdS: [0.1] } })).outcome, "collided");
});

Deno.test("planner does not crash a robot that brakes slowly, on long holds", async () => {
  for (const options of [{ set: { hold: ["adaptive"] }, latency: 1.5 }, { set: { holdS: [4] } }]) {
    assert.notEqual((await episode(baffles("sluggish"), "planner", options)).outcome, "collided");
  }
});
