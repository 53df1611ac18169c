import assert from "node:assert/strict";
import { decode } from "fast-png";
import frontierLabels from "../../../agents/frontier_labels.ts";
import typesafeLook from "../../../agents/typesafe_look.ts";
import { Environment } from "../../../lib/environment/mod.ts";
import { fillFrame, FRAMES } from "../../../lib/generators/object_nav/wordings.ts";
import { choiceAnswer } from "../../../lib/model/mod.ts";
import { DepthPoints, Proposer, sightingOf } from "../../../lib/planning/mod.ts";
import { detailsOf, kindsFor, otherKindIn } from "../../../lib/protocols/look/request.ts";
import { parseScene } from "../../../lib/scene/mod.ts";
import { loadCamera } from "../../../lib/sensors/mod.ts";
import { PLACE_NEEDS, taskOf } from "../../../lib/task/mod.ts";
import { inMemory } from "../../support/in_memory.ts";
import { wall } from "../../support/run.ts";

const box = (id, center, size, more) => ({ id, shape: "box", center, size, ...more });

/** Two rooms with a door between. The start shows the blue sofa, and not the red one or the toilet. */
function flat({ objects = ["toilet"], request, robot, start = [1, 1, 1.2] } = {}) {
  return {
    format: "naveval-scene/1",
    id: "flat",
    bounds: [0, 0, 10, 5],
    robot: { drive: "differential", camera: { width: 128, height: 96 }, ...robot },
    obstacles: [
      wall("south", [5, 1.75], [0.1, 3.5]),
      wall("north", [5, 4.7], [0.1, 0.6]),
      box("blue", [2, 4.5], [2, 0.9], { label: "sofa", color: "blue" }),
      box("red", [8.5, 0.5], [2, 0.9], { label: "sofa", color: "red" }),
      box("toilet", [5.5, 0.4], [0.4, 0.7], { label: "toilet" }),
    ],
    cases: [{ id: "a", task: "object_nav", start, request, goal: { objects } }],
  };
}

Deno.test("depth alone proposes the furniture and no wall, once, with a level or a pitched camera", async () => {
  await loadCamera();
  for (const pitchRad of [0, -0.15]) {
    const scene = parseScene(flat({ start: [2, 0.6, Math.PI / 2], robot: { camera: { pitchRad } } }));
    const needs = ["pose", "camera", "segments"];
    const { pose, camera, segments } = new Environment({ task: taskOf(scene, scene.cases[0]), needs, seed: 0 }).reset();
    const proposer = new Proposer();
    const { things } = proposer.propose(sightingOf(camera, pose));
    const shown = things.flatMap(({ pixels }) => pixels.map((pixel) => segments.obstacles[segments.index[pixel]].id));
    assert.deepEqual([...new Set(shown)], ["blue"]);
    assert.ok(things.every(({ point: [aheadM, leftM] }) => aheadM > 3.4 && aheadM < 4.4 && Math.abs(leftM) < 1));
    assert.deepEqual(proposer.propose(sightingOf(camera, pose)).things, []);
  }
});

Deno.test("frontier_labels finds a thing in another room with each kind of robot, and touches nothing", async () => {
  const footprint = [[0.3, 0.2], [-0.3, 0.2], [-0.3, -0.2], [0.3, -0.2]];
  for (const robot of [{}, { drive: "holonomic", noise: "typical" }, { footprint, maxAccelMps2: 1 }]) {
    const { success, steps } = await inMemory(flat({ robot }), frontierLabels);
    assert.deepEqual([success, steps.some(({ contact }) => contact)], [true, false], JSON.stringify(robot));
  }
});

Deno.test("a true label alone stops at the first sofa, whatever its colour", async () => {
  const { success, steps } = await inMemory(flat({ objects: ["red"], request: "Find the red sofa." }), frontierLabels);
  assert.ok(!success && steps.at(-1).pose[0] < 5);
});

/** The colour of a picture's strongly coloured pixels, if it has many. */
function colorIn(png) {
  const { data } = decode(png);
  const counts = { red: 0, blue: 0 };
  for (let at = 0; at < data.length; at += 3) {
    if (data[at] > 2.5 * data[at + 1]) counts.red++;
    if (data[at + 2] > 2 * data[at]) counts.blue++;
  }
  return Object.keys(counts).find((color) => counts[color] > data.length / 3 / 8);
}

/** `typesafe_look`, with a model that gives the option that `pick` names three times the weight of any other. */
function lookingWith(pick) {
  const ask = ({ questions, images }) => {
    const [[id, { criteria }]] = Object.entries(questions);
    const picked = pick(id, images && colorIn(images.picture));
    const weights = Object.keys(criteria).map((
      option,
    ) => [option, picked.weights?.[option] ?? (option === picked ? 3 : 1)]);
    return Promise.resolve({ answers: { [id]: choiceAnswer(picked.choice ?? picked, Object.fromEntries(weights)) } });
  };
  return { ...typesafeLook, start: (context) => typesafeLook.start({ ...context, ask }) };
}

Deno.test("typesafe_look passes a sofa whose colour does not fit", async () => {
  const agent = lookingWith((id, color) => ({ wanted: "sofa", kind: color ? "sofa" : "wall", color })[id]);
  assert.equal((await inMemory(flat({ objects: ["red"], request: "Find the red sofa." }), agent)).success, true);
  assert.equal((await inMemory(flat({ objects: ["blue"], request: "Find the blue sofa." }), agent)).success, true);
});

Deno.test("typesafe_look ends at the likeliest thing if the model accepts none", async () => {
  const agent = lookingWith((id, color) =>
    id === "wanted" ? "sofa" : { choice: "wall", weights: { wall: 9, sofa: color === "red" ? 8 : 1 } }
  );
  assert.equal((await inMemory(flat({ objects: ["red"], request: "Find the sofa." }), agent)).success, true);
});

Deno.test("a request's details are read by whole words, and an unusual kind becomes an option", () => {
  const details = (request, kind) => detailsOf(request, kind).map(({ id, wanted }) => [id, wanted]);
  assert.deepEqual(details("Find the RED bed in the bedroom, by the desk.", "bed"), [
    ["color", "red"],
    ["room", "bedroom"],
    ["neighbour", "desk"],
  ]);
  assert.deepEqual(details("Find the bin by the kitchen counter.", "bin"), [["neighbour", "kitchen counter"]]);
  assert.deepEqual(details("Find the armchair, as I am tired.", "armchair"), []);
  assert.deepEqual(kindsFor("Find the Forklift.").slice(24), ["forklift"]);
  assert.equal(kindsFor("Find the couch.").length, 24);
  assert.deepEqual(PLACE_NEEDS.filter(({ request }) => kindsFor(request).length > 24), []);
});

Deno.test("an unusual kind is read from every wording that scene cases writes", () => {
  const details = { named: "", by_color: "red", by_room: "living room", by_neighbour: "sofa" };
  for (const [tag, detail] of Object.entries(details)) {
    for (const frame of FRAMES[tag].tuning) {
      assert.equal(otherKindIn(fillFrame(frame, "side table", detail)), "side table", frame);
      assert.equal(otherKindIn(fillFrame(frame, "bed", detail)), undefined, frame);
    }
  }
  assert.equal(otherKindIn("Take me to the couch by the bed\n"), "sofa");
  assert.equal(otherKindIn("Find the  ."), undefined);
});

Deno.test("frontier_labels goes to a kind in other words, and not to the neighbour that the request names", async () => {
  const scene = flat({ request: "Look for the lavatory next to the sofa." });
  assert.equal((await inMemory(scene, frontierLabels)).success, true);
});

Deno.test("DepthPoints has some points, and not too many, whatever the frame's shape", () => {
  for (const [width, height] of [[1, 1], [4096, 8], [1, 4096], [128, 4096]]) {
    const depthM = new Float32Array(width * height).fill(2);
    const frame = { width, height, depthM, fieldRad: 1, mount: [0, 0, 1], pitchRad: 0 };
    const { x } = new DepthPoints(frame, { x: 0, y: 0, yawRad: 0 }, 70);
    assert.ok(x.length > 0 && x.length <= 2 ** 16 && x.every((aheadM) => aheadM === 2), `${width} × ${height}`);
  }
});
