import assert from "node:assert/strict";
import * as fc from "fast-check";
import { designHome } from "../../lib/generators/homes/generate.ts";
import { furnishedHome } from "../../lib/generators/homes/mod.ts";
import { pointOn } from "../../lib/generators/homes/walls.ts";
import { boundsOf, CollisionGeometry, cornersOf, gapToBoundsM, grow } from "../../lib/geometry/mod.ts";
import { sceneText } from "../../lib/scene/mod.ts";

const HOMES = Array.from({ length: 30 }, (_, seed) => ({ seed, ...designHome(seed), scene: furnishedHome(seed) }));
const SLACK_M = 1e-6;

function overlap(a, b) {
  if (a.shape === "circle") return !new CollisionGeometry([b]).fits(...a.center, a.radiusM - SLACK_M);
  if (b.shape === "circle") return overlap(b, a);
  return [a, b].flatMap(({ yawRad = 0 }) => [yawRad, yawRad + Math.PI / 2]).every((rad) => {
    const [p, q] = [a, b].map((box) => cornersOf(box).map(([x, y]) => x * Math.cos(rad) + y * Math.sin(rad)));
    return Math.min(Math.max(...p), Math.max(...q)) - Math.max(Math.min(...p), Math.min(...q)) > SLACK_M;
  });
}

/** The points, 0.1 m apart, that a disc can reach from a start. Throws if it gets out of the house. */
function flood(scene, rooms, [startX, startY], radiusM) {
  const solids = new CollisionGeometry(scene.obstacles);
  const parts = rooms.flatMap((room) => room.parts);
  const seen = new Set();
  const reached = [];
  const pending = [[Math.round(startX / 10) * 10, Math.round(startY / 10) * 10]];
  while (pending.length > 0) {
    const [x, y] = pending.pop();
    if (seen.has(x * 10_000 + y)) continue;
    seen.add(x * 10_000 + y);
    if (!solids.fits(x / 100, y / 100, radiusM)) continue;
    assert(parts.some((part) => gapToBoundsM(part, x, y) === 0), `${scene.id} leaks at ${x}, ${y}`);
    reached.push([x, y]);
    pending.push([x - 10, y], [x + 10, y], [x, y - 10], [x, y + 10]);
  }
  return reached;
}

const middleOf = (door) => pointOn(door, (door.from + door.to) / 2, 0);

Deno.test("homes have 4 to 9 rooms, and vary in plan", () => {
  const counts = HOMES.map(({ rooms }) => rooms.filter(({ kind }) => kind !== "corridor").length);
  assert.deepEqual([...new Set(counts)].sort(), [4, 5, 6, 7, 8, 9]);
  for (const { scene } of HOMES) {
    for (const kind of ["living room", "kitchen", "bedroom", "bathroom"]) assert(scene.description.includes(kind));
    for (const label of ["sofa", "fridge", "bed", "toilet"]) assert(scene.obstacles.some((o) => o.label === label));
    for (const sideM of scene.bounds.slice(2)) assert(sideM > 8.5 && sideM < 17.1, scene.id);
  }
  const share = (test) => HOMES.filter(test).length / HOMES.length;
  const withCorridor = share(({ rooms }) => rooms.some(({ kind }) => kind === "corridor"));
  assert(withCorridor > 0.5 && withCorridor < 1);
  assert(share(({ rooms }) => rooms.some(({ kind, parts }) => kind !== "corridor" && parts.length > 1)) > 0.4);
  assert(share(({ rooms, doors }) => doors.length >= rooms.length) > 0.1, "loops");
  assert(share(({ scene }) => scene.obstacles.some(({ yawRad }) => yawRad)) > 0.8);
});

Deno.test("doorways are clear gaps of 0.8 to 1.6 m, and private rooms open on to shared ones", () => {
  for (const { scene, doors } of HOMES) {
    const solids = new CollisionGeometry(scene.obstacles);
    for (const door of doors) {
      const [x, y] = middleOf(door);
      const gapM = 2 * solids.clearanceM(x / 100, y / 100);
      assert(gapM > 0.8 - SLACK_M && gapM < 1.6 + SLACK_M, `${scene.id}: ${gapM}`);
      assert(Math.abs(gapM - (door.to - door.from) / 100) < SLACK_M, scene.id);
      const kinds = door.rooms.map(({ kind }) => kind);
      if (kinds.some((kind) => /^(bed|bath)room$/.test(kind))) assert.match(kinds.join(), /corridor|living room/);
    }
  }
});

Deno.test("nothing in a home overlaps", () => {
  for (const { scene: { id, obstacles } } of HOMES) {
    obstacles.forEach((a, i) => {
      const [minX, minY, maxX, maxY] = boundsOf(a);
      for (const b of obstacles.slice(0, i)) {
        const other = boundsOf(b);
        if (other[0] > maxX || other[2] < minX || other[1] > maxY || other[3] < minY) continue;
        assert(!overlap(a, b), `${id}: ${a.id} and ${b.id}`);
      }
    });
  }
});

Deno.test("0.7 m passages reach every room and item, and the outline is closed", () => {
  for (const { scene, rooms, doors } of HOMES.slice(0, 30)) {
    const reached = flood(scene, rooms, middleOf(doors[0]), 0.345);
    for (const { kind, parts } of rooms) {
      const isInside = ([x, y]) => parts.some((part) => gapToBoundsM(grow(part, -30), x, y) === 0);
      assert(reached.some(isInside), `${scene.id}: ${kind}`);
    }
    for (const item of scene.obstacles.filter(({ kind }) => kind === "object")) {
      const area = boundsOf(item);
      assert(reached.some(([x, y]) => gapToBoundsM(area, x / 100, y / 100) < 0.75), `${scene.id}: ${item.id}`);
    }
  }
});

Deno.test("any seed gives one home, in whole centimetres", async () => {
  assert.equal(new Set(HOMES.map(({ scene }) => JSON.stringify(scene.obstacles))).size, HOMES.length);
  await fc.assert(
    fc.property(fc.maxSafeInteger(), (seed) => {
      const scene = furnishedHome(seed);
      assert.equal(scene.id, `home_${seed}`);
      assert.equal(sceneText(scene), sceneText(furnishedHome(seed)));
      assert.doesNotMatch(JSON.stringify([scene.bounds, scene.obstacles]), /\.\d{3}/);
    }),
    { numRuns: 30, seed: 1 },
  );
});
