import assert from "node:assert/strict";
import { join } from "node:path";
import { appearancesOf, buildStage, Camera, DEFAULT_CAMERA } from "../../lib/camera/mod.ts";
import { centerOf } from "../../lib/geometry/mod.ts";
import { openScene } from "../../lib/importers/mod.ts";
import { DATA, dataTest, tempFile } from "../support/files.ts";
import { boxAt, model, worldOf } from "../support/sdf.ts";

const camera = new Camera({ ...DEFAULT_CAMERA, width: 64, height: 48 });

/** Some kinds of furniture that each file must have. */
const KINDS_IN = {
  "houses/procthor/house_1.json": ["bed", "bin", "counter", "fridge", "toilet"],
  "hssd/ground_truth/107734110_175999914.json": ["bed", "piano", "sofa", "television", "toilet"],
  "dimsim/apartment_detections.json": ["bathtub", "bookshelf", "sofa", "stove"],
  "dimsim/apartment_couch.json": ["fridge"],
  "dimsim/manifest.json": ["fridge"],
  "rosmap/nav2/tb3_sandbox.yaml": [],
  "irsim/worlds/obstacle_world.yaml": [],
};

async function assertStages(path, kinds) {
  const { scene } = await openScene(path);
  const built = new Set(appearancesOf(scene).values().map(({ kind }) => kind));
  assert.deepEqual(kinds.filter((kind) => !built.has(kind)), [], path);
  const stage = buildStage(scene);
  assert.ok(stage.mesh.vertices.length > 0 && stage.mesh.vertices.every(Number.isFinite), path);
  const ids = new Set(scene.obstacles.map(({ id }) => id));
  const [x, y] = centerOf(scene.obstacles[0]);
  const { index } = camera.render(stage, { x: x - 2, y: y + 0.5, yawRad: 0 }, [], true);
  assert.ok(index.some((owner) => ids.has(stage.things[owner].id)), path);
}

dataTest("each importer's scene is drawn, with builders for its furniture", async () => {
  for (const [file, kinds] of Object.entries(KINDS_IN)) await assertStages(join(DATA, file), kinds);
});

Deno.test("a Gazebo world is drawn, with builders for its models' names", async () => {
  const models = model("SofaC_01", boxAt("0 0 0.4", "0.9 2 0.8")) +
    model("cafe_table", boxAt("3 0 0.4", "1.5 0.9 0.8"));
  await assertStages(tempFile("room.world", worldOf(models)), ["sofa", "dining table"]);
});
