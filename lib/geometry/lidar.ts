import { EDGE_STRIDE } from "./edges.ts";
import { type Point, type Pose, type PoseTuple, toBody, toWorld, TURN_RAD } from "./frames.ts";
import type { CollisionGeometry } from "./collision.ts";
import { VisibleEdges } from "./visible_edges.ts";

/**
 * A robot's `lidar` is a planar range sensor.
 *
 * @reference Scene robots
 */
export interface LidarSpec {
  /**
   * How many beams; {@link SCENE_DEFAULTS.beams} by default. They run from right to left, with one at each end of the
   * field.
   */
  readonly beams: number;
  /** The field of view; a full circle by default. */
  readonly fieldRad: number;
  /** The furthest reading, which a beam that hits nothing also gives; {@link SCENE_DEFAULTS.rangeM} by default. */
  readonly rangeM: number;
  /** The sensor's `[ahead, left, yawRad]` on the body; zeros by default. */
  readonly mount: PoseTuple;
}

/**
 * `scan` is one sweep of the lidar.
 *
 * @reference Channels in detail
 */
export interface Scan {
  /** Each beam's reading, from the sensor. */
  readonly rangesM: readonly number[];
  /** Each beam's direction, from the sensor's heading. */
  readonly anglesRad: readonly number[];
  /** What a beam reads when it hits nothing. */
  readonly maxRangeM: number;
  /** The sensor's `[ahead, left, yawRad]` on the body. */
  readonly mount: PoseTuple;
}

/** A circle in the world frame. */
export interface Disc {
  /** Its centre's x. */
  readonly x: number;
  /** Its centre's y. */
  readonly y: number;
  /** Its radius. */
  readonly radiusM: number;
}

/** Covers the error of {@linkcode roughAtan2}; an exact test then settles each beam. */
const ANGLE_SLACK_RAD = 0.005;
/** Keeps a beam aimed exactly at a corner from slipping between its two edges. */
const CORNER_SLACK_M = 1e-12;

function roughAtan2(y: number, x: number): number {
  const absX = Math.abs(x);
  const absY = Math.abs(y);
  const ratio = absX > absY ? absY / absX : absX / (absY || 1);
  const octantRad = ratio * (Math.PI / 4 + 0.273 * (1 - ratio));
  const quadrantRad = absX > absY ? octantRad : Math.PI / 2 - octantRad;
  const halfRad = x < 0 ? Math.PI - quadrantRad : quadrantRad;
  return y < 0 ? -halfRad : halfRad;
}

/** The sensor's pose in the world. */
export function sensorPose(body: Pose, mount: PoseTuple): Pose {
  const [x, y] = toWorld(body, [mount[0], mount[1]]);
  return { x, y, yawRad: body.yawRad + mount[2] };
}

/** Where each beam hit, for a robot at `body`; undefined for a beam that hit nothing. */
export function hitPoints(scan: Scan, body: Pose): (Point | undefined)[] {
  const { x, y, yawRad } = sensorPose(body, scan.mount);
  return scan.rangesM.map((rangeM, beam) => {
    if (rangeM >= scan.maxRangeM) return undefined;
    const angleRad = yawRad + scan.anglesRad[beam];
    return [x + rangeM * Math.cos(angleRad), y + rangeM * Math.sin(angleRad)];
  });
}

/** What the lidars of one scene share, by their range and by whether they may be inside a shape. */
const sharedViews = new WeakMap<CollisionGeometry, Map<string, { isOneSided: Uint8Array; visible: VisibleEdges }>>();

function viewsOf(
  solids: CollisionGeometry,
  { rangeM, mount }: LidarSpec,
): { isOneSided: Uint8Array; visible: VisibleEdges } {
  const mayBeInside = mount[0] !== 0 || mount[1] !== 0;
  return sharedViews.getOrInsertComputed(solids, () => new Map()).getOrInsertComputed(
    `${rangeM} ${mayBeInside}`,
    () => {
      // A polygon may cross itself, so only boxes and grids are sure to hide their far sides.
      const isOneSided = Uint8Array.from(
        solids.shapes,
        ({ shape }) => Number(!mayBeInside && ["box", "grid"].includes(shape)),
      );
      return { isOneSided, visible: new VisibleEdges(solids, rangeM, isOneSided) };
    },
  );
}

/** Casts scans edge by edge: each edge in range is tested only against the few beams that point at it. */
export class Lidar {
  /** For each beam of the last scan, the shape that it hit, or -1. */
  readonly owners: Int32Array;
  readonly #spec: LidarSpec;
  readonly #solids: CollisionGeometry;
  readonly #isOneSided: Uint8Array;
  readonly #visible: VisibleEdges | undefined;
  readonly #anglesRad: readonly number[];
  readonly #firstRad: number;
  readonly #beamsPerRad: number;
  readonly #cos: Float64Array;
  readonly #sin: Float64Array;
  readonly #misses: number[];
  #rangesM: number[] = [];

  /** @param readsOwners Of two shapes at the same range, the first tried is the owner, so no edge may be left out. */
  constructor(spec: LidarSpec, solids: CollisionGeometry, readsOwners = false) {
    const spacingRad = spec.beams > 1 ? spec.fieldRad / (spec.beams - 1) : 1;
    this.#spec = spec;
    this.#solids = solids;
    const { isOneSided, visible } = viewsOf(solids, spec);
    this.#isOneSided = isOneSided;
    this.#visible = readsOwners ? undefined : visible;
    this.#firstRad = spec.beams > 1 ? -spec.fieldRad / 2 : 0;
    this.#beamsPerRad = 1 / spacingRad;
    this.#anglesRad = Object.freeze(Array.from({ length: spec.beams }, (_, i) => this.#firstRad + i * spacingRad));
    this.#cos = Float64Array.from(this.#anglesRad, Math.cos);
    this.#sin = Float64Array.from(this.#anglesRad, Math.sin);
    // Starting from fractions makes the engine store plain doubles, whatever the range.
    this.#misses = this.#anglesRad.map(() => 0.5).fill(spec.rangeM);
    this.owners = new Int32Array(spec.beams);
  }

  scan(body: Pose, movers: readonly Disc[]): Scan {
    const { rangeM, mount } = this.#spec;
    const { edges, owners, index } = this.#solids;
    const sensor = sensorPose(body, mount);
    const cos = Math.cos(sensor.yawRad);
    const sin = Math.sin(sensor.yawRad);
    this.#rangesM = this.#misses.slice();
    this.owners.fill(-1);
    const visible = this.#visible?.from(sensor.x, sensor.y);
    const found = visible ?? index.found;
    for (let i = (visible?.length ?? index.around(sensor.x, sensor.y, rangeM)) - 1; i >= 0; i--) {
      const edge = found[i];
      const at = edge * EDGE_STRIDE;
      const owner = owners[edge];
      const x0 = edges[at] - sensor.x;
      const y0 = edges[at + 1] - sensor.y;
      const x1 = edges[at + 2] - sensor.x;
      const y1 = edges[at + 3] - sensor.y;
      const turn = x0 * y1 - y0 * x1;
      if (turn > 0 && this.#isOneSided[owner]) continue;
      const ax = x0 * cos + y0 * sin;
      const ay = y0 * cos - x0 * sin;
      const bx = x1 * cos + y1 * sin;
      const by = y1 * cos - x1 * sin;
      if (edges[at + 4] > 0) this.#castDisc(ax, ay, edges[at + 4], owner);
      else if (turn > 0) this.#castSegment(ax, ay, bx, by, owner);
      else if (turn < 0) this.#castSegment(bx, by, ax, ay, owner);
    }
    for (const { x, y, radiusM } of movers) this.#castDisc(...toBody(sensor, [x, y]), radiusM, -1);
    return { rangesM: this.#rangesM, anglesRad: this.#anglesRad, maxRangeM: rangeM, mount };
  }

  #firstBeam(angleRad: number): number {
    return Math.max(0, Math.ceil((angleRad - ANGLE_SLACK_RAD - this.#firstRad) * this.#beamsPerRad));
  }

  #lastBeam(angleRad: number): number {
    return Math.min(
      this.#cos.length - 1,
      Math.floor((angleRad + ANGLE_SLACK_RAD - this.#firstRad) * this.#beamsPerRad),
    );
  }

  /** The segment runs anticlockwise round the sensor, from a to b. */
  #castSegment(ax: number, ay: number, bx: number, by: number, owner: number): void {
    const rangesM = this.#rangesM;
    const cosines = this.#cos;
    const sines = this.#sin;
    const turn = ax * by - ay * bx;
    let fromRad = roughAtan2(ay, ax);
    let toRad = roughAtan2(by, bx);
    if (toRad < fromRad - 1) toRad += TURN_RAD;
    if (fromRad < ANGLE_SLACK_RAD - Math.PI) {
      fromRad += TURN_RAD;
      toRad += TURN_RAD;
    }
    for (; toRad > -Math.PI - ANGLE_SLACK_RAD; fromRad -= TURN_RAD, toRad -= TURN_RAD) {
      for (let beam = this.#firstBeam(fromRad), last = this.#lastBeam(toRad); beam <= last; beam++) {
        const pastA = ax * sines[beam] - ay * cosines[beam];
        const beforeB = by * cosines[beam] - bx * sines[beam];
        if (pastA < -CORNER_SLACK_M || beforeB < -CORNER_SLACK_M) continue;
        const hitM = turn / (pastA + beforeB);
        if (!(hitM >= 0 && hitM < rangesM[beam])) continue;
        rangesM[beam] = hitM;
        this.owners[beam] = owner;
      }
    }
  }

  #castDisc(x: number, y: number, radiusM: number, owner: number): void {
    const rangesM = this.#rangesM;
    const squaredM2 = x * x + y * y;
    const excessM2 = squaredM2 - radiusM * radiusM;
    if (squaredM2 > (this.#spec.rangeM + radiusM) ** 2) return;
    const halfRad = excessM2 > 0 ? Math.min(radiusM / Math.sqrt(excessM2), Math.PI / 2) : Math.PI;
    let middleRad = roughAtan2(y, x);
    if (middleRad - halfRad < ANGLE_SLACK_RAD - Math.PI) middleRad += TURN_RAD;
    for (; middleRad + halfRad > -Math.PI - ANGLE_SLACK_RAD; middleRad -= TURN_RAD) {
      const last = this.#lastBeam(middleRad + halfRad);
      for (let beam = this.#firstBeam(middleRad - halfRad); beam <= last; beam++) {
        const alongM = x * this.#cos[beam] + y * this.#sin[beam];
        const rootM2 = alongM * alongM - excessM2;
        if (rootM2 < 0) continue;
        const hitM = excessM2 > 0 ? alongM - Math.sqrt(rootM2) : alongM + Math.sqrt(rootM2);
        if (hitM < 0 || hitM >= rangesM[beam]) continue;
        rangesM[beam] = hitM;
        this.owners[beam] = owner;
      }
    }
  }
}
