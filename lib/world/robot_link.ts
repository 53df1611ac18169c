import { setTimeout as sleep } from "node:timers/promises";
import {
  AT_REST,
  norm,
  type Pose,
  type PoseTuple,
  type Scan,
  toPose,
  type Velocity,
  wrapRad,
} from "../geometry/mod.ts";
import { quote } from "../input/mod.ts";
import {
  compose,
  type FramedPlacement,
  frameThatPuts,
  FrameTree,
  IDENTITY,
  type Placement,
  placementOf,
  planarPose,
} from "../ros_messages/mod.ts";
import type { Case, Scene } from "../scene/mod.ts";
import type { RosSettings } from "./settings/mod.ts";
import { WorldLost } from "./world.ts";

/** A message with the time it was received. Header stamps are not used, as some simulators leave them at zero. */
export interface Received<T> {
  readonly message: T;
  readonly atMs: number;
}

/** What a link needs of the run. */
export interface LinkHooks {
  /** Ends every wait. */
  readonly signal: AbortSignal;
  readonly warn: (message: string) => void;
}

interface CommonSettings extends Pick<RosSettings, "waitS" | "staleS" | "frame" | "anchor"> {
  readonly odom: string;
}

/**
 * Odometry that reads this near to the case's start, and within {@link AT_START_RAD} rad of it, is taken to be in the
 * scene's frame.
 *
 * @reference External robots
 */
const AT_START_M = 0.1;
const AT_START_RAD = 0.1;
const POLL_MS = 10;
/** A socket that is closed at once may drop the last command. */
const FLUSH_MS = 150;

/** The link to an external robot, for the length of a run. It connects when it is first needed. */
export abstract class RobotLink implements AsyncDisposable {
  /** The flag that chose it, such as `--ros`. */
  abstract readonly flag: string;
  /** What to check if the robot does not move. */
  abstract readonly commandAdvice: string;
  readonly settings: CommonSettings;
  odometry: Received<FramedPlacement> | undefined;
  protected readonly frames: FrameTree;
  /** Why it can no longer be used, once that is so. */
  protected lostReason: string | undefined;
  /** Where the odometry's frame is in the scene's, if no transform says so. */
  protected odometryFrame: Placement | undefined;
  readonly #hooks: LinkHooks;
  readonly #warned = new Set<string>();

  constructor(settings: CommonSettings, hooks: LinkHooks) {
    this.settings = settings;
    this.frames = new FrameTree(settings.frame);
    this.#hooks = hooks;
  }

  /** Connects if need be, and readies the robot for a case. It ends with a fresh pose. */
  abstract prepare(testCase: Case, scene: Scene): Promise<void>;
  abstract send(command: Velocity): void;
  protected abstract close(): void | Promise<void>;

  /** The robot's own scan, if it has a fresh one. */
  scan(_mount: PoseTuple): Scan | undefined {
    return undefined;
  }

  /** The latest pose, in the scene's frame. */
  get pose(): Pose {
    const { message } = this.odometry!;
    const located = this.settings.anchor ? undefined : this.frames.locate(message.frame);
    return planarPose(compose(located ?? this.odometryFrame ?? IDENTITY, message));
  }

  /** Waits for something to come true, and says whether it did in time. It throws if the robot can no longer be driven. */
  async waitUntil(isDone: () => boolean, limitS: number): Promise<boolean> {
    const endMs = performance.now() + limitS * 1000;
    while (true) {
      if (this.#hooks.signal.aborted) throw new WorldLost("The run was stopped");
      if (this.lostReason) throw new WorldLost(this.lostReason);
      if (isDone()) return true;
      if (performance.now() > endMs) return false;
      await sleep(POLL_MS);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.odometry) {
      this.send(AT_REST);
      await sleep(FLUSH_MS);
    }
    await this.close();
  }

  protected hearOdometry(message: FramedPlacement): void {
    this.odometry = { message, atMs: performance.now() };
  }

  /** Waits for odometry that arrives from now on. `explainSilence` completes the message if none does. */
  protected async awaitFreshOdometry(explainSilence: () => string, onPoll?: () => void): Promise<void> {
    const { odom, waitS } = this.settings;
    const sinceMs = performance.now();
    const isFresh = (): boolean => {
      onPoll?.();
      return this.odometry !== undefined && this.odometry.atMs > sinceMs;
    };
    if (!await this.waitUntil(isFresh, waitS)) {
      throw new WorldLost(`No odometry on ${odom} within ${waitS} s${explainSilence()}`);
    }
  }

  protected get isInSceneFrame(): boolean {
    return Boolean(this.odometryFrame ?? this.frames.locate(this.odometry!.message.frame));
  }

  /** Ties the odometry to the scene, or refuses to drive if nothing does. Without a reset the robot stays put, and so does the anchor. */
  protected settleFrame({ start }: Case, wasReset: boolean): void {
    const { odom, anchor } = this.settings;
    const { message } = this.odometry!;
    if (anchor && (wasReset || !this.odometryFrame)) {
      this.odometryFrame = frameThatPuts(message, placementOf(toPose(start)));
    }
    if (this.isInSceneFrame) return;
    const { x, y, yawRad } = this.pose;
    if (norm(x - start[0], y - start[1]) < AT_START_M && Math.abs(wrapRad(yawRad - start[2])) < AT_START_RAD) {
      this.odometryFrame = IDENTITY;
      return;
    }
    const frameName = message.frame ? `the frame ${quote(message.frame)}` : "no named frame";
    const orFrame = message.frame ? `. If that frame is the scene's, name it with ${this.flag}-frame` : "";
    throw new WorldLost(
      `The pose on ${odom} is in ${frameName}, and nothing ties that to the map. Start your localization and resume, ` +
        `or begin a new run with the robot at the case's start and ${this.flag}-anchor${orFrame}`,
    );
  }

  protected warn(message: string): void {
    if (!this.#warned.has(message)) this.#hooks.warn(message);
    this.#warned.add(message);
  }
}
