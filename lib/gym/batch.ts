import { Environment } from "../environment/mod.ts";
import { type Outcome, outcomeAt } from "../grade/outcome.ts";
import type { Leg, Observation, Task } from "../task/mod.ts";
import { CameraFrames } from "./camera_frames.ts";

/** An order is `[kind, a, b, c]`: `[0]` waits, `[1, forwardMps, turnRadps, leftMps]` drives, `[2, case, seed]` resets. */
const ORDER_SIZE = 4;
const DRIVE = 1;
const RESET = 2;

/** The length of the row that `#report` writes. naveval/gym/batch.py names its columns. */
const STATE_SIZE = 14;

/** A state's outcome is an index in this list. */
export const OUTCOMES: readonly (Outcome | "")[] = ["", "arrived", "false_stop", "collided", "timed_out"];

const NEEDS = ["pose", "goal", "scan"] as const;

export interface Episode {
  readonly task: Task;
  readonly environment: Environment;
}

export interface BatchSettings {
  readonly size: number;
  /** The share of `arrivalM` within which the robot declares that it has arrived. */
  readonly finishWithin: number;
  /** How the distance to the goal is measured. */
  readonly distance: "straight" | "walkable";
  /** The width and the height of each robot's frames, if it is to have any. */
  readonly camera: readonly [number, number] | null;
}

function straightM({ regions }: Leg, x: number, y: number): number {
  let leastM = Infinity;
  for (const region of regions) leastM = Math.min(leastM, region.rangeM(x, y) - region.arrivalM);
  return Math.max(0, leastM);
}

/**
 * Environments that are stepped together, and report into one buffer. With several legs, the observation points at the
 * current one, and the robot declares only on the last. It cannot know the referee's verdict, so for a rule that is met
 * at the goal, give the cases `"arrival": "entered"` and pass `finish_within=0`. A straight `distance_m` is to the
 * current leg, and the step that completes a leg earns just what was left of it. A walkable one runs through all the
 * legs that are left.
 *
 * @reference Gymnasium
 */
export class Batch {
  readonly episodes: Episode[] = [];
  /** Every environment's state in 64-bit floats, and then every scan in 32-bit floats. */
  readonly #bytes: Uint8Array;
  readonly #tasks: readonly Task[];
  readonly #finishWithin: number;
  readonly #isWalkable: boolean;
  readonly #states: Float64Array;
  readonly #rangesM: Float32Array;
  readonly #frames: CameraFrames | null;
  /** The measures of the episodes that the last orders ended, each after its environment's index. */
  readonly #measured: [number, object][] = [];

  constructor(tasks: readonly Task[], { size, finishWithin, distance, camera }: BatchSettings) {
    const { beams } = tasks[0].scene.robot.lidar;
    const buffer = new ArrayBuffer(size * (STATE_SIZE * 8 + beams * 4));
    this.#bytes = new Uint8Array(buffer);
    this.#tasks = tasks;
    this.#finishWithin = finishWithin;
    this.#isWalkable = distance === "walkable";
    this.#states = new Float64Array(buffer, 0, size * STATE_SIZE);
    this.#rangesM = new Float32Array(buffer, this.#states.byteLength);
    this.#frames = camera && new CameraFrames(size, camera);
  }

  /** Carries out one order for each environment. It gives any frames, the buffer, and then any measures as JSON. */
  run(orders: Float64Array): Uint8Array[] {
    for (let i = 0, at = 0; at < orders.length; i++, at += ORDER_SIZE) {
      if (orders[at] === RESET) this.#reset(i, this.#tasks[orders[at + 1]], orders[at + 2]);
      if (orders[at] === DRIVE) this.#drive(i, orders[at + 1], orders[at + 2], orders[at + 3]);
    }
    const parts = [...this.#frames?.parts ?? [], this.#bytes];
    if (this.#measured.length > 0) parts.push(new TextEncoder().encode(JSON.stringify(this.#measured.splice(0))));
    return parts;
  }

  #reset(i: number, task: Task, seed: number): void {
    const environment = new Environment({ task, needs: NEEDS, seed });
    this.episodes[i] = { task, environment };
    this.#report(i, environment.reset());
  }

  #drive(i: number, forwardMps: number, turnRadps: number, leftMps: number): void {
    const { task, environment } = this.episodes[i];
    environment.advance({ kind: "drive", forwardMps, turnRadps, leftMps }, 1);
    const observation = environment.observe();
    // `as_agent` in naveval/policy.py declares by the same rule, from the same observation.
    const { rangeM, arrivalM, wallBetween, legsAfter } = observation.goal;
    if (rangeM < arrivalM * this.#finishWithin && !wallBetween && !legsAfter) environment.step({ reason: "finish" });
    const measures = environment.ending && task.measure(environment.steps);
    if (measures) this.#measured.push([i, measures]);
    this.#report(i, observation);
  }

  #report(i: number, { timeS, pose: sensed, goal, scan }: Observation): void {
    const { task, environment } = this.episodes[i];
    const { steps, ending } = environment;
    const leg = task.legs[environment.leg];
    const { pose, contact } = steps[steps.length - 1];
    const states = this.#states;
    const at = i * STATE_SIZE;
    const beforeM = states[at + 9];
    const foundM = this.#isWalkable ? leg.shortestM(pose[0], pose[1]) : straightM(leg, pose[0], pose[1]);
    // A robot that is wedged in a gap may have no route for a moment, and then keeps its last distance.
    const distanceM = foundM < Infinity ? foundM : beforeM;
    // A straight distance is to one leg alone, so the step that completes a leg earns just what was left of it.
    const isNewGoal = !this.#isWalkable && environment.leg !== states[at + 12];
    states[at] = sensed.x;
    states[at + 1] = sensed.y;
    states[at + 2] = sensed.yawRad;
    states[at + 3] = timeS;
    states[at + 4] = goal.rangeM;
    states[at + 5] = goal.bearingRad;
    states[at + 6] = pose[0];
    states[at + 7] = pose[1];
    states[at + 8] = pose[2];
    states[at + 9] = distanceM;
    states[at + 10] = contact === undefined ? 0 : 1;
    states[at + 11] = ending ? OUTCOMES.indexOf(outcomeAt(ending.reason, environment.isSolved)) : 0;
    states[at + 12] = environment.leg;
    states[at + 13] = isNewGoal ? beforeM : beforeM - distanceM;
    this.#rangesM.set(scan.rangesM, i * scan.rangesM.length);
    this.#frames?.draw(i, task.scene, environment.world.state);
  }
}
