import type { End } from "../recording/mod.ts";
import type { Trajectory } from "./trajectory.ts";

/** How an episode ended. Only `arrived` is a success, and only `error` is not scored. */
export type Outcome = "arrived" | "false_stop" | "collided" | "gave_up" | "timed_out" | "agent_fault" | "error";

/** Why an episode failed. The last five are for failures that fit none of the others. */
export type Cause =
  | "blocked_on_straight_line"
  | "dithering"
  | "spinning"
  | "shuttling_through_doorway"
  | "stuck_in_contact"
  | "finished_behind_wall"
  | "finished_early"
  | "finished_late"
  | "never_declared"
  | "pose_drift"
  | "struck_by_mover"
  | "searched_elsewhere"
  | "stopped_searching"
  | "finished_at_wrong_place"
  | "never_saw_it"
  | "passed_it_by"
  | "stopped_at_wrong_thing"
  | "never_called_a_tool"
  | "only_bad_calls"
  | "out_of_turns"
  | "client_left"
  | "skipped_a_leg"
  | "vetoed"
  | "slow_replies"
  | "too_slow"
  | "stood_still"
  | "wandering"
  | "collided"
  | "gave_up"
  | "agent_fault";

/** The grader decides arrival from the poses and the referee's verdicts, whatever the runner or the agent believed. */
export function outcomeOf({ end, steps, isSolvedAt }: Trajectory): Outcome {
  return outcomeAt(end.reason, isSolvedAt(steps.length - 1));
}

export function outcomeAt(reason: End["reason"], isSolved: boolean): Outcome {
  if (reason === "finish" || reason === "entered") return isSolved ? "arrived" : "false_stop";
  const others = {
    give_up: "gave_up",
    contact: "collided",
    time_limit: "timed_out",
    agent_fault: "agent_fault",
    error: "error",
  } as const;
  return others[reason];
}

/** The message of a planned episode that has no recording. */
export const NOT_RUN = "The episode was not run to its end";

export function isNotRun({ message }: { readonly message: string | null }): boolean {
  return message === NOT_RUN;
}
