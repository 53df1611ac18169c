import assert from "node:assert/strict";
import { openScene } from "../../lib/importers/mod.ts";
import { isNamedWall } from "../../lib/importers/wall_names.ts";
import { tempFile } from "../support/files.ts";
import { boxAt, model, worldOf } from "../support/sdf.ts";

const BLOCK = { shape: "box", center: [0, 0], size: [0.5, 0.5] };
const SLAB = { ...BLOCK, size: [3, 0.1] };
const verdicts = (path) => [BLOCK, SLAB].map((shape) => isNamedWall(path.split("/"), shape));

Deno.test("a name is a wall's if wall is what it names", () => {
  const walls = "wall,WALLS,Wall_12,wall3,north_wall,wall-south-seg-2,yard-wall-east,RoomWall_01,warehouse_WallB_01," +
    "northwall,wallnorth,brick wall,wall_with_door,wall_behind_sofa,grey_wall_0_clone,house/Wall_0,wall/box,tv_wall";
  for (const name of walls.split(",")) assert.deepEqual(verdicts(name), [true, true], name);
  const things = "Wallet,wall_cabinet,WallClock_2,wall-mounted hood,Wall shelves,wall_benches,wallpaper,swallow," +
    "wallaby,box_near_wall,kitchen wall cabinet,cabinet/back_wall,north_wall/shelf,chair,";
  for (const name of things.split(",")) assert.deepEqual(verdicts(name), [false, false], name);
});

Deno.test("the shape decides where the words do not", () => {
  for (const name of ["wall_pantry", "wall_safe", "Wally"]) assert.deepEqual(verdicts(name), [false, true], name);
});

Deno.test("every importer that reads names tells walls from things alike", async () => {
  const names = ["Wallet", "wall_cabinet", "wall-clock", "north_wall", "wall-2"];
  const files = {
    "a.sdf": worldOf(names.map((name, x) => model(name, boxAt(`${x} 0 0.3`, "0.3 0.3 0.6"))).join("")),
    "boxes.json": {
      detections: names.map((id, x) => ({ id, label: id, center_xyz: [x, 0, 0.3], size_xyz: [0.3, 0.3, 0.6] })),
    },
    "early.json": {
      goal: { xy: [5, 5] },
      start: [1, 5],
      room_bounds: [0, 0, 6, 6],
      obstacles: names.map((label, x) => ({ label, min_xy: [x, 0], max_xy: [x + 0.3, 0.3] })),
    },
  };
  for (const [name, content] of Object.entries(files)) {
    const { scene } = await openScene(tempFile(name, content));
    assert.deepEqual(scene.obstacles.map(({ kind }) => kind), ["object", "object", "object", "wall", "wall"], name);
  }
});
