import { AT_REST, round, type Scan, type Velocity } from "../geometry/mod.ts";
import { type Case, layoutOf, type Scene } from "../scene/mod.ts";
import { IgnoredCommands } from "./ignored_commands.ts";
import type { RobotLink } from "./robot_link.ts";
import { type World, WorldLost, type WorldState } from "./world.ts";

/**
 * A command is sent again this often, since a robot may stop when its commands do.
 *
 * @reference External robots
 */
const REPEAT_MS = 100;
/**
 * How long the robot stands and waits for stale odometry to come back, before the episode is an `error`. Time spent
 * waiting for a pose or a late answer does not count toward the time limit.
 *
 * @reference External robots
 */
const RECOVERY_S = 2;
/**
 * A robot that is commanded in open space for this long and never moves is an `error`. If its episode ends first,
 * {@link LEAST_RESPONSE_S} s is enough.
 *
 * @reference External robots
 */
const RESPONSE_S = 3;
const LEAST_RESPONSE_S = 0.9;
const TOUCH_M = 0.001;

/** An external robot, on the wall clock. The scene gives its obstacles, and contact is judged against those. */
export class ExternalWorld implements World {
  readonly isLive = true;
  state: WorldState;
  scan: Scan | undefined;
  lostS = 0;
  readonly #ignored: IgnoredCommands;
  readonly #link: RobotLink;
  readonly #scene: Scene;
  readonly #startMs = performance.now();
  #dueMs = this.#startMs;

  private constructor(link: RobotLink, scene: Scene) {
    this.#link = link;
    this.#scene = scene;
    this.state = { ...this.#observe(AT_REST), timeS: 0, contact: undefined };
    this.scan = link.scan(scene.robot.lidar.mount);
    this.#ignored = new IgnoredCommands(scene, this.state.pose);
  }

  /** Begins from where the robot stands, once the link has readied it. */
  static async open(link: RobotLink, scene: Scene, testCase: Case): Promise<ExternalWorld> {
    await link.prepare(testCase, scene);
    return new ExternalWorld(link, scene);
  }

  get doubt(): string | undefined {
    const { isEvident, commandedS } = this.#ignored;
    if (!isEvident || commandedS < LEAST_RESPONSE_S) return undefined;
    return `The robot was commanded for ${commandedS.toFixed(1)} s in open space, and never moved: ` +
      this.#link.commandAdvice;
  }

  async step(command: Velocity): Promise<void> {
    const link = this.#link;
    const stepMs = this.#scene.stepS * 1000;
    // Steps keep a fixed rate, unless the caller has fallen a whole step behind.
    this.#dueMs = Math.max(this.#dueMs, performance.now() - stepMs / 2) + stepMs;
    for (let leftMs = this.#dueMs - performance.now(); leftMs > 0; leftMs = this.#dueMs - performance.now()) {
      if (this.#isStale()) await this.#standUntilFresh();
      link.send(command);
      await link.waitUntil(() => this.#isStale(), Math.min(leftMs, REPEAT_MS) / 1000);
    }
    if (this.#isStale()) await this.#standUntilFresh();
    this.state = this.#observe(command);
    this.scan = link.scan(this.#scene.robot.lidar.mount);
    this.#ignored.add(command, this.state.pose);
    if (this.doubt && this.#ignored.commandedS >= RESPONSE_S) throw new WorldLost(this.doubt);
  }

  halt(): void {
    this.#link.send(AT_REST);
  }

  #isStale(): boolean {
    return performance.now() - this.#link.odometry!.atMs > this.#link.settings.staleS * 1000;
  }

  async #standUntilFresh(): Promise<void> {
    for (let waitedMs = 0; waitedMs < RECOVERY_S * 1000; waitedMs += REPEAT_MS) {
      const fromMs = performance.now();
      this.halt();
      const isBack = await this.#link.waitUntil(() => !this.#isStale(), REPEAT_MS / 1000);
      this.lostS += (performance.now() - fromMs) / 1000;
      if (isBack) return;
    }
    throw new WorldLost(
      `The odometry on ${this.#link.settings.odom} went stale, and did not come back within ${RECOVERY_S} s`,
    );
  }

  #observe(velocity: Velocity): WorldState {
    const { pose } = this.#link;
    const { solids, blocking } = layoutOf(this.#scene);
    const inside = solids.ownerAt(pose.x, pose.y);
    const owner = inside >= 0 ? inside : solids.nearest(pose.x, pose.y, this.#scene.robot.radiusM + TOUCH_M)?.owner;
    const timeS = round((performance.now() - this.#startMs) / 1000, 3);
    return { timeS, pose, velocity, contact: owner === undefined ? undefined : blocking[owner].id, movers: [] };
  }
}
