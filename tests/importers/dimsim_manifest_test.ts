import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { importDimsimManifest } from "../../lib/importers/dimsim_manifest.ts";
import { gltfBounds } from "../../lib/importers/gltf_bounds.ts";
import { boundsOf, distanceM } from "../../lib/geometry/mod.ts";
import { assertNear, DATA, dataTest, readJson, tempFile } from "../support/files.ts";

const xyz = (x, y, z) => ({ x, y, z });
const item = (id, file, position, more = {}) => ({
  id,
  title: id,
  transform: { position },
  states: [{ file }],
  ...more,
});
const assertAllNear = (actual, expected) => expected.forEach((value, i) => assertNear(actual[i], value, 2e-4));
const beside = (model) => join(dirname(model), "manifest.json");
const cube = (nodes, accessor = { min: [0, 0, 0], max: [1, 1, 1] }) =>
  tempFile("a cube.gltf", {
    scenes: [{ nodes: [0] }],
    nodes,
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [accessor],
  });

dataTest("gltfBounds() measures the sample models", () => {
  const expected = {
    "kaykit/couch.gltf": [-1.5, 0, -0.75, 1.5, 1.2241, 0.85],
    "kaykit/chair_A.gltf": [-0.375, 0, -0.4701, 0.375, 1.2583, 0.375],
    "kaykit/table_medium.gltf": [-1, 0, -1, 1, 1, 1],
    "kaykit/bed_double_A.gltf": [-1.55, 0, -1.5, 1.55, 1, 1.5],
    "kenney/building-garage.glb": [-0.5, 0, -0.5, 0.5, 0.55, 0.5],
    "kenney/pavement-fountain.glb": [-0.5, 0, -0.5, 0.5, 0.536, 0.5],
    "kenney/road-straight-lightposts.glb": [-0.5, 0, -0.5, 0.5, 0.55, 0.5],
  };
  for (const [file, ends] of Object.entries(expected)) {
    const { min, max } = gltfBounds(tempFile("alone", Deno.readFileSync(join(DATA, "gltf", file))));
    assertAllNear([...min, ...max], ends);
  }
});

Deno.test("gltfBounds() follows nested transforms and quantisation, and refuses a loop", () => {
  const { min, max } = gltfBounds(cube([
    { translation: [10, 0, 0], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], children: [1] },
    { matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 0, 1], children: [2] },
    { scale: [2, 3, 4], mesh: 0 },
  ], { min: [0, 0, 0], max: [255, 255, 255], componentType: 5121, normalized: true }));
  assertAllNear([...min, ...max], [10, 2, -3, 14, 5, -1]);
  assert.throws(() => gltfBounds(cube([{ children: [0] }])), /must form a tree/);
});

dataTest("importDimsimManifest() scales and turns the current state's model about its pivot", async () => {
  const model = tempFile("couch.gltf", Deno.readFileSync(join(DATA, "gltf/kaykit/couch.gltf")));
  const { scene, warnings } = await importDimsimManifest([{
    id: "couch",
    transform: { position: xyz(1, 0.6, 2), rotation: xyz(0, Math.PI / 2, 0), scale: xyz(2, 1, 1) },
    _shapePivotCenter: xyz(0, 0.6, 0.05),
    currentStateId: "b",
    states: [{ id: "a", file: "gone.glb" }, { id: "b", file: "couch.gltf" }],
  }, item("hung", "couch.gltf", xyz(0, 1.5, 0))], beside(model));
  assert.deepEqual([scene.obstacles.length, warnings], [1, []]);
  assertAllNear([...boundsOf(scene.obstacles[0]), ...scene.obstacles[0].z], [-1, 0.2, 5, 1.8, 0, 1.2241]);
});

Deno.test("importDimsimManifest() does not take the pivot off a centred model again", async () => {
  const model = cube([{ mesh: 0, translation: [-0.5, -0.5, -0.5] }]);
  const items = [item("box", "a cube.gltf", xyz(1, 0.5, 2), { _shapePivotCenter: xyz(3, 0.5, 1) })];
  assert.deepEqual((await importDimsimManifest(items, beside(model))).scene.obstacles[0].center, [2, 1]);
});

Deno.test("importDimsimManifest() warns once of pointers and missing models", async () => {
  const model = tempFile("a.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
  const items = [item("sofa", "a.glb", xyz(0, 0.4, 0)), item("bed", "b.glb", xyz(3, 0.4, 0))];
  const { scene, warnings } = await importDimsimManifest(items, beside(model), { halfExtentM: 0.3 });
  assert.deepEqual(scene.obstacles.map(({ size }) => size), [[0.6, 0.6], [0.6, 0.6]]);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /1 missing, 1 Git LFS.*"sofa", "bed"/);
});

dataTest("importDimsimManifest() finds what stands in the apartment without its models", async () => {
  const path = join(DATA, "dimsim/manifest.json");
  const { scene } = await importDimsimManifest(readJson(path), path);
  const truth = readJson(DATA, "dimsim/apartment_detections.json").detections.slice(0, 87);
  const standing = truth.filter(({ center_xyz, size_xyz }) => center_xyz[2] - size_xyz[2] / 2 <= 0.15);
  for (const { id, center } of scene.obstacles) {
    assert.ok(distanceM(center, standing.find((box) => box.id === id).center_xyz) < 0.15, id);
  }
  // The oak and the shower are centred as high as things on walls.
  assert.deepEqual([scene.obstacles.length, standing.length], [32, 34]);
});

Deno.test("importDimsimManifest() keeps what hangs low over free floor, but not what lies on furniture", async () => {
  const model = cube([{ mesh: 0 }]);
  const places = { chest: xyz(0, 0, 0), cushion: xyz(0, 0.5, 0), cabinet: xyz(4, 0.5, 0), lamp: xyz(8, 2, 0) };
  const items = Object.entries(places).map(([id, position]) => item(id, "a cube.gltf", position));
  const { scene, warnings } = await importDimsimManifest(items, beside(model));
  assert.deepEqual([scene.obstacles.map(({ id }) => id), warnings], [["chest", "cabinet"], []]);
});
