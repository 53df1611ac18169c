import assert from "node:assert/strict";
import { caseProblem } from "../../lib/generators/check_case.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { room, wall } from "../support/run.ts";

const piece = (id, label, center) => ({ id, label, shape: "box", center, size: [1, 1] });

function problemOf(objects, rest = {}) {
  const scene = parseScene(room({
    obstacles: [
      wall("screen", [5, 1], [0.1, 2]),
      piece("near", "sofa", [4, 5]),
      piece("far", "Couch", [9, 5]),
      piece("far/part_1", "Couch", [9, 4.5]),
    ],
    testCase: { task: "object_nav", goal: { objects }, arrivalM: 1, ...rest },
  }));
  return caseProblem(scene, scene.cases[0]);
}

Deno.test("an object_nav case must list every piece that answers a bare request", () => {
  assert.match(problemOf(["far"]), /must list every piece that answers "Find the sofa.": add "near"/);
  assert.match(problemOf(["near"], { request: "Find the sofa." }), /add "far"/);
  assert.equal(problemOf(["far"], { request: "Find the sofa in the corner." }), undefined);
  assert.equal(problemOf(["near", "far"]), undefined);
});

Deno.test("an object_nav case cannot ask for a wall, or for what the scene lacks", () => {
  assert.match(problemOf(["screen"]), /must list pieces of furniture: "screen" is a wall/);
  assert.throws(() => problemOf(["fra"]), /must be the id of an object: got "fra"/);
  assert.throws(() => problemOf([]), /in its "goal"/);
});

Deno.test("an object_nav case with a narrow arrival band needs a request of its own", () => {
  const both = ["near", "far"];
  assert.match(problemOf(both, { arrivalM: 0.5 }), /"arrivalM" must be at least 1/);
  assert.equal(problemOf(both, { arrivalM: 0.5, request: "Stop within 0.5 m of a sofa." }), undefined);
  assert.equal(problemOf(both, { arrivalM: 1.5 }), undefined);
});
