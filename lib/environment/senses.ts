import {
  clamp,
  hitPoints,
  Lidar,
  type MovingDisc,
  type PoseTuple,
  type Scan,
  toBody,
  toWorld,
} from "../geometry/mod.ts";
import { normal, randomStream } from "../random/mod.ts";
import { type Layout, layoutOf, type Scene } from "../scene/mod.ts";
import { Briefing, type Channel, type Channels, type Observation, type Task } from "../task/mod.ts";
import type { WorldState } from "../world/mod.ts";
import { SeenParts } from "./seen_parts.ts";

type Moment = Pick<WorldState, "timeS" | "pose" | "sensedPose" | "movers">;

/** The movers where they seem to be, to a robot that has its own pose wrong. */
function sensedMovers({ pose, sensedPose, movers }: Moment): MovingDisc[] {
  const turn = { x: 0, y: 0, yawRad: sensedPose ? sensedPose.yawRad - pose.yawRad : 0 };
  return movers.map((mover) => {
    const [x, y] = sensedPose ? toWorld(sensedPose, toBody(pose, [mover.x, mover.y])) : [mover.x, mover.y];
    return { x, y, radiusM: mover.radiusM, velocityMps: toWorld(turn, mover.velocityMps) };
  });
}

/** Builds observations that hold only what an agent needs, and nothing through which it could change the world. */
export class Senses {
  readonly #scene: Scene;
  readonly #layout: Layout;
  readonly #briefing: Briefing;
  readonly #needs: ReadonlySet<Channel>;
  readonly #seen = new SeenParts();
  readonly #noiseKey: readonly (string | number)[];
  #lidar: Lidar | undefined;

  constructor(task: Task, needs: readonly Channel[], seed: number) {
    this.#noiseKey = [seed, task.scene.id, task.testCase.id, "lidar"];
    this.#scene = task.scene;
    this.#layout = layoutOf(task.scene);
    this.#needs = new Set(needs);
    this.#briefing = new Briefing(task, this.#needs);
  }

  /** Is told where the robot really is, at the start and after every step, whether or not the agent then observes. */
  visit([x, y]: PoseTuple): void {
    this.#briefing.visit(x, y);
  }

  /** `ownScan` is an external robot's, and stands in for the scan that would be cast from the scene. */
  observe(moment: Moment, ownScan?: Scan): Observation<Channel> {
    const needs = this.#needs;
    const pose = moment.sensedPose ?? moment.pose;
    const observation: { -readonly [Name in Channel]?: Channels[Name] } & { timeS: number } = { timeS: moment.timeS };
    const needsCastScan = needs.has("seen") || (needs.has("scan") && !ownScan);
    const castScan = needsCastScan ? this.#castScan(moment) : undefined;
    if (needs.has("pose")) observation.pose = { x: pose.x, y: pose.y, yawRad: pose.yawRad };
    if (needs.has("goal")) observation.goal = this.#briefing.goal(pose);
    if (needs.has("seen")) {
      const { owners } = this.#lidar!;
      observation.seen = this.#seen.add(hitPoints(castScan!, pose), (beam) => this.#layout.blocking[owners[beam]]);
    }
    if (needs.has("scan")) observation.scan = ownScan ?? castScan;
    if (needs.has("movers")) observation.movers = sensedMovers(moment);
    if (needs.has("map")) observation.map = this.#layout.map;
    if (needs.has("request")) observation.request = this.#briefing.request;
    if (needs.has("places")) observation.places = this.#briefing.places;
    return observation as Observation<Channel>;
  }

  #castScan({ pose, movers, timeS }: Moment): Scan {
    this.#lidar ??= new Lidar(this.#scene.robot.lidar, this.#layout.solids);
    return this.#withNoise(this.#lidar.scan(pose, movers), timeS);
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
