import { FACE_STRIDE, toPixel } from "../../lib/camera/mesh.ts";
import { DEFAULT_CAMERA } from "../../lib/camera/mod.ts";
import { randomStream, uniform } from "../../lib/random/mod.ts";
import { layoutOf, parseScene, roomAt } from "../../lib/scene/mod.ts";
import { stageOf } from "../../lib/sensors/rendering.ts";

/** Poses in a home's rooms at which a robot fits, facing any way. */
export function posesIn(home, count) {
  const random = randomStream("bench", home.id);
  const [minX, minY, maxX, maxY] = home.bounds;
  const poses = [];
  while (poses.length < count) {
    const [x, y] = [uniform(random, minX, maxX), uniform(random, minY, maxY)];
    const isFree = roomAt(home, [x, y]) && layoutOf(home).solids.fits(x, y, 0.3);
    if (isFree) poses.push({ x, y, yawRad: uniform(random, -Math.PI, Math.PI) });
  }
  return poses;
}

/** A home's faces as fans of triangles, with its floor and ceiling, and the eye and heading at each pose. */
export function asTriangles(home, poses) {
  const { mesh, backdrop } = stageOf(home);
  const vertices = [...mesh.vertices];
  const triangles = [];
  const colors = [];
  const addFan = (corners, color) => {
    for (let i = 2; i < corners.length; i++) {
      triangles.push(corners[0], corners[i - 1], corners[i]);
      colors.push(color);
    }
  };
  for (let at = 0; at < mesh.faces.length; at += FACE_STRIDE) {
    addFan(mesh.corners.subarray(mesh.faces[at], mesh.faces[at + 1]), mesh.faces[at + 2]);
  }
  const [minX, minY, maxX, maxY] = home.bounds;
  const outlineAt = (z) =>
    [[minX, minY], [maxX, minY], [maxX, maxY], [minX, maxY]].map(([x, y]) => vertices.push(x, y, z) / 3 - 1);
  // A little below the rooms' own floors, which a depth buffer must tell from it.
  addFan(outlineAt(-0.002), toPixel(backdrop.floor.color));
  addFan(outlineAt(backdrop.ceilingM).reverse(), toPixel(backdrop.ceilingColor));
  const views = poses.map(({ x, y, yawRad }) => [x, y, DEFAULT_CAMERA.mount[2], yawRad]);
  return { vertices, triangles, colors, views, fieldRad: DEFAULT_CAMERA.fieldRad };
}

/** Ten copies of a home, wall to wall in two rows, and the poses dealt out among them. */
export function tenfold(home, poses) {
  const [minX, minY, maxX, maxY] = home.bounds;
  const moved = ([x, y], copy) => [x + copy % 5 * (maxX - minX), y + Math.floor(copy / 5) * (maxY - minY)];
  const copies = (items, move) =>
    Array.from(
      { length: 10 },
      (_, copy) => items.map((one) => ({ ...one, id: `${one.id}_${copy}`, ...move(one, copy) })),
    )
      .flat();
  const scene = parseScene({
    format: home.format,
    id: home.id,
    bounds: [minX, minY, ...moved([maxX, maxY], 9)],
    obstacles: copies(home.obstacles, ({ center }, copy) => ({ center: moved(center, copy) })),
    rooms: copies(home.rooms, ({ points }, copy) => ({ points: points.map((point) => moved(point, copy)) })),
  });
  const dealt = poses.map((pose, i) => {
    const [x, y] = moved([pose.x, pose.y], i % 10);
    return { ...pose, x, y };
  });
  return { scene, poses: dealt };
}
