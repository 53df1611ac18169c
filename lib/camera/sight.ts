import {
  between,
  borderOf,
  boundsOf,
  centerOf,
  clamp,
  CollisionGeometry,
  cornersOf,
  distanceM,
  type Point,
  type Pose,
  toBody,
  toWorld,
} from "../geometry/mod.ts";
import type { Solid } from "./setting.ts";
import { type CameraSpec, focalPx } from "./spec.ts";

/** What is further off does not count as seen. */
export const SIGHT_M = 5;
/** The bottom and top of what has no `z`. */
const USUAL_HEIGHTS = { wall: [0, Infinity], object: [0, 1.2] } as const;
/** Of a piece's middle, and the points halfway from there to its corners. */
const LEAST_POINTS = 2;
const FAN_RAYS = 48;

function heightsOf({ z, kind }: Solid): readonly [number, number] {
  return z ?? USUAL_HEIGHTS[kind];
}

function pointsOn(piece: Solid): Point[] {
  const center = centerOf(piece);
  const corners = cornersOf(piece.shape === "box" ? piece : borderOf(boundsOf(piece))).slice(0, 4);
  return [center, ...corners.map((corner) => between(center, corner, 0.5))];
}

/** What a camera has in view, by outlines and heights alone. Nothing is rendered, so every obstacle is a plain prism. */
export class Sight {
  readonly #spec: CameraSpec;
  readonly #obstacles: readonly Solid[];
  /** What reaches across the camera's height. */
  readonly #tall: CollisionGeometry;
  readonly #outlines = new Map<Solid, CollisionGeometry>();

  constructor(obstacles: readonly Solid[], spec: CameraSpec) {
    const upM = spec.mount[2];
    this.#spec = spec;
    // Walls come first, as they hide the most.
    this.#obstacles = obstacles.toSorted((a, b) => Number(b.kind === "wall") - Number(a.kind === "wall"));
    this.#tall = new CollisionGeometry(obstacles.filter((one) => heightsOf(one)[0] < upM && upM < heightsOf(one)[1]));
  }

  /** Whether enough of a piece's points are in the frame, in range and hidden by nothing else. */
  sees(pose: Pose, piece: Solid): boolean {
    const eye = this.#eyeAt(pose);
    const heightM = clamp(this.#spec.mount[2], ...heightsOf(piece));
    const framed = pointsOn(piece).filter((point) => this.#isInFrame(eye, point, heightM));
    if (framed.length < LEAST_POINTS) return false;
    const isHidden = (point: Point): boolean =>
      this.#obstacles.some((other) => other !== piece && this.#hides(other, [eye.x, eye.y], point, heightM));
    return framed.filter((point) => !isHidden(point)).length >= LEAST_POINTS;
  }

  /** The outline of the floor that lies in the camera's field, as far as anything as tall as the camera. */
  fan(pose: Pose): Point[] {
    const eye = this.#eyeAt(pose);
    const from: Point = [eye.x, eye.y];
    const ends = Array.from({ length: FAN_RAYS + 1 }, (_, i) => {
      const angleRad = eye.yawRad + (i / FAN_RAYS - 0.5) * this.#spec.fieldRad;
      const dx = SIGHT_M * Math.cos(angleRad);
      const dy = SIGHT_M * Math.sin(angleRad);
      return between(from, [eye.x + dx, eye.y + dy], this.#tall.sweep(...from, dx, dy, 0)?.share ?? 1);
    });
    return [from, ...ends];
  }

  #eyeAt(pose: Pose): Pose {
    const [x, y] = toWorld(pose, [this.#spec.mount[0], this.#spec.mount[1]]);
    return { x, y, yawRad: pose.yawRad };
  }

  #isInFrame(eye: Pose, point: Point, heightM: number): boolean {
    if (distanceM([eye.x, eye.y], point) > SIGHT_M) return false;
    const { width, height, pitchRad, mount } = this.#spec;
    const [aheadM, leftM] = toBody(eye, point);
    const [depthM, upM] = toBody({ x: 0, y: mount[2], yawRad: pitchRad }, [aheadM, heightM]);
    const reach = 2 * focalPx(this.#spec);
    return reach * Math.abs(leftM) < width * depthM && reach * Math.abs(upM) < height * depthM;
  }

  /** Whether the line from the camera to a point at some height passes through an obstacle. */
  #hides(obstacle: Solid, from: Point, to: Point, heightM: number): boolean {
    const outline = this.#outlines.getOrInsertComputed(obstacle, () => new CollisionGeometry([obstacle]));
    const entry = (a: Point, b: Point): number | undefined => outline.sweep(...a, b[0] - a[0], b[1] - a[1], 0)?.share;
    const enters = entry(from, to);
    if (enters === undefined) return false;
    const leaves = outline.ownerAt(...to) >= 0 ? 1 : 1 - (entry(to, from) ?? 0);
    const upM = this.#spec.mount[2];
    const crossedM = [enters, leaves].map((share) => upM + share * (heightM - upM));
    const [bottomM, topM] = heightsOf(obstacle);
    return Math.min(...crossedM) < topM && Math.max(...crossedM) > bottomM;
  }
}

/** Whether a camera has moved or turned enough since an earlier pose to have something new in view. */
export function isNewView(earlier: Pose | undefined, { x, y, yawRad }: Pose): boolean {
  return !earlier || distanceM([earlier.x, earlier.y], [x, y]) > 0.2 || Math.cos(yawRad - earlier.yawRad) < 0.98;
}
