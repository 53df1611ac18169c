import { appliedStepOf, type Decision } from "../../recording/mod.ts";
import { sum } from "../statistics/descriptive.ts";
import type { Cause, Outcome } from "../outcome.ts";
import type { Trajectory } from "../trajectory.ts";
import type { Diagnosis } from "./diagnose.ts";

/** Waiting for replies must take this share of the time to be blamed for running out of it. */
const WAITING_SHARE = 0.5;

export function timesNoted(decisions: readonly Decision[], event: string): number {
  return sum(decisions.map(({ events = [] }) => events.filter((one) => one === event).length));
}

/**
 * `client_left` is an MCP client that gave its episode up, or went away. When `llm_tools` gives up or times out without
 * having been in the goal region, these come before the causes of its drive:
 *
 * - `never_called_a_tool` and `only_bad_calls` mean that no call could be run. They date from the first decision.
 * - `out_of_turns` used all of `maxTurns`.
 * - `slow_replies` timed out after waiting for replies for over {@link WAITING_SHARE} of the time.
 *
 * The robot stands while the model thinks, so a finish after a long wait is `finished_early`, and not `stood_still`.
 * @reference Causes of failure
 */
export function diagnoseTools({ decisions, steps }: Trajectory, outcome: Outcome, byDrive: Diagnosis): Diagnosis {
  const has = (event: string): boolean => timesNoted(decisions, event) > 0;
  const atStart = (cause: Cause): Diagnosis => ({ cause, causeDecision: 0 });
  const atEnd = (cause: Cause): Diagnosis => ({ cause, causeDecision: decisions.length - 1 });
  if (has("client_left")) return atEnd("client_left");
  // It stands whenever the model thinks, so that is no symptom.
  if (outcome === "false_stop" && byDrive.cause === "stood_still" && has("turn")) return atEnd("finished_early");
  if ((outcome !== "gave_up" && outcome !== "timed_out") || byDrive.cause === "never_declared") return byDrive;
  if (!has("tool_call")) {
    if (has("bad_call")) return atStart("only_bad_calls");
    return has("no_call") ? atStart("never_called_a_tool") : byDrive;
  }
  if (has("out_of_turns")) return atEnd("out_of_turns");
  const waitedSteps = sum(decisions.map((decision) => appliedStepOf(decision) - decision.step));
  return outcome === "timed_out" && waitedSteps > WAITING_SHARE * steps.length ? atEnd("slow_replies") : byDrive;
}
