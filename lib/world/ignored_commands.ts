import { advance, AT_REST, norm, type Pose, type Velocity, wrapRad } from "../geometry/mod.ts";
import { layoutOf, outerRadiusM, type Scene } from "../scene/mod.ts";

/** A robot that has left its first pose by this much has moved. Less may be the jitter of its localization. */
const MOVED_M = 0.05;
const MOVED_RAD = 0.1;
/** Commands that add up to this many times as much should have shown. */
const SURE_FACTOR = 5;
/** A command counts only where the robot has this much room to obey it. */
const OPEN_SPACE_M = 0.1;

/** Notices a robot that is commanded in open space and never moves. */
export class IgnoredCommands {
  /** The time for which it has been told to move, where it could have. */
  commandedS = 0;
  readonly #scene: Scene;
  readonly #start: Pose;
  /** Where the commands would have led from a pose of zero. Those that undo each other leave a working robot in place too. */
  #expected: Pose = { x: 0, y: 0, yawRad: 0 };
  #shouldHaveMoved = false;
  #hasMoved = false;

  constructor(scene: Scene, start: Pose) {
    this.#scene = scene;
    this.#start = start;
  }

  get isEvident(): boolean {
    return !this.#hasMoved && this.#shouldHaveMoved;
  }

  /** Counts one step. */
  add(command: Velocity, pose: Pose): void {
    const { stepS, robot } = this.#scene;
    const start = this.#start;
    this.#hasMoved ||= norm(pose.x - start.x, pose.y - start.y) > MOVED_M ||
      Math.abs(wrapRad(pose.yawRad - start.yawRad)) > MOVED_RAD;
    if (this.#hasMoved) return;
    const { solids } = layoutOf(this.#scene);
    const speedMps = norm(command.forwardMps, command.leftMps);
    const ahead = advance(pose, command, OPEN_SPACE_M / (speedMps || 1));
    const canTravel = speedMps > 0 && solids.isClear(pose.x, pose.y, ahead.x, ahead.y, outerRadiusM(robot));
    const canTurn = command.turnRadps !== 0 && solids.fits(pose.x, pose.y, outerRadiusM(robot));
    if (canTravel || canTurn) this.commandedS += stepS;
    const possible = { ...canTravel ? command : AT_REST, turnRadps: canTurn ? command.turnRadps : 0 };
    this.#expected = advance(this.#expected, possible, stepS);
    const { x, y, yawRad } = this.#expected;
    this.#shouldHaveMoved ||= norm(x, y) > SURE_FACTOR * MOVED_M || Math.abs(yawRad) > SURE_FACTOR * MOVED_RAD;
  }
}
