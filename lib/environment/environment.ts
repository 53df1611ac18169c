import type { Drive } from "../agent/mod.ts";
import { AT_REST, clamp, type PoseTuple, type Velocity } from "../geometry/mod.ts";
import type { End, Step } from "../recording/mod.ts";
import { limitSpeed, SCENE_LIMITS } from "../scene/mod.ts";
import { type Channel, type Observation, type Referee, Senses, type Task, toTaskStep } from "../task/mod.ts";
import { Simulator, type World, WorldLost, type WorldState } from "../world/mod.ts";
import { StepLog } from "./step_log.ts";

export type Ending = Pick<End, "reason" | "message">;

/** What an environment is told to do: drive for some of the world's steps, or end the episode. */
export type Move = { readonly drive: Drive; readonly steps: number } | Ending;

export interface EnvironmentSetup {
  readonly task: Task;
  /** The channels that observations hold. */
  readonly needs: readonly Channel[];
  readonly seed: number;
  /** By default, our simulator. Any other world begins as it stands. */
  readonly world?: World;
  /** Awaited after each of the world's steps. */
  readonly onStep?: () => Promise<void>;
}

/** Times are sums of steps, and may fall short of the limit by rounding. */
const ROUNDING_S = 1e-9;

/** What an action commands for the next step, given what was commanded for the last. */
function rampToward(drive: Drive, last: Velocity, stepS: number): Velocity {
  const { forwardMps, leftMps = 0, turnRadps, rampMps2 = Infinity, rampRadps2 = Infinity } = drive;
  const ease = (wanted: number, from: number, perS: number): number =>
    clamp(wanted, from - perS * stepS, from + perS * stepS);
  return {
    forwardMps: ease(forwardMps, last.forwardMps, rampMps2),
    leftMps: ease(leftMps, last.leftMps, rampMps2),
    turnRadps: ease(turnRadps, last.turnRadps, rampRadps2),
  };
}

/** A world, a task and the senses, behind `reset` and `step`. Call `reset` first. */
export class Environment {
  world!: World;
  /** Set once the episode is over, after which nothing moves. */
  ending: Ending | undefined;
  /** The leg of its task that the robot is on. */
  leg = 0;
  readonly #setup: EnvironmentSetup;
  #referee: Referee | undefined;
  #senses!: Senses;
  #log!: StepLog;
  #limitS = 0;
  #excusedS = 0;
  #command = AT_REST;

  constructor(setup: EnvironmentSetup) {
    this.#setup = setup;
  }

  /** Begins the episode, and gives what the agent first observes. */
  reset(): Observation<Channel> {
    this.begin();
    return this.observe();
  }

  /** The same, unobserved. */
  begin(): void {
    const { task, needs, seed, world } = this.#setup;
    this.world = world ?? new Simulator(task.scene, task.testCase, seed);
    this.ending = undefined;
    this.#senses = new Senses({ task, seed }, needs);
    this.#referee = task.plan.referee?.();
    this.leg = 0;
    this.#log = new StepLog();
    this.#excusedS = 0;
    this.#command = AT_REST;
    const start = this.#record(this.world.state);
    this.#limitS = task.timeLimitS(start.pose) - ROUNDING_S;
  }

  /** Carries out a move, and gives what the agent then observes. Synchronous where the world is. */
  step(move: Move): Observation<Channel> | Promise<Observation<Channel>> {
    if ("reason" in move) {
      this.#end(move);
      return this.observe();
    }
    const moving = this.advance(move.drive, move.steps);
    return moving ? moving.then(() => this.observe()) : this.observe();
  }

  observe(): Observation<Channel> {
    const { state: { timeS, pose, sensedPose, movers }, scan: ownScan } = this.world;
    return this.#senses.observe({ timeS, pose, believedPose: sensedPose ?? pose, movers, ownScan });
  }

  /** Lets steps pass under a command, unobserved. It stops short if the episode ends. */
  advance(drive: Drive, steps: number): void | Promise<void> {
    const { task: { scene }, onStep } = this.#setup;
    for (let left = steps; left > 0 && !this.ending; left--) {
      this.#command = limitSpeed(scene.robot, rampToward(drive, this.#command, scene.stepS));
      const stepping = this.world.step(this.#command);
      if (stepping || onStep) return this.#awaitStep(stepping).then(() => this.advance(drive, left - 1));
      this.#takeStep();
    }
  }

  /** Every step so far. Step 0 is the start. */
  get steps(): readonly Step[] {
    return this.#log.steps;
  }

  /** Whether the episode would be a success if it finished now. */
  get isSolved(): boolean {
    return this.#setup.task.isSolvedAt(this.steps.at(-1)!, this.leg);
  }

  /** The time until the limit. */
  get leftS(): number {
    return this.#limitS + this.excusedS - this.world.state.timeS;
  }

  /** Time that does not count toward the limit, so that an outage or a pause cannot become a time-out. */
  get excusedS(): number {
    return this.#excusedS + (this.world.lostS ?? 0);
  }

  excuse(timeS: number): void {
    this.#excusedS += timeS;
  }

  /** The task's own ending stands, but a failed call leaves no score even if time ran out meanwhile. */
  #end(ending: Ending): void {
    if (!this.ending || (ending.reason === "error" && this.ending.reason === "time_limit")) this.ending = ending;
  }

  async #awaitStep(stepping: void | Promise<void>): Promise<void> {
    try {
      await stepping;
    } catch (error) {
      if (!(error instanceof WorldLost)) throw error;
      this.ending = { reason: "error", message: error.message };
      return;
    }
    this.#takeStep();
    await this.#setup.onStep?.();
  }

  /** Adds a step, and shows it to the task and the senses. */
  #record(state: WorldState, from?: PoseTuple): Step {
    const step = this.#log.add(state, this.world.scan);
    this.leg = this.#setup.task.legAfter(this.leg, from ?? step.pose, step.pose);
    const isVetoed = this.#referee ? !this.#referee(toTaskStep(step, this.leg)) : this.world.isVetoed;
    if (isVetoed) step.isVetoed = true;
    this.#senses.visit(step.pose[0], step.pose[1], this.leg);
    return step;
  }

  /** Where entering is enough, a step that goes right through the goal region ends inside it. A referee might veto that. */
  #stopAtEntry([fromX, fromY]: PoseTuple, state: WorldState): WorldState {
    const { testCase, legs, lastLeg, plan } = this.#setup.task;
    if (testCase.arrival !== "entered" || state.contact !== undefined || this.leg < lastLeg || plan.referee) {
      return state;
    }
    const { x, y, yawRad } = state.pose;
    const entry = legs[lastLeg].entryOn([fromX, fromY], [x, y]);
    return entry ? { ...state, pose: { x: entry[0], y: entry[1], yawRad } } : state;
  }

  #takeStep(): void {
    const { task } = this.#setup;
    const from = this.steps.at(-1)!.pose;
    const step = this.#record(this.#stopAtEntry(from, this.world.state), from);
    const isOutOfTime = this.leftS <= 0 || this.steps.length > SCENE_LIMITS.steps;
    const reason = task.endingAt(step, this.leg) ?? (isOutOfTime ? "time_limit" : undefined);
    if (reason) this.ending = { reason };
  }
}
