import { type Pose, TURN_RAD } from "../../geometry/mod.ts";
import { lightAtHeight, lightOn } from "../light.ts";
import type { MeshBuilder, Rgb, Vector } from "../mesh.ts";

/** From one coordinate to another, in metres, in either order. */
export type Span = readonly [number, number];

/** A colour, which may shine by its own light, as a lamp or a screen does. */
export type Finish = Rgb | { readonly glow: Rgb };

/** One step of a profile: the distance from the axis, and the place along it. */
export type Ring = readonly [radiusM: number, alongM: number];

/** One level of a rounded column: its outline, its height, and the radius of its corners. */
export type Level = readonly [xs: Span, ys: Span, z: number, cornerM: number];

/** Which ends of a shape are closed. An end that is hidden, or that another shape goes on from, is left open. */
export type Caps = "both" | "last" | "none";

export interface LatheOptions {
  readonly caps?: Caps;
  /** By default, more for a wider shape. */
  readonly sides?: number;
  /** Makes it an oval, so many times as deep as it is wide. */
  readonly stretch?: number;
}

type Transform = (point: Vector) => Vector;

/** A profile that turns by more than this has a crease there, and is not shaded smoothly across it. */
const CREASE_COS = 0.6;

function minus(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function unit(vector: Vector): Vector {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return [vector[0] / length, vector[1] / length, vector[2] / length];
}

function ordered([from, to]: Span): Span {
  return from < to ? [from, to] : [to, from];
}

/**
 * The primitives that all furniture is made of. x runs across a piece, y from its back to its front, and z up from its
 * base, with the origin under its middle.
 */
export class Shapes {
  readonly #mesh: MeshBuilder;
  readonly #toWorld: Transform;

  constructor(mesh: MeshBuilder, toWorld: Transform) {
    this.#mesh = mesh;
    this.#toWorld = toWorld;
  }

  /** For a piece that stands at a pose, with its front toward the pose's heading. */
  static at(mesh: MeshBuilder, { x, y, yawRad }: Pose, baseM = 0): Shapes {
    const cos = Math.cos(yawRad);
    const sin = Math.sin(yawRad);
    return new Shapes(
      mesh,
      ([across, ahead, up]) => [x + ahead * cos + across * sin, y + ahead * sin - across * cos, baseM + up],
    );
  }

  /** The same shapes about another origin, turned anticlockwise about z and then leant so that z tips toward -y. */
  moved(origin: Vector, { turnRad = 0, leanRad = 0 } = {}): Shapes {
    const [cos, sin, cosLean, sinLean] = [Math.cos(turnRad), Math.sin(turnRad), Math.cos(leanRad), Math.sin(leanRad)];
    return new Shapes(this.#mesh, ([x, y, z]) => {
      const leantY = y * cosLean - z * sinLean;
      const leantZ = y * sinLean + z * cosLean;
      return this.#toWorld([
        origin[0] + x * cos - leantY * sin,
        origin[1] + x * sin + leantY * cos,
        origin[2] + leantZ,
      ]);
    });
  }

  /** The same shapes, stretched along each axis by a positive factor. */
  scaled([xScale, yScale, zScale]: Vector): Shapes {
    return new Shapes(this.#mesh, ([x, y, z]) => this.#toWorld([x * xScale, y * yScale, z * zScale]));
  }

  box(xs: Span, ys: Span, zs: Span, finish: Finish): void {
    const [[x0, x1], [y0, y1]] = [ordered(xs), ordered(ys)];
    this.#loft(ordered(zs).map((z): Vector[] => [[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]]), finish);
  }

  /** A box with every edge rounded. */
  cushion(xs: Span, ys: Span, zs: Span, radiusM: number, finish: Finish): void {
    const [[x0, x1], [y0, y1], [z0, z1]] = [ordered(xs), ordered(ys), ordered(zs)];
    const cutM = Math.min(radiusM, (x1 - x0) / 2.01, (y1 - y0) / 2.01, (z1 - z0) / 2.01);
    const ring = (insetM: number, z: number): Vector[] => {
      const [left, right, back, front] = [x0 + insetM, x1 - insetM, y0 + insetM, y1 - insetM];
      // The corners' edges keep their direction from ring to ring, so every face is flat.
      const cornerM = cutM - insetM / 2;
      return [
        [left + cornerM, back, z],
        [right - cornerM, back, z],
        [right, back + cornerM, z],
        [right, front - cornerM, z],
        [right - cornerM, front, z],
        [left + cornerM, front, z],
        [left, front - cornerM, z],
        [left, back + cornerM, z],
      ];
    };
    this.#loft(
      [ring(0.9 * cutM, z0), ring(0, z0 + cutM), ring(0, z1 - cutM), ring(0.9 * cutM, z1)],
      finish,
      "both",
      true,
    );
  }

  /** A profile swept round an upright axis. It runs up the outside, and may go on down the inside. */
  lathe([x, y]: readonly [number, number], profile: readonly Ring[], finish: Finish, options: LatheOptions = {}): void {
    const widestM = Math.max(...profile.map(([radiusM]) => radiusM));
    const { stretch = 1, sides = widestM < 0.04 ? 6 : widestM < 0.12 ? 10 : 16 } = options;
    const anglesRad = Array.from({ length: sides }, (_, i) => i * TURN_RAD / sides);
    this.#loft(
      profile.map(([radiusM, z]) =>
        anglesRad.map((rad): Vector => [x + radiusM * Math.cos(rad), y + stretch * radiusM * Math.sin(rad), z])
      ),
      finish,
      options.caps,
    );
  }

  /** Rounded rectangles joined from level to level, as a lathe joins circles. Each corner is cut in `steps`. */
  column(levels: readonly Level[], finish: Finish, caps: Caps = "both", steps = 2): void {
    const rings = levels.map(([xs, ys, z, wantedM]) => {
      const [[x0, x1], [y0, y1]] = [ordered(xs), ordered(ys)];
      const cornerM = Math.min(wantedM, (x1 - x0) / 2.01, (y1 - y0) / 2.01);
      const [left, right, back, front] = [x0 + cornerM, x1 - cornerM, y0 + cornerM, y1 - cornerM];
      return [[right, front], [left, front], [left, back], [right, back]].flatMap(([x, y], quarter) =>
        Array.from({ length: steps + 1 }, (_, step): Vector => {
          const rad = (quarter + step / steps) * TURN_RAD / 4;
          return [x + cornerM * Math.cos(rad), y + cornerM * Math.sin(rad), z];
        })
      );
    });
    this.#loft(rings, finish, caps);
  }

  /** A thin bar through several points, such as a tap or a stem, with open ends. */
  pipe(points: readonly Vector[], radiusM: number, finish: Finish): void {
    points.slice(1).forEach((to, i) => {
      const [x, y, z] = minus(to, points[i]);
      const turned = this.moved(points[i], { turnRad: Math.atan2(x, -y), leanRad: Math.atan2(Math.hypot(x, y), z) });
      // Each length runs a little into the next, to close the bend.
      const endM = Math.hypot(x, y, z) + (i < points.length - 2 ? radiusM / 2 : 0);
      turned.lathe([0, 0], [[radiusM, 0], [radiusM, endM]], finish, { sides: 4, caps: "none" });
    });
  }

  /** A round bar between two points, which may taper. */
  rod(from: Vector, to: Vector, radiusM: number, finish: Finish, endRadiusM = radiusM): void {
    const [x, y, z] = minus(to, from);
    const turned = this.moved(from, { turnRad: Math.atan2(x, -y), leanRad: Math.atan2(Math.hypot(x, y), z) });
    turned.lathe([0, 0], [[radiusM, 0], [endRadiusM, Math.hypot(x, y, z)]], finish);
  }

  /** A rectangle that faces the front, such as a door or a screen. It is the cheapest shape, and is seen from there alone. */
  panel(xs: Span, y: number, zs: Span, finish: Finish): void {
    const [[x0, x1], [z0, z1]] = [ordered(xs), ordered(zs)];
    this.face([[x1, y, z0], [x0, y, z0], [x0, y, z1], [x1, y, z1]], finish);
  }

  /** A circle that faces the front, such as a knob or a porthole. It is one face. */
  disc([x, y, z]: Vector, radiusM: number, finish: Finish): void {
    const sides = radiusM < 0.05 ? 8 : 20;
    const anglesRad = Array.from({ length: sides }, (_, i) => i * TURN_RAD / sides);
    this.face(anglesRad.map((rad) => [x - radiusM * Math.cos(rad), y, z + radiusM * Math.sin(rad)]), finish);
  }

  /** A flat, convex face, seen from the side on which its corners run anticlockwise. */
  face(points: readonly Vector[], finish: Finish): void {
    const placed = points.map(this.#toWorld);
    const normal = unit(cross(minus(placed[1], placed[0]), minus(placed[2], placed[1])));
    this.#add(placed.map((point) => this.#mesh.vertex(...point)), placed, placed.map(() => normal), finish);
  }

  /** The same, seen from both sides, such as a leaf. */
  sheet(points: readonly Vector[], finish: Finish): void {
    this.face(points, finish);
    this.face(points.toReversed(), finish);
  }

  #add(corners: readonly number[], points: readonly Vector[], normals: readonly Vector[], finish: Finish): void {
    const isLit = typeof finish === "number";
    const shades = points.map(([, , z], i) => isLit ? lightOn(...normals[i]) * lightAtHeight(z) : 1);
    this.#mesh.face(corners, shades, { color: isLit ? finish : finish.glow });
  }

  /** Joins rings whose corners run anticlockwise and whose sides are parallel. */
  #loft(given: readonly (readonly Vector[])[], finish: Finish, caps: Caps = "both", hasRoundEnds = false): void {
    const rings = given.map((ring) => ring.map(this.#toWorld));
    const indices = rings.map((ring) => ring.map((point) => this.#mesh.vertex(...point)));
    const sides = rings[0].length;
    const next = (side: number): number => (side + 1) % sides;
    const normals = rings.slice(1).map((upper, band) =>
      upper.map((_, side) => {
        const lower = rings[band];
        return unit(cross(minus(upper[next(side)], lower[side]), minus(upper[side], lower[next(side)])));
      })
    );
    const capNormal = (ring: readonly Vector[]): Vector =>
      unit(cross(minus(ring[1], ring[0]), minus(ring[2], ring[1])));
    const ends = [capNormal(rings[0].toReversed()), capNormal(rings.at(-1)!)];
    /** The mean of the faces at a corner that meet this one without a crease. */
    const smoothed = (own: Vector, ring: number, corner: number): Vector => {
      let [x, y, z] = [0, 0, 0];
      for (const band of [ring - 1, ring]) {
        for (const side of [corner, (corner + sides - 1) % sides]) {
          const other = normals[band]?.[side] ?? (hasRoundEnds ? ends[Number(band > 0)] : undefined);
          if (!other || dot(own, other) < (hasRoundEnds ? -1 : CREASE_COS) - (sides > 4 ? 0.15 : 0)) continue;
          x += other[0];
          y += other[1];
          z += other[2];
        }
      }
      return unit([x, y, z]);
    };
    const addFace = (own: Vector, corners: readonly (readonly [ring: number, corner: number])[], isSmooth: boolean) =>
      this.#add(
        corners.map(([ring, corner]) => indices[ring][corner]),
        corners.map(([ring, corner]) => rings[ring][corner]),
        corners.map(([ring, corner]) => isSmooth ? smoothed(own, ring, corner) : own),
        finish,
      );
    normals.forEach((own, band) =>
      own.forEach((normal, side) =>
        addFace(normal, [[band, side], [band, next(side)], [band + 1, next(side)], [band + 1, side]], sides > 4)
      )
    );
    const isOnFloor = rings[0].every(([, , z]) => z <= 1e-6);
    if (caps === "both" && !isOnFloor) addFace(ends[0], rings[0].map((_, i) => [0, sides - 1 - i]), hasRoundEnds);
    if (caps !== "none") addFace(ends[1], rings[0].map((_, i) => [rings.length - 1, i]), hasRoundEnds);
  }
}
