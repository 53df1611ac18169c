import assert from "node:assert/strict";
import { decode } from "fast-png";
import arrowsRandom from "../../../agents/arrows_random.ts";
import { DEFAULT_CAMERA } from "../../../lib/camera/spec.ts";
import { chancesOf } from "../../../lib/grade/mod.ts";
import { DepthPoints } from "../../../lib/planning/mod.ts";
import { arrowsPolicy, randomChooser } from "../../../lib/protocols/arrows/mod.ts";
import { drawArrows, pixelOf } from "../../../lib/protocols/arrows/picture.ts";
import { ARRIVED, stateOf } from "../../../lib/protocols/arrows/questions.ts";
import { randomStream } from "../../../lib/random/mod.ts";
import { parseScene } from "../../../lib/scene/mod.ts";
import { ROBOT_PRESETS } from "../../../lib/scene/robots.ts";
import { taskOf } from "../../../lib/task/mod.ts";
import { assertNear, readJson, ROOT } from "../../support/files.ts";
import { assertReplays, episode, wall } from "../../support/run.ts";
import { completion, modelServer, pick } from "../../support/server.ts";
import { driveCase, driveOracle } from "./oracle.ts";

/** Two rooms with a door of 0.8 m between them, and a sofa round the corner in the second. */
const twoRooms = (robot = {}, start = [1, 1, 0]) => ({
  format: "naveval-scene/1",
  id: "two_rooms",
  bounds: [0, 0, 8, 6],
  robot,
  obstacles: [
    wall("south", [4, 1.5], [0.1, 3]),
    wall("north", [4, 4.9], [0.1, 2.2]),
    { id: "sofa", label: "sofa", shape: "box", center: [6.5, 0.5], size: [2, 0.9] },
  ],
  cases: [{ id: "sofa", task: "object_nav", start, goal: { objects: ["sofa"] } }],
});

const contactsIn = ({ steps }) => steps.filter((step) => step.contact).length;

const ROBOTS = {
  "the usual robot": {},
  ...ROBOT_PRESETS,
  "a sluggish robot": { drive: "differential", maxAccelMps2: 0.4, maxTurnAccelRadps2: 0.8 },
  "a noisy robot": { noise: "typical" },
  "a robot that cannot turn": { limits: { turnRadps: [0, 0] } },
  "a robot with a narrow lidar": { lidar: { beams: 20, fieldRad: 1, rangeM: 2 } },
  "a small camera that looks down": { camera: { width: 96, height: 96, pitchRad: -0.5, mount: [0.1, 0, 0.5] } },
};

for (const [name, robot] of Object.entries(ROBOTS)) {
  Deno.test(`arrows lead through a door of 0.8 m and up to a piece with no contact, for ${name}`, async () => {
    const { outcome, recording } = await driveOracle(parseScene(twoRooms(robot)));
    assert.deepEqual([outcome, contactsIn(recording)], ["arrived", 0]);
  });
}

Deno.test("a chooser that knows the true distances finds its way by arrows in tuning homes", async () => {
  for (const seed of [5000, 5001, 5002]) {
    const home = parseScene(readJson(ROOT, `scenes/object_nav/home_${seed}.json`));
    const { outcome, spl, recording } = await driveOracle(home);
    assert.deepEqual([outcome, spl > 0.5, contactsIn(recording)], ["arrived", true, 0], home.id);
  }
});

Deno.test("arrows_random is late only at its picks, where the robot stands", async () => {
  const scene = parseScene(twoRooms({ maxAccelMps2: 1 }));
  const late = { latencyS: 2, isAlwaysLate: true };
  const { recording } = await driveCase(taskOf(scene, scene.cases[0]), arrowsRandom, late);
  const { decisions, steps } = recording;
  const picks = decisions.filter(chancesOf);
  assert.ok(picks.length > 2);
  assert.deepEqual(decisions.filter(({ appliedStep }) => appliedStep !== undefined), picks);
  for (const { step } of picks) assert.deepEqual(steps[step + 20].pose, steps[step].pose);
  assert.equal(contactsIn(recording), 0);
});

Deno.test("randomChooser() is as likely to stop at one pick as at another", () => {
  const choose = randomChooser({ random: randomStream("stops") });
  const counts = [0, 0, 0, 0];
  for (let trial = 0; trial < 4000; trial++) {
    counts[counts.findIndex((_, i) => choose({ moves: [{ name: "turn left" }], picksLeft: 4 - i }).stops)]++;
  }
  for (const count of counts) assertNear(count, 1000, 100);
});

Deno.test("pixelOf() puts a point of the floor where the depth image has it", async () => {
  const camera = { width: 120, height: 90, pitchRad: -0.4, mount: [0.2, 0.1, 0.6] };
  const situations = [];
  await driveOracle(parseScene(twoRooms({ camera })), undefined, { onPick: (one) => situations.push(one) });
  const frame = situations[0].view.camera;
  const { x, y, z } = new DepthPoints(frame, { x: 0, y: 0, yawRad: 0 }, 100);
  const at = 70 * 120 + 30;
  const [column, row] = pixelOf(frame, [x[at], y[at]]);
  assertNear(z[at], 0, 0.01);
  assertNear(column, 30.5, 0.1);
  assertNear(row, 70.5, 0.1);
});

Deno.test("drawArrows() marks a leg's end, enlarges a small frame, and leaves the frame as it was", () => {
  const frame = { ...DEFAULT_CAMERA, width: 128, height: 96, rgba: new Uint8Array(4 * 128 * 96) };
  const { width, height, data } = decode(drawArrows(frame, [{ arrow: 1, way: [[0, 0], [2.4, 0.8]] }]));
  const [x, y] = pixelOf({ ...DEFAULT_CAMERA, width, height }, [2.4, 0.8]).map(Math.floor);
  const colorAt = (column) => [...data.subarray(3 * (y * width + column), 3 * (y * width + column + 1))];
  assert.deepEqual([width, height, colorAt(x), colorAt(width - x)], [512, 384, [225, 20, 20], [0, 0, 0]]);
  assert.ok(frame.rgba.every((byte) => byte === 0));
});

/** Answers with each move in turn, and then says that the robot has arrived. */
const script = (moves) => (_body, index) => ({
  move: pick(moves[index] ?? "turn left"),
  stop: pick(index < moves.length ? "not in sight" : ARRIVED),
});
const facingSofa = twoRooms({}, [6.5, 3.5, -Math.PI / 2]);

Deno.test("typesafe_arrows asks both questions of one picture, drives what is picked, and replays", async () => {
  await using server = modelServer((body, index) => {
    const ahead = body.state.match(/(follow arrow \d): .* m, straight ahead/)?.[1];
    return script([ahead])(body, index);
  });
  const { outcome, dir } = await episode(facingSofa, "typesafe_arrows", { models: ["jev-1"], baseUrl: server.url });
  assert.deepEqual([outcome, server.received.length], ["arrived", 2]);
  for (const { body: { state, questions, images } } of server.received) {
    assert.deepEqual([Object.keys(questions), images.length], [["move", "stop"], 1]);
    assert.match(state, /Find the sofa\./);
  }
  await assertReplays(dir);
});

Deno.test("typesafe_arrows gives up after maxPicks", async () => {
  await using server = modelServer(script(Array(9).fill("turn left")));
  const options = { models: ["jev-1"], baseUrl: server.url, set: { maxPicks: [3] } };
  const { outcome } = await episode(facingSofa, "typesafe_arrows", options);
  assert.deepEqual([outcome, server.received.length], ["gave_up", 3]);
});

Deno.test("typesafe_arrows sends a chat model one picture a pick, and stops when it says", async () => {
  await using server = modelServer((_body, index) =>
    completion(JSON.stringify({ move: "turn round", stop: index === 0 ? "not in sight" : ARRIVED }))
  );
  const options = { models: ["chat-1"], api: "chat", readout: "json", baseUrl: server.url };
  const { outcome } = await episode(facingSofa, "typesafe_arrows", options);
  const pictures = server.received.map(({ text }) => text.match(/data:image\/png/g).length);
  assert.deepEqual([outcome, pictures], ["false_stop", [1, 1]]);
});

Deno.test("the state says which arrows lead back to floor that the robot has driven", async () => {
  const states = [];
  const agent = {
    ...arrowsRandom,
    start: (context) =>
      arrowsPolicy(context, (situation) => {
        const { moves, history } = situation;
        const ahead = moves.find((move) => move.bearingRad === 0);
        states.push(stateOf(situation));
        return { move: history.length === 1 ? moves.at(-1) : ahead ?? moves[0], stops: history.length === 2 };
      }),
  };
  const scene = parseScene(twoRooms({}, [2, 1, Math.PI / 2]));
  await driveCase(taskOf(scene, scene.cases[0]), agent);
  assert.deepEqual(states.map((state) => state.includes("driven before")), [false, false, true]);
});
