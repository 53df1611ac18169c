import assert from "node:assert/strict";
import { join } from "node:path";
import { indoorArea, withCases, withSearchCases } from "../../lib/generators/mod.ts";
import { isWithin, toBody } from "../../lib/geometry/mod.ts";
import { openScene } from "../../lib/importers/mod.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { readJson, readText, tempDir, write } from "../support/files.ts";
import { cli } from "../support/run.ts";

const ROOM = [8, 8, 14, 12];

/** A room of two halves on a page, with a doorway to the outside. */
function mapFile({ page, yaw = 0, image = "map.pgm", freeThresh = 0.25 }) {
  const dir = tempDir();
  const shadeAt = (x, y) => {
    if (x < 80 || x > 140 || y < 80 || y > 120) return typeof page === "function" ? page(x, y) : page;
    const isDoorway = y === 80 && x > 90 && x < 102;
    return (x % 60 === 20 || y % 40 === 0 || (x === 110 && y < 108)) && !isDoorway ? 0 : 254;
  };
  const shades = Array.from({ length: 220 * 200 }, (_, i) => shadeAt(i % 220, 199 - Math.floor(i / 220)));
  write(join(dir, "map.pgm"), `P2 220 200 255 ${shades.join(" ")}`);
  const text =
    `image: ${image}\nresolution: 0.1\norigin: [0, 0, ${yaw}]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: ${freeThresh}\n`;
  return write(join(dir, "map.yaml"), text);
}

const endsOf = ({ cases }) => cases.flatMap(({ start, goal }) => [start, goal.point]);

Deno.test("cases keep to the mapped, enclosed floor, on a grey or white page and on a turned map", async () => {
  for (const [page, yaw] of [[205, 0], [216, 0.7], [254, 0], [254, 0.7]]) {
    const { scene, warnings } = await openScene(mapFile({ page, yaw }));
    assert.equal(warnings.some((warning) => warning.includes("--grey-is-floor")), page < 254);
    assert.equal(scene.obstacles[0].rows[0], (page < 254 ? "#" : ".").repeat(220));
    const ends = endsOf(withCases(scene, 8, 0, indoorArea(scene)));
    assert.equal(ends.filter((end) => isWithin(ROOM, ...toBody({ x: 0, y: 0, yawRad: yaw }, end))).length, 16);
  }
});

Deno.test("cases stay indoors where the grey is noisy, has a white margin, or the lidar saw out of the door", async () => {
  const pages = [
    (x, y) => 204 + (x * 7 + y * 3) % 4,
    (x, y) => x < 40 || x > 180 || y < 40 || y > 160 ? 254 : 205,
    (x, y) => y > 30 && y < 80 && Math.abs(x - 96) < 5 + (80 - y) / 2 ? 254 : 205,
  ];
  for (const page of pages) {
    const { scene } = await openScene(mapFile({ page }));
    assert.equal(endsOf(withCases(scene, 8, 0, indoorArea(scene))).filter((end) => isWithin(ROOM, ...end)).length, 16);
  }
});

Deno.test("scene cases says that it keeps indoors, and takes another area or one named case", async () => {
  const map = join(tempDir(), "map.json");
  const out = join(tempDir(), "scene.json");
  await cli(["scene", "import", mapFile({ page: 205 }), "--grey-is-floor", "--out", map]);
  const { stdout, stderr } = await cli(["scene", "cases", map, "--count", "1", "--out", out]);
  assert.match(stdout, /^Cases keep to .* enclosed floor.*--area/m);
  assert.doesNotMatch(stderr, /enclosed floor/);
  await cli(["scene", "cases", out, "--area", "7,7,0,0", "--count", "2", "--out", out]);
  await cli(["scene", "cases", out, "--start", "9,9,1.5", "--goal", "13,9", "--out", out]);
  const { cases: [, ...added] } = readJson(out);
  assert.ok(endsOf({ cases: added.slice(0, 2) }).every(([x, y]) => x <= 7 && y <= 7));
  assert.deepEqual([added[2].start, added[2].goal, added[2].tags.includes("detour")], [
    [9, 9, 1.5],
    { point: [13, 9] },
    true,
  ]);
  const inWall = await cli(["scene", "cases", out, "--start", "8.05,10,0", "--goal", "13,9", "--out", out]);
  assert.deepEqual([inWall.code, /"start" must be at least/.test(inWall.stderr), readJson(out).cases.length], [
    2,
    true,
    4,
  ]);
  await cli(["scene", "draw", out, "--out", `${out}.svg`]);
  assert.deepEqual(["x, m", "y, m", "22", "18"].filter((text) => !readText(`${out}.svg`).includes(`>${text}<`)), []);
});

Deno.test("a stale image path and a yaw of nan are read, with warnings", async () => {
  for (
    const [image, yaw] of [["/home/robot/maps/map.pgm", "-nan"], ["C:\\maps\\map.pgm", ".nan"], [
      "../old/map.pgm",
      "nan",
    ]]
  ) {
    const { scene, warnings } = await openScene(mapFile({ page: 205, freeThresh: 0.196, image, yaw }));
    assert.deepEqual([scene.bounds, warnings.length], [[0, 0, 22, 20], 2]);
    assert.match(warnings.join(), /does not exist; took.*took it as 0/);
  }
});

const sceneWith = (obstacles, more) =>
  parseScene({ format: "naveval-scene/1", id: "arena", bounds: [-8, -8, 8, 8], obstacles, ...more }, "arena");
const SQUARE = [[-2.5, -2.5], [2.5, -2.5], [2.5, 2.5], [-2.5, 2.5]];
const ARENA = { id: "fence", kind: "wall", shape: "polyline", points: [...SQUARE, SQUARE[0]] };
const isInArena = ([x, y]) => isWithin([-2.5, -2.5, 2.5, 2.5], x, y);

Deno.test("cases keep within an arena of shapes, whether they are walls or things and the bounds solid or open", () => {
  const crates = SQUARE.map(([x, y], i) => {
    const [nextX, nextY] = SQUARE[(i + 1) % 4];
    const size = [Math.abs(nextX - x) + 0.1, Math.abs(nextY - y) + 0.1];
    return { id: `crate_${i}`, shape: "box", center: [(x + nextX) / 2, (y + nextY) / 2], size };
  });
  const withDoor = { ...ARENA, points: [...SQUARE, [-2.5, -1.5]] };
  for (
    const [obstacles, openBounds] of [[[ARENA], true], [[ARENA], false], [crates, true], [crates, false], [
      [withDoor],
      true,
    ]]
  ) {
    const scene = sceneWith(obstacles, { openBounds });
    assert.equal(endsOf(withCases(scene, 3, 0, indoorArea(scene))).filter(isInArena).length, 6);
  }
});

Deno.test("a search starts within an arena, and a shelf against its wall is a target", () => {
  const shelf = { id: "shelf", label: "shelf", shape: "box", center: [2.42, 1.8], size: [0.15, 1] };
  const scene = sceneWith([ARENA, shelf], { openBounds: true, items: [{ id: "mug", label: "mug", on: "shelf" }] });
  const { cases } = withSearchCases(scene, 2, 0, indoorArea(scene)).scene;
  assert.ok(cases.length > 0 && cases.every(({ start }) => isInArena(start)));
  assert.deepEqual(withCases(scene, 1, 0, indoorArea(scene)).cases[0].goal, { object: "shelf" });
});

Deno.test("a hall is used whole, though it holds an office or a closed store", () => {
  const desk = { id: "desk", label: "desk", shape: "box", center: [6, 6], size: [1, 1] };
  assert.equal(indoorArea(sceneWith([{ ...ARENA, points: [...SQUARE, [-2.5, -1.5]] }])), undefined);
  assert.equal(indoorArea(sceneWith([ARENA, desk])), undefined);
});
