import type { Action, Context } from "../../../agent/mod.ts";
import { RAD_PER_DEG, type Velocity } from "../../../geometry/mod.ts";
import type { Answers, ChoiceAnswer } from "../../../model/mod.ts";
import { canStrafe, type Robot } from "../../../scene/mod.ts";
import { optionFor, type RelativeQuestions } from "../questions.ts";
import type { Bearing, DrivePicks, OpenSide, RelativeObservation, RelativeState, Surroundings } from "../state/mod.ts";

/** dimos asks twice a second at most, and stops at this probability of `stop`. */
export const TICK_S = 0.5;

export const SIGNS: Readonly<Record<DrivePicks[keyof DrivePicks], number>> = {
  forward: 1,
  left: 1,
  turn_left: 1,
  none: 0,
  backward: -1,
  right: -1,
  turn_right: -1,
};

const STOP_THRESHOLD = 0.7;

export interface GateOptions {
  readonly minProbability: number;
}

/** The six answers, as plain picks. */
export interface Picks {
  readonly drive: DrivePicks;
  readonly isStop: boolean;
  readonly isFinished: boolean;
  readonly namesTarget: boolean;
}

/** Turns picks into motion. */
export interface Controller {
  /** The surroundings of the pose that the next question is about. */
  surroundings(observation: RelativeObservation): Surroundings;
  act(picks: Picks, state: RelativeState, around: Surroundings, latencyS: number): Action;
}

/** A listed bearing, with how far the robot can drive on it. */
export type Course = Bearing & Partial<Pick<OpenSide, "range_m">>;

export function readPicks(
  answers: Answers<RelativeQuestions>,
  { objects: [target] }: RelativeState,
  { options, note }: Context<GateOptions>,
): Picks {
  const gated = ({ choice, probabilities }: ChoiceAnswer, otherwise: string): string => {
    if (choice === otherwise || probabilities[choice] >= options.minProbability) return choice;
    note("gated");
    return otherwise;
  };
  const [x, y, yaw] = (["drive.x", "drive.y", "drive.yaw"] as const).map((id) => gated(answers[id], "none"));
  return {
    drive: { x, y, yaw } as DrivePicks,
    isStop: answers.stop.noul >= STOP_THRESHOLD,
    isFinished: gated(answers.task, "continue") === "finished",
    namesTarget: answers.target.choice === optionFor(target.label),
  };
}

/** The bearings that the model may be steering by. */
export function coursesIn({ objects: [target], way_to_target: way, route_ahead }: RelativeState): readonly Course[] {
  return way?.state === "blocked" ? way.open_sides : [route_ahead ?? target];
}

/** The size of the smallest turn to one side that brings a listed bearing ahead; undefined if there is none. */
export function nextTurnRad(courses: readonly Course[], sign: number): number | undefined {
  const turnsDeg = courses.filter(({ bearing }) => bearing !== "ahead").map(({ bearing_deg }) => bearing_deg * sign)
    .filter((deg) => deg > 0);
  return turnsDeg.length > 0 ? Math.min(...turnsDeg) * RAD_PER_DEG : undefined;
}

/** A robot that cannot strafe swings toward that side instead. */
export function withSidestep(robot: Robot, velocity: Velocity, turnRadps: number): Velocity {
  const { forwardMps, leftMps } = velocity;
  if (leftMps === 0 || canStrafe(robot)) return velocity;
  return { forwardMps: forwardMps || Math.abs(leftMps) / 2, leftMps: 0, turnRadps: Math.sign(leftMps) * turnRadps };
}
