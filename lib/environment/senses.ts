import type { Channel, Channels, Observation } from "../agent/mod.ts";
import { bearingRad, clamp, type GoalRegion, hitPoints, Lidar, type Scan, toBody, toWorld } from "../geometry/mod.ts";
import { normal, randomStream } from "../random/mod.ts";
import {
  type Case,
  labelOf,
  type Layout,
  layoutOf,
  type Obstacle,
  regionOf,
  type Scene,
  targetOf,
} from "../scene/mod.ts";
import type { WorldState } from "../world/mod.ts";
import { SeenParts } from "./seen_parts.ts";

export type Moment = Pick<WorldState, "timeS" | "pose" | "sensedPose" | "movers">;

/** Builds observations that hold only what an agent needs, and nothing through which it could change the world. */
export class ObservationBuilder {
  readonly #scene: Scene;
  readonly #layout: Layout;
  readonly #target: Obstacle;
  readonly #region: GoalRegion;
  readonly #needs: ReadonlySet<Channel>;
  readonly #seen = new SeenParts();
  readonly #noiseKey: readonly (string | number)[];
  #lidar: Lidar | undefined;

  constructor(scene: Scene, testCase: Case, needs: readonly Channel[], seed: number) {
    this.#noiseKey = [seed, scene.id, testCase.id, "lidar"];
    this.#scene = scene;
    this.#layout = layoutOf(scene);
    this.#target = targetOf(scene, testCase);
    this.#region = regionOf(scene, testCase);
    this.#needs = new Set(needs);
  }

  /** `liveScan` stands in for the scan that would be cast from the scene. */
  observe({ timeS, pose: truePose, sensedPose: pose = truePose, movers }: Moment, liveScan?: Scan): Observation {
    const needs = this.#needs;
    const observation: { -readonly [Name in Channel]?: Channels[Name] } & { timeS: number } = { timeS };
    if (needs.has("pose")) observation.pose = { x: pose.x, y: pose.y, yawRad: pose.yawRad };
    if (needs.has("goal")) {
      const { center, arrivalM } = this.#region;
      const target = this.#target;
      const rangeM = this.#region.rangeM(pose.x, pose.y);
      observation.goal = {
        label: labelOf(target),
        rangeM,
        bearingRad: bearingRad(pose, center),
        arrivalM,
        wallBetween: !this.#region.hasSight(pose.x, pose.y),
        center: [center[0], center[1]],
        target,
      };
    }
    if (needs.has("seen") || (needs.has("scan") && !liveScan)) {
      const lidar = this.#lidar ??= new Lidar(this.#scene.robot.lidar, this.#layout.solids);
      const scan = this.#withNoise(lidar.scan(truePose, movers), timeS);
      liveScan ??= scan;
      if (needs.has("seen")) {
        observation.seen = this.#seen.add(hitPoints(scan, pose), (beam) => this.#layout.blocking[lidar.owners[beam]]);
      }
    }
    if (needs.has("scan")) observation.scan = liveScan;
    if (needs.has("movers")) {
      const turn = { x: 0, y: 0, yawRad: pose.yawRad - truePose.yawRad };
      observation.movers = movers.map((mover) => {
        const [x, y] = pose === truePose ? [mover.x, mover.y] : toWorld(pose, toBody(truePose, [mover.x, mover.y]));
        return { x, y, radiusM: mover.radiusM, velocityMps: toWorld(turn, mover.velocityMps) };
      });
    }
    if (needs.has("map")) observation.map = this.#layout.map;
    return observation as Observation;
  }

  /** Drawn by the time, so that a shadow sees the very scan that the agent saw. */
  #withNoise(scan: Scan, timeS: number): Scan {
    const { noise } = this.#scene.robot;
    if (!noise) return scan;
    const random = randomStream(...this.#noiseKey, timeS);
    const { maxRangeM } = scan;
    const rangesM = scan.rangesM.map((rangeM) =>
      rangeM >= maxRangeM || random() < noise.dropoutRate
        ? maxRangeM
        : clamp(rangeM + noise.rangeM * normal(random), 0, maxRangeM)
    );
    return { ...scan, rangesM };
  }
}
