import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { decode } from "fast-png";
import { Environment } from "../../lib/environment/mod.ts";
import { EpisodeFolder } from "../../lib/recording/mod.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { loadCamera } from "../../lib/sensors/mod.ts";
import { taskOf } from "../../lib/task/mod.ts";
import { toPicture, toPicturePart } from "../../mod.ts";
import { tempFile, walk, write } from "../support/files.ts";
import { hasPackages } from "../support/python.ts";
import { assertReplays, episode, room } from "../support/run.ts";
import { chatReply, modelServer } from "../support/server.ts";

await loadCamera();

const SCENE = room({
  robot: { camera: { width: 65, height: 49 } },
  obstacles: [{ id: "block", shape: "box", center: [4, 3], size: [1, 1], color: "red" }],
});

/** Runs these lines at its first decision, drives on for two more, and gives up. */
const pythonAgent = (lines, declaration = "") =>
  tempFile(
    "eye.py",
    `needs = ["camera", "segments"]
${declaration}
def start(context):
    def decide(observation):
        camera, segments = observation["camera"], observation["segments"]
        if observation["timeS"] == 0:
            ${lines.join("\n            ")}
        return {"kind": "drive", "forwardMps": 0.5, "turnRadps": 0} if observation["timeS"] < 0.25 else {"kind": "give_up"}
    return decide`,
  );

function firstFrame() {
  const scene = parseScene(SCENE);
  return new Environment({ task: taskOf(scene, scene.cases[0]), needs: ["camera"], seed: 0 }).reset().camera;
}

function assertSamePixels(actual, expected) {
  const [one, other] = [actual, expected].map((png) => decode(png, { checkCrc: true }));
  assert.deepEqual([one.width, one.height], [other.width, other.height]);
  assert.ok(one.data.every((byte, i) => byte === other.data[i]));
}

Deno.test("to_picture() gives toPicture()'s pixels, only what is sent is stored, and the run replays", async () => {
  const crops = [null, [32, 24, 100, 10], [-3.5, 20.5, 40.2, 9.9], [0, 24, 65, 1], [64, 48, 1, 1]];
  const agent = pythonAgent([
    `crops = ${JSON.stringify(crops).replace("null", "None")}`,
    'images = {f"view_{i}": context.to_picture(camera, crop) for i, crop in enumerate(crops)}',
    'context.ask({"state": " ".join(images), "images": images, "questions": {"red": {"type": "noul", "instructions": "Red?"}}})',
  ], "asks_model = True");
  await using server = modelServer(() => ({ red: { noul: 1 } }));
  const { message, decisions, folder, dir } = await episode(SCENE, agent, { models: ["m"], baseUrl: server.url });
  assert.equal(decisions, 4, message);
  assert.equal([...walk(folder)].filter((file) => file.endsWith(".png")).length, crops.length);
  const stored = new EpisodeFolder(folder);
  crops.forEach((crop, i) => assertSamePixels(stored.readImage(0, i), toPicture(firstFrame(), crop)));
  const calls = server.received.length;
  await assertReplays(dir);
  assert.equal(server.received.length, calls);
});

Deno.test("to_picture_part() shows a chat model the frame, beside an agent's own picture.py", async () => {
  const agent = pythonAgent([
    'content = [{"type": "text", "text": TEXT}, context.to_picture_part(context.to_picture(camera))]',
    'context.chat({"messages": [{"role": "user", "content": content}]})',
  ], "from picture import TEXT\nchats = True");
  write(join(dirname(agent), "picture.py"), 'TEXT = "Look."');
  await using server = modelServer(() => chatReply({ content: "A block." }));
  const { dir } = await episode(SCENE, agent, { models: ["m"], baseUrl: server.url });
  const [, part] = server.received[0].body.messages[0].content;
  const png = Uint8Array.fromBase64(part.image_url.url.split(",")[1]);
  assert.deepEqual(part, toPicturePart(png));
  assertSamePixels(png, toPicture(firstFrame()));
  await assertReplays(dir);
});

Deno.test("to_picture() refuses a crop outside the frame, and pixels with no alpha", async () => {
  for (
    const [given, expected] of [
      ["camera, (70, 0, 5, 5)", /must hold some of it: got \(70, 0, 5, 5\)/],
      ['{**camera, "rgba": bytes(49 * 65 * 3)}', /"rgba" must be 49 × 65 × 4 bytes: got 9555/],
    ]
  ) assert.match((await episode(SCENE, pythonAgent([`context.to_picture(${given})`]))).message, expected);
});

Deno.test("NumPy takes the camera's arrays shaped and with no copy", { ignore: !hasPackages("numpy") }, async () => {
  const { outcome, message } = await episode(
    SCENE,
    pythonAgent([
      'rgba, depth, index = map(numpy.asarray, (camera["rgba"], camera["depthM"], segments["index"]))',
      "assert (rgba.shape, depth.shape, index.shape) == ((49, 65, 4), (49, 65), (49, 65))",
      'assert (rgba.dtype, depth.dtype, index.dtype) == ("uint8", "float32", "uint16")',
      'assert segments["obstacles"][index[24, 32]]["id"] == "block" and abs(depth[24, 32] - 2.5) < 1e-5',
      "rgba[0, 0, 0] = depth[0, 0] = index[0, 0] = 7",
      'assert camera["rgba"][0, 0, 0] == camera["depthM"][0, 0] == segments["index"][0, 0] == 7',
      'assert context.to_picture({**camera, "rgba": numpy.asfortranarray(rgba)}) == context.to_picture(camera)',
    ], "import numpy"),
  );
  assert.equal(outcome, "gave_up", message);
});
