import assert from "node:assert/strict";
import * as fc from "fast-check";
import { buildStage, Camera, DEFAULT_CAMERA, focalPx } from "../../lib/camera/mod.ts";
import { furnishedHome } from "../../lib/generators/homes/mod.ts";
import { CollisionGeometry, Lidar } from "../../lib/geometry/mod.ts";
import { randomStream } from "../../lib/random/mod.ts";
import { layoutOf, parseScene } from "../../lib/scene/mod.ts";
import { assertNear } from "../support/files.ts";
import { room } from "../support/run.ts";

const between = (min, max) => fc.integer({ min: 0, max: 9973 }).map((i) => min + (max - min) * i / 9973);
const point = fc.tuple(between(1, 9), between(1, 5));
const kind = fc.constantFrom("wall", "object");
const shape = fc.oneof(
  fc.record({
    shape: fc.constant("box"),
    center: point,
    size: fc.tuple(between(0.05, 2), between(0.05, 2)),
    yawRad: between(0, 3),
  }),
  fc.record({ shape: fc.constant("polygon"), points: fc.tuple(point, point, point) }),
  fc.record({ shape: fc.constant("polyline"), points: fc.tuple(point, point, point) }),
  fc.record({
    shape: fc.constant("grid"),
    origin: point,
    cellSize: fc.constant([0.3, 0.2]),
    rows: fc.constant(["#.#", "###", "..#"]),
  }),
);
const poses = fc.tuple(point, between(-4, 4)).map(([[x, y], yawRad]) => ({ x, y, yawRad }));

/** The ray through a pixel's centre, one metre long along the camera's axis. */
function rayOf(spec, { yawRad }, column, row) {
  const right = (column + 0.5 - spec.width / 2) / focalPx(spec);
  const down = (row + 0.5 - spec.height / 2) / focalPx(spec);
  const level = Math.cos(spec.pitchRad) + down * Math.sin(spec.pitchRad);
  const [cos, sin] = [Math.cos(yawRad), Math.sin(yawRad)];
  return [
    level * cos + right * sin,
    level * sin - right * cos,
    Math.sin(spec.pitchRad) - down * Math.cos(spec.pitchRad),
  ];
}

Deno.test("the middle row's depth is the lidar's range, for every shape", async () => {
  const spec = { ...DEFAULT_CAMERA, width: 41, height: 31 };
  const camera = new Camera(spec);
  await fc.assert(
    fc.property(fc.array(fc.tuple(kind, shape), { maxLength: 6 }), poses, (shapes, pose) => {
      const scene = parseScene(room({ obstacles: shapes.map(([kind, one], i) => ({ id: `o${i}`, kind, ...one })) }));
      const { solids, blocking } = layoutOf(scene);
      fc.pre(solids.fits(pose.x, pose.y, 0.05));
      const stage = buildStage(scene);
      const { depthM, index } = camera.render(stage, pose, [], true);
      for (let column = 0; column < spec.width; column++) {
        const [dx, dy] = rayOf(spec, pose, column, 15);
        const lidar = new Lidar({ beams: 1, fieldRad: 1e-9, rangeM: 20, mount: [0, 0, 0] }, solids);
        const [rangeM] = lidar.scan({ ...pose, yawRad: Math.atan2(dy, dx) }, []).rangesM;
        assertNear(depthM[15 * spec.width + column] * Math.hypot(dx, dy), rangeM, 2e-3);
        const hit = [pose.x + dx * depthM[15 * spec.width + column], pose.y + dy * depthM[15 * spec.width + column]];
        const shown = blocking.find(({ id }) => id === stage.things[index[15 * spec.width + column]].id);
        assert.ok(new CollisionGeometry([shown]).outlineDistanceM(...hit) < 1e-3);
      }
    }),
    { seed: 2, numRuns: 60 },
  );
});

Deno.test("every pixel's depth is that of exact geometry, for any mount, field and pitch", async () => {
  const boxes = [[[4, 2, 0], [5, 3, 0.6]], [[6, 3, 1], [7, 5, 1.5]], [[2, 4, 0], [2.5, 5, 2.5]]];
  const obstacles = boxes.map(([low, high], i) => ({
    id: `o${i}`,
    kind: i === 2 ? "wall" : "object",
    shape: "box",
    center: [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2],
    size: [high[0] - low[0], high[1] - low[1]],
    z: [low[2], high[2]],
  }));
  const scene = parseScene(room({ obstacles }));
  const stage = buildStage(scene);
  const slabs = ([low, high], eye, ray) => {
    const ends = [0, 1, 2].map((axis) => [low, high].map((side) => (side[axis] - eye[axis]) / ray[axis]));
    return [Math.max(...ends.map((two) => Math.min(...two))), Math.min(...ends.map((two) => Math.max(...two)))];
  };
  await fc.assert(
    fc.property(poses, between(0.1, 2.3), between(0.3, 2.6), between(-1.57, 1.57), (pose, upM, fieldRad, pitchRad) => {
      const spec = { width: 24, height: 18, fieldRad, mount: [0.2, -0.1, upM], pitchRad };
      const [cos, sin] = [Math.cos(pose.yawRad), Math.sin(pose.yawRad)];
      const eye = [pose.x + 0.2 * cos + 0.1 * sin, pose.y + 0.2 * sin - 0.1 * cos, upM];
      fc.pre(
        boxes.every((box) => eye.some((value, axis) => value < box[0][axis] - 0.05 || value > box[1][axis] + 0.05)),
      );
      const { depthM } = new Camera(spec).render(stage, pose);
      let wrong = 0;
      depthM.forEach((seenM, pixel) => {
        const ray = rayOf(spec, pose, pixel % 24, Math.floor(pixel / 24));
        const hitsM = boxes.map((box) => slabs(box, eye, ray)).filter(([inM, outM]) => inM > 0 && inM < outM);
        const trueM = Math.min(slabs([[0, 0, 0], [10, 6, 2.5]], eye, ray)[1], ...hitsM.map(([inM]) => inM));
        wrong += Number(!(Math.abs(seenM - trueM) < 1e-4 * trueM));
      });
      assert.equal(wrong, 0);
    }),
    { seed: 3, numRuns: 150 },
  );
});

Deno.test("in a furnished home, culling loses nothing, no piece leaves its shape, and a pose gives the same bytes", () => {
  const scene = furnishedHome(77);
  const stage = buildStage(scene);
  const spec = { ...DEFAULT_CAMERA, width: 48, height: 36 };
  const camera = new Camera(spec);
  const reused = camera.render(stage, { x: 1, y: 1, yawRad: 0 }, [], true);
  const random = randomStream("views");
  const [, , maxX, maxY] = scene.bounds;
  const outlines = scene.obstacles.map((one) => new CollisionGeometry([one]));
  for (let views = 0; views < 40;) {
    const pose = { x: random() * maxX, y: random() * maxY, yawRad: 7 * random() };
    if (!layoutOf(scene).solids.fits(pose.x, pose.y, 0.25)) continue;
    views++;
    const seen = camera.render(stage, pose, [], true);
    assert.deepEqual(new Camera(spec).render(stage, pose, [], true), seen);
    camera.renderInto(reused, stage, pose);
    assert.deepEqual(reused, seen);
    assert.deepEqual(camera.render({ ...stage, wallTopM: 0 }, pose).depthM, seen.depthM);
    seen.index.forEach((owner, pixel) => {
      if (stage.things[owner].kind !== "object") return;
      const [dx, dy] = rayOf(spec, pose, pixel % 48, Math.floor(pixel / 48));
      const gapM = outlines[owner - 2].clearanceM(pose.x + dx * seen.depthM[pixel], pose.y + dy * seen.depthM[pixel]);
      assert.ok(gapM < 0.005, `${stage.things[owner].id} is ${gapM} m out`);
    });
  }
});
