import {
  boundsOfPoints,
  type Box,
  type Chain,
  type Circle,
  clamp,
  cornersOf,
  norm,
  type Point,
  type Pose,
  toPose,
  toWorld,
  TURN_RAD,
} from "../../geometry/mod.ts";
import { normal, type Random, uniform } from "../../random/mod.ts";
import { roundM } from "../imported.ts";
import type { ImportLog } from "./import_log.ts";
import type { PlacedObject } from "./objects.ts";
import type { ShapeSpec } from "./schema.ts";

export type BodyShape = Box | Circle | Chain;

export function transformShape(shape: BodyShape, pose: Pose): BodyShape {
  if (shape.shape === "circle") return { ...shape, center: toWorld(pose, shape.center) };
  if (shape.shape !== "box") return { ...shape, points: shape.points.map((point) => toWorld(pose, point)) };
  return { ...shape, center: toWorld(pose, shape.center), yawRad: (shape.yawRad ?? 0) + pose.yawRad };
}

function side(from: Point, to: Point, [x, y]: Point): number {
  return Math.sign((to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]));
}

function crossesItself(points: readonly Point[]): boolean {
  const edges = points.map((point, i) => [point, points[(i + 1) % points.length]].sort((a, b) => a[0] - b[0]))
    .sort(([a], [b]) => a[0] - b[0]);
  return edges.some(([a, b], i) => {
    for (let j = i + 1; j < edges.length && edges[j][0][0] <= b[0]; j++) {
      const c = edges[j][0];
      const d = edges[j][1];
      if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) return true;
    }
    return false;
  });
}

/** Corners at uneven angles round a centre, each at a distance that is normal about the average radius. */
function randomCorners(spec: ShapeSpec, random: Random): Point[] {
  const [minX, minY, maxX, maxY] = spec.center_range;
  const x = uniform(random, minX, maxX);
  const y = uniform(random, minY, maxY);
  const isConvex = spec.is_convex ?? spec.name === "linestring";
  const [leastSpiky, mostSpiky] = spec.spikeyness_range ?? [0, isConvex ? 0 : 1];
  const averageM = uniform(random, ...spec.avg_radius_range);
  const spikiness = uniform(random, leastSpiky, mostSpiky);
  const irregularity = clamp(uniform(random, ...spec.irregularity_range), 0, 1);
  const length = Math.floor(uniform(random, ...spec.num_vertices_range));
  const gaps = Array.from({ length }, () => uniform(random, 1 - irregularity, 1 + irregularity));
  const total = gaps.reduce((sum, gap) => sum + gap);
  let angleRad = uniform(random, 0, TURN_RAD);
  return gaps.map((gap) => {
    const radiusM = averageM * clamp(1 + spikiness * normal(random), 0.01, 2);
    angleRad += TURN_RAD * gap / total;
    return [roundM(x + radiusM * Math.cos(angleRad)), roundM(y + radiusM * Math.sin(angleRad))];
  });
}

/** An object's outlines in its own frame. */
export function outlinesOf(
  { shape, where }: Pick<PlacedObject, "shape" | "where">,
  random: Random,
  log: ImportLog,
): BodyShape[] {
  if (shape.name === "compound") {
    if (!shape.parts) throw log.importError(`the compound of ${where} must have "parts": they are missing`);
    return shape.parts.flatMap((part) =>
      outlinesOf({ shape: part, where }, random, log).map((outline) => transformShape(outline, toPose(part.pose)))
    );
  }
  if (shape.name === "rectangle") {
    return [{ shape: "box", center: [shape.wheelbase / 2, 0], size: [shape.length, shape.width] }];
  }
  if (shape.name === "circle") {
    const radiusM = shape.random_shape ? roundM(uniform(random, ...shape.radius_range)) : shape.radius;
    return [{ shape: "circle", center: [shape.center[0] + shape.wheelbase / 2, shape.center[1]], radiusM }];
  }
  if (shape.name === "polygon" && !shape.random_shape && !shape.vertices) {
    log.warn(where, 'a polygon with no "vertices" is a 2 m square, as in ir-sim');
    return [{ shape: "box", center: [0, 0], size: [2, 2] }];
  }
  const points = shape.random_shape ? randomCorners(shape, random) : shape.vertices ?? [];
  const least = shape.name === "polygon" ? 3 : 2;
  if (points.length < least) {
    throw log.importError(`the ${shape.name} of ${where} must have at least ${least} "vertices": got ${points.length}`);
  }
  if (shape.name === "linestring") return [{ shape: "polyline", points }];
  if (!crossesItself(points)) return [{ shape: "polygon", points }];
  log.warn(where, "a polygon that crosses itself becomes its bounding box, as in ir-sim");
  const [minX, minY, maxX, maxY] = boundsOfPoints(points);
  return [{ shape: "box", center: [(minX + maxX) / 2, (minY + maxY) / 2], size: [maxX - minX, maxY - minY] }];
}

/** The radius of the disc about the object's origin that holds all of it. */
export function discRadiusM(outlines: readonly BodyShape[], where: string, log: ImportLog): number {
  const [first] = outlines;
  if (outlines.length === 1 && first.shape === "circle" && norm(...first.center) === 0) return first.radiusM;
  const reachesM = outlines.flatMap((outline) =>
    outline.shape === "circle" ? norm(...outline.center) + outline.radiusM : cornersOf(outline).map((at) => norm(...at))
  );
  const radiusM = roundM(reachesM.reduce((a, b) => Math.max(a, b)));
  log.warn(where, `a body that is not a centred disc becomes the disc that holds it, of radius ${radiusM} m`);
  return radiusM;
}
