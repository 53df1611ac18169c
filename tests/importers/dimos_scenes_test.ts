import assert from "node:assert/strict";
import { join } from "node:path";
import { caseProblem } from "../../lib/generators/check_case.ts";
import { importDetections } from "../../lib/importers/detections.ts";
import { importEarlyScene } from "../../lib/importers/early_scene.ts";
import { boundsOfAll } from "../../lib/geometry/mod.ts";
import { assertNear, DATA, dataTest, readJson, tempFile } from "../support/files.ts";

dataTest("importDetections() joins the HSSD home to its cases", () => {
  const id = "107734110_175999914";
  const cases = join(DATA, `hssd/cases/${id}.json`);
  const { scene, warnings } = importDetections(readJson(DATA, `hssd/ground_truth/${id}.json`), "home.json", { cases });
  const walls = scene.obstacles.filter(({ kind }) => kind === "wall");
  assert.deepEqual([scene.obstacles.length, walls.length, scene.cases.length, warnings], [84, 20, 8, []]);
  boundsOfAll(walls).forEach((edgeM, side) => assertNear(scene.bounds[side], edgeM, 0.01));
  assert.deepEqual(scene.cases.slice(4, 6).map((testCase) => testCase.id), [`${id}_couch`, `${id}_couch_2`]);
  const problems = scene.cases.map((testCase) => caseProblem(scene, testCase)).filter(Boolean);
  assert.equal(problems.length, 1, problems.join("\n"));
  assert.match(problems[0], /outside the goal region/);
});

Deno.test("importDetections() reads inline cases, names a lost one and refuses another scene's", () => {
  const testCase = { label: "Arm Chair", spawn_xyz: [1, 2, 0], spawn_yaw_deg: 90, difficulty: "Hard" };
  const data = {
    scene_id: "flat",
    detections: [{ id: 7, label: "chair", center_xyz: [0, 0, 0.5], size_xyz: [1, 1, 1] }],
    cases: [{ ...testCase, object_id: "gone" }, { ...testCase, object_id: 7 }],
  };
  const { scene: { cases: [kept, ...rest] }, warnings } = importDetections(data, "flat.json");
  assert.deepEqual([kept.id, kept.start, kept.tags, rest], ["flat_arm_chair_2", [1, 2, 1.570796], ["hard"], []]);
  assert.match(warnings[0], /"flat_arm_chair".*"gone"/);
  const cases = tempFile("cases.json", { scene_id: "villa", cases: [] });
  assert.throws(() => importDetections(data, "flat.json", { cases }), /"scene_id" must be .*"flat": got "villa"/);
});

dataTest("importEarlyScene() gives the couch scene a case that can be driven", () => {
  const { scene, warnings } = importEarlyScene(readJson(DATA, "dimsim/apartment_couch.json"), "couch.json");
  assert.equal(scene.obstacles.length, 30);
  assert.deepEqual(scene.cases[0].goal, { object: "l_shaped_sectional" });
  assert.equal(caseProblem(scene, scene.cases[0]), undefined);
  assert.match(warnings[0], /no start/);
});

Deno.test("importEarlyScene() keeps a given start, and asks for one where none fits", () => {
  const data = { goal: { xy: [0.5, 0.5] }, room_bounds: [0, 0, 6, 6], obstacles: [] };
  const { scene: { cases: [testCase] }, warnings } = importEarlyScene({ ...data, robot_xy: [4, 5] }, "a.json");
  assert.deepEqual([testCase.start, testCase.goal, warnings], [[4, 5, 0], { point: [0.5, 0.5] }, []]);
  assert.throws(() => importEarlyScene({ ...data, room_bounds: [0, 0, 1, 1] }, "a.json"), /"start" must be given/);
});

Deno.test("importDetections() refuses a file that lost boxes, and a case whose target is ambiguous", () => {
  const box = { id: 7, label: "chair", center_xyz: [0, 0, 0.5], size_xyz: [1, 1, 1] };
  const short = { count: 2, detections: [box] };
  assert.throws(() => importDetections(short, "a.json"), /2 boxes .* got 1.*--allow-missing/);
  assert.equal(importDetections(short, "a.json", { allowMissing: true }).scene.obstacles.length, 1);
  const cases = [{ label: "chair", object_id: 7, spawn_xyz: [3, 3, 0] }];
  assert.throws(() => importDetections({ detections: [box, box], cases }, "a.json"), /several have the id "7"/);
});
