import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { importProcthor } from "../../lib/importers/procthor.ts";
import { insideTest } from "../../lib/geometry/mod.ts";
import { distanceField } from "../../lib/route/mod.ts";
import { layoutOf, layoutOfMap } from "../../lib/scene/mod.ts";
import { assertNear, DATA, dataTest, readJson, tempDir, tempFile } from "../support/files.ts";

const at = (x, z, y = 0) => ({ x, y, z });
const rooms = [{ floorPolygon: [at(-9, -9), at(9, -9), at(9, 9), at(-9, 9)] }];
const table = { objectType: "DiningTable", boundingBox: at(2, 0.2, 1) };
const assets = tempFile("sizes.json", { t: table });

function sample(number) {
  const path = join(DATA, `houses/procthor/house_${number}.json`);
  const house = readJson(path);
  return { house, ...importProcthor(house, path) };
}

function roomsReached(house, layout, radiusM) {
  const { x, z } = house.metadata.agent.position;
  const region = layout.regionAround({ shape: "circle", center: [x, z], radiusM: 0 }, 0.5);
  const field = distanceField(layout.solids, radiusM, region);
  return house.rooms.filter(({ floorPolygon }) => {
    const isInside = insideTest({ shape: "polygon", points: floorPolygon.map(({ x, z }) => [x, z]) });
    for (let x = 0.1; x < 25; x += 0.3) {
      for (let y = 0.1; y < 25; y += 0.3) {
        if (isInside(x, y) && layout.solids.fits(x, y, radiusM) && field.distanceM(x, y) < Infinity) return true;
      }
    }
    return false;
  }).length;
}

dataTest("importProcthor() gives house_0 its known figures", () => {
  const { scene, notes } = sample(0);
  assert.match(notes[0], /4 rooms, 32 wall sides and 3 doors.*cut 2 doorways, left 1 shut/);
  assert.equal(scene.obstacles.filter(({ kind }) => kind === "object").length, 52);
  assertNear(scene.obstacles.find(({ label }) => label === "dresser").z[0], 0, 0.01);
});

dataTest("importProcthor() joins every room of every house, and none to the outside", () => {
  for (let number = 0; number < 12; number++) {
    const { house, scene, warnings } = sample(number);
    const bare = layoutOfMap(scene.obstacles.filter(({ kind }) => kind === "wall"));
    assert.deepEqual(warnings, []);
    assert.equal(roomsReached(house, bare, 0.25), 4, `bare house ${number}`);
    assert.equal(roomsReached(house, layoutOf(scene), 0.2), 4, `furnished house ${number}`);
    assert.equal(roomsReached({ ...house, metadata: { agent: { position: at(-3, -3) } } }, bare, 0.05), 0);
  }
});

Deno.test("importProcthor() keeps a wall at any angle once, with its doorway cut from both sides", () =>
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 359 }), (degrees) => {
      const cos = Math.cos(degrees * Math.PI / 180);
      const sin = Math.sin(degrees * Math.PI / 180);
      const ends = [at(0, 0), at(5 * cos, 5 * sin)];
      const walls = [{ id: "a", polygon: ends }, { id: "b", polygon: ends.toReversed() }];
      const doors = [{ wall0: "b", wall1: "a", holePolygon: [at(1, 0), at(2, 0, 2)] }];
      const { scene } = importProcthor({ rooms, walls, doors }, "house.json", { assets });
      assert.deepEqual(scene.obstacles.map(({ size }) => size), [[3, 0.02], [1, 0.02]]);
      assert.ok(layoutOf(scene).solids.fits(3.5 * cos, 3.5 * sin, 0.49));
    }),
    { seed: 1 },
  ));

Deno.test("importProcthor() turns objects clockwise, with either form of sizes, and names unknown assets", () => {
  const children = [{ id: "cup", assetId: "Cup_9", position: at(1, 2, 1) }];
  const objects = [{ id: "t", assetId: "t", position: at(1, 2, 0.5), rotation: at(0, 0, 30), children }];
  for (const file of [assets, tempFile("database.json", { DiningTable: [{ assetId: "t", ...table }] })]) {
    const { scene, warnings } = importProcthor({ rooms, walls: [], objects }, "house.json", { assets: file });
    const [{ label, center, size, yawRad, z }] = scene.obstacles;
    assert.deepEqual([label, center, size, yawRad, z], ["dining table", [1, 2], [2, 0.2], -0.523599, [0, 1]]);
    assert.match(warnings[0], /1 of 2 objects.*"Cup_9"/);
  }
});

Deno.test("importProcthor() asks for --assets when there are no sizes", () => {
  assert.throws(() => importProcthor({ rooms, walls: [] }, join(tempDir(), "house.json")), /--assets/);
});

Deno.test("a door given as boundingBox is the same as one given as holePolygon", () => {
  const walls = [{ id: "w", polygon: [at(0, 0), at(5, 0)] }];
  const [min, max] = [at(1, 0), at(2, 0, 2)];
  const sceneWith = (door) =>
    importProcthor({ rooms, walls, doors: [{ wall0: "w", ...door }] }, "house.json", { assets }).scene;
  assert.equal(sceneWith({ boundingBox: { min, max } }).obstacles.length, 2);
  assert.deepEqual(sceneWith({ boundingBox: { min, max } }), sceneWith({ holePolygon: [min, max] }));
  assert.throws(() => sceneWith({}), /doors\[0\].*"holePolygon" or "boundingBox"/);
});

Deno.test("importProcthor() keeps room types, and puts each portable object on its top-level piece", () => {
  const sized = (objectType) => ({ objectType, boundingBox: at(0.2, 0.2, 0.2) });
  const sizes = { t: table, plate: sized("Plate"), ball: sized("BasketBall"), toaster: sized("Toaster") };
  const object = (id, assetId, ...children) => ({ id, assetId, position: at(0, 0, 1), children });
  const house = {
    rooms: [{ ...rooms[0], roomType: "LivingRoom" }],
    walls: [],
    objects: [
      object("table", "t", object("plate", "plate", object("ball", "ball")), object("toaster", "toaster")),
      object("on_floor", "ball"),
      object("no_size", "unknown", object("stray", "plate")),
    ],
  };
  const options = { assets: tempFile("sizes.json", sizes) };
  assert.throws(() => importProcthor(house, "house.json", options), /lacks "unknown".*--assets.*--allow-missing/);
  const { scene } = importProcthor(house, "house.json", { ...options, allowMissing: true });
  assert.deepEqual(scene.rooms, [{ id: "room_1", label: "living room", points: [[-9, -9], [9, -9], [9, 9], [-9, 9]] }]);
  assert.deepEqual(scene.items, [{ id: "plate", label: "plate", on: "table" }, {
    id: "ball",
    label: "basketball",
    on: "table",
  }]);
  assert.equal(scene.obstacles.find(({ id }) => id === "ball").label, "basket ball");
});
