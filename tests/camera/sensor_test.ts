import assert from "node:assert/strict";
import { decode } from "fast-png";
import { Environment } from "../../lib/environment/mod.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { loadCamera } from "../../lib/sensors/mod.ts";
import { taskOf } from "../../lib/task/mod.ts";
import { toPicture } from "../../mod.ts";
import { assertNear, readLines, tempFile, walk } from "../support/files.ts";
import { agentFile, assertRefused, assertReplays, episode, room, run } from "../support/run.ts";

await loadCamera();

const crate = { id: "crate", label: "block", shape: "box", center: [4, 3], size: [1, 1], color: "Red" };

function observe(given) {
  const scene = parseScene(room({ robot: { camera: { width: 65, height: 49 } }, ...given }));
  return new Environment({ task: taskOf(scene, scene.cases[0]), needs: ["camera", "segments"], seed: 0 }).reset();
}
const MIDDLE = 24 * 65 + 32;

Deno.test("the camera shows an obstacle in its colour, and segments name it, the floor and a mover", () => {
  const { camera, segments } = observe({ obstacles: [crate] });
  const [red, green, , alpha] = camera.rgba.subarray(4 * MIDDLE);
  assertNear(camera.depthM[MIDDLE], 2.5, 1e-5);
  assert.ok(red > 2 * green && alpha === 255);
  assert.deepEqual([MIDDLE, 48 * 65, 0].map((pixel) => segments.obstacles[segments.index[pixel]].id).slice(0, 2), [
    "crate",
    "(floor)",
  ]);
  const crowded = observe({ movers: [{ id: "walker", start: [3, 3, 0], radiusM: 0.3 }] });
  assert.equal(crowded.segments.obstacles[crowded.segments.index[MIDDLE]].id, "walker");
  assertNear(crowded.camera.depthM[MIDDLE], 1.85, 0.16);
});

Deno.test("toPicture() crops a frame, and enlarges a small picture by whole pixels", () => {
  const { camera } = observe({ obstacles: [crate] });
  const { width, height, data } = decode(toPicture(camera, [32, 24, 100, 10]));
  assert.deepEqual([width, height], [33 * 28, 10 * 28]);
  assert.deepEqual([...data.subarray(3 * (27 * width + 27)).subarray(0, 3)], [
    ...camera.rgba.subarray(4 * MIDDLE).subarray(0, 3),
  ]);
  assert.throws(() => toPicture(camera, [70, 0, 5, 5]), /must hold some of it/);
});

Deno.test("a frame has the same bytes on every kind of host, and is not stored", async () => {
  const options = { camera: { width: 20, height: 10 } };
  const scene = room({ obstacles: [crate] });
  const script = agentFile(
    `({ note }) => ({ camera }) => (note(camera.width + "_" + camera.rgba.reduce((a, b) => a + b, 0)), { kind: "give_up" })`,
    ["camera"],
  );
  const python = tempFile(
    "eye.py",
    `needs = ["camera"]
def start(context):
    def decide(observation):
        camera = observation["camera"]
        context["note"](f"{camera['rgba'].shape[1]}_{sum(bytes(camera['rgba']))}")
        return {"kind": "give_up"}
    return decide`,
  );
  const episodes = [
    await episode(scene, script, options),
    await episode(scene, script, { ...options, seeds: 8 }),
    await episode(scene, python, options),
  ];
  const notes = episodes.map(({ folder }) =>
    readLines(folder, "recording.jsonl").find(({ events }) => events)?.events[0]
  );
  assert.match(notes[0], /^20_\d+$/);
  assert.deepEqual(notes, [notes[0], notes[0], notes[0]]);
  assert.deepEqual([...walk(episodes[0].folder)].map((file) => file.split("/").at(-1)), ["recording.jsonl"]);
  await assertReplays(episodes[0].dir);
});

Deno.test("too large a frame is refused, and so is a camera on an external robot", async () => {
  const agents = [agentFile("() => () => ({ kind: 'give_up' })", ["camera"])];
  await assertRefused(run({ agents, camera: { width: 4097, height: 1 } }), /4096/);
  assert.throws(() => parseScene(room({ robot: { camera: { height: 5000 } } })), /camera.height.*4096/);
  await assertRefused(
    run({ agents, scenes: [room()], ros: { url: "ws://127.0.0.1:1" } }),
    /needs the channel "camera", which an external robot does not have/,
  );
});
