import assert from "node:assert/strict";
import * as fc from "fast-check";
import { AgentHost } from "../../lib/agent_host/mod.ts";
import { newManifest, UnsavedRun } from "../../lib/evaluate/plan/plan.ts";
import { caseProblem } from "../../lib/generators/mod.ts";
import { episodeSetup } from "../../lib/runner/mod.ts";
import { parseScene, sceneText } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";
import { assertNear } from "../support/files.ts";
import { room, wall } from "../support/run.ts";

const walker = (id, start, goal, maxSpeedMps) => ({ id, radiusM: 0.25, start, goals: [goal], maxSpeedMps });
const AHEAD = walker("ahead", [4, 3, Math.PI], [0.5, 3], 0.05);
const BEHIND = walker("behind", [2, 3, 0], [9, 3], 0.9);

const sceneWith = (movers, rest) =>
  parseScene(room({ robot: { radiusM: 0.25, maxSpeedMps: 1 }, movers, testCase: { start: [3, 3, 0] }, ...rest }));

/** Drives straight ahead, and gives how near each mover's centre came to the robot's. */
function nearestM(scene, steps = 100) {
  const world = new Simulator(scene, scene.cases[0], 0);
  const leastM = scene.movers.map(() => Infinity);
  for (let step = 0; step < steps; step++) {
    world.step({ forwardMps: 1, leftMps: 0, turnRadps: 0 });
    const { pose, movers } = world.state;
    movers.forEach(({ x, y }, i) => leastM[i] = Math.min(leastM[i], Math.hypot(x - pose.x, y - pose.y)));
  }
  return leastM;
}

Deno.test("a mover stops against a disc that another mover, a wall or a shut gap holds up", () => {
  const gap = [wall("left", [4, 4.6250001], [0.1, 2.75]), wall("right", [4, 1.3749999], [0.1, 2.75])];
  const scenes = [
    sceneWith([BEHIND, AHEAD]),
    sceneWith([BEHIND], { obstacles: [wall("across", [4, 3], [0.1, 4])] }),
    sceneWith([BEHIND], { obstacles: gap }),
  ];
  for (const scene of scenes) for (const apartM of nearestM(scene)) assertNear(apartM, 0.5, 1e-6);
});

Deno.test("no mover of a jostling crowd ever overlaps the disc", () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const mover = fc.tuple(between(-3.1, 3.1), between(0.55, 1.5), between(0.05, 2), between(2, 6), between(2.5, 3.5));
  fc.assert(
    fc.property(fc.array(mover, { minLength: 2, maxLength: 8 }), (drawn) => {
      const movers = drawn.map(([angleRad, rangeM, speedMps, ...goal], i) =>
        walker(`m${i}`, [3 + rangeM * Math.cos(angleRad), 3 + rangeM * Math.sin(angleRad), 0], goal, speedMps)
      );
      const scene = sceneWith(movers, { obstacles: [wall("across", [5, 3], [0.1, 1])] });
      return Math.min(...nearestM(scene, 50)) > 0.5 - 1e-6;
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a case is refused if a mover can only be placed on the robot", () => {
  const problem = (startWithin) => {
    const scene = sceneWith([{ id: "placed", radiusM: 0.25, startWithin, goals: [[9, 3]] }]);
    return caseProblem(scene, scene.cases[0]);
  };
  assert.match(problem([2.8, 2.8, 3.2, 3.2]), /the mover "placed" starts on it/);
  assert.equal(problem([2, 2, 4, 4]), undefined);
});

Deno.test("a run that 0.3 began keeps its own rule for movers, and a new run has today's", async () => {
  const scene = sceneWith([BEHIND, AHEAD]);
  const arm = { name: "random", agent: "random", model: null, options: {} };
  const manifest = newManifest({ seeds: [0] }, [arm], [{ id: scene.id, cases: [scene.cases[0].id] }]);
  await using host = new AgentHost();
  const behindM = async (versions) => {
    const run = new UnsavedRun({ ...manifest, versions }, [sceneText(scene)]);
    const { task } = await episodeSetup(run, manifest.episodes[0], host);
    return nearestM(task.scene)[0];
  };
  assert.ok(await behindM({ naveval: "0.3.0-stored" }) < 0.1);
  assertNear(await behindM(manifest.versions), 0.5, 1e-6);
});
