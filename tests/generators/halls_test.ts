import assert from "node:assert/strict";
import { indoorArea, withCases } from "../../lib/generators/mod.ts";
import { toBody, toWorld } from "../../lib/geometry/mod.ts";
import { parseScene } from "../../lib/scene/mod.ts";

const thing = (label, x, y, lengthM, widthM) => ({ label, shape: "box", center: [x, y], size: [lengthM, widthM] });
const wall = (...box) => ({ ...thing("wall", ...box), kind: "wall" });
const pen = (x, y, lengthM, widthM) =>
  [-0.5, 0.5].flatMap((side) => [wall(x, y + side * widthM, lengthM, 0.2), wall(x + side * lengthM, y, 0.2, widthM)]);

/** A hall of 20 × 12 m about the origin, but for its east and south sides. */
const SHELL = [wall(0, 6, 20, 0.2), wall(-10, 0, 0.2, 12)];
const MACHINES = [[-6, 3], [0, 3], [6, 3], [-5, -2], [4, -2]].map(([x, y]) => thing("lathe", x, y, 1.5, 1));
const SHUTTER = thing("shutter", 10, 0, 0.2, 12);
const GLAZING = thing("glazing", 0, -6, 20, 0.1);
const southWith = (gapM, depthM) =>
  [-1, 1].map((side) => thing("store", side * (5 + gapM / 4), -6, 10 - gapM / 2, depthM));
const HALLS = {
  "panels with a door": [SHUTTER, ...southWith(1.5, 0.1)],
  "deep racks with a door": [thing("rack", 10, 0, 1, 12), ...southWith(1.5, 1)],
  "a gate of 5 m": [SHUTTER, ...southWith(5, 0.1)],
  "a row of pillars": [SHUTTER, ...[-8, -6, -4, -2, 0, 2, 4, 6, 8].map((x) => thing("pillar", x, -6, 0.3, 0.3))],
  "an open end": [GLAZING],
  "an empty walled yard beside it": [SHUTTER, GLAZING, ...pen(0, -10, 20, 6)],
  "a wall round its grounds": [SHUTTER, GLAZING, ...pen(0, 0, 30, 22)],
  "a walled office in it": [SHUTTER, ...southWith(1.5, 1), ...pen(-8, -3, 3.8, 3.8)],
};

function sceneOf(boxes, openBounds, yawRad = 0) {
  const obstacles = boxes.map((box, i) => ({
    ...box,
    id: `o${i}`,
    center: toWorld({ x: 0, y: 0, yawRad }, box.center),
    yawRad,
  }));
  return parseScene(
    { format: "naveval-scene/1", id: "hall", bounds: [-20, -20, 20, 20], openBounds, obstacles },
    "hall",
  );
}

for (const [name, sides] of Object.entries(HALLS)) {
  Deno.test(`starts are inside a hall with ${name}`, () => {
    for (const [openBounds, yawRad] of [[true, 0], [false, 0], [true, 0.5]]) {
      const scene = sceneOf([...SHELL, ...sides, ...MACHINES], openBounds, yawRad);
      const area = indoorArea(scene);
      const inHall = (point) => toBody({ x: 0, y: 0, yawRad }, point);
      const starts = withCases(scene, 4, 0, area).cases.map(({ start }) => inHall(start));
      assert.equal(starts.filter(([x, y]) => Math.abs(x) < 10 && Math.abs(y) < 6).length, 4);
      const aisles = [[-8, 1], [0, 0], [4, 1]].map((point) => toWorld({ x: 0, y: 0, yawRad }, point));
      assert.ok(aisles.every((point) => area.contains(...point)));
    }
  });
}

Deno.test("things that are only scattered enclose nothing", () => {
  for (const openBounds of [true, false]) {
    assert.equal(indoorArea(sceneOf([wall(0, 6, 4, 0.2), ...MACHINES], openBounds)), undefined);
  }
});
