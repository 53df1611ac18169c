import type { Cause, Outcome } from "../outcome.ts";
import type { Trajectory } from "../trajectory.ts";
import { decisionForStep, type Diagnosis, missedFinish, STALL_SHARE, unmetDemand } from "./diagnose.ts";
import { isMover, symptomIn } from "./symptoms.ts";

/**
 * Why a search failed. A searcher makes progress by searching new places, and not by nearing an item that it cannot
 * know of. So a stall is the time since it last did, if that is at least {@link STALL_SHARE} of the episode. A stall
 * with a pattern, such as `spinning`, is named as for `reach`. The search's own causes are:
 *
 * - `searched_elsewhere`: time ran out while it was still searching new places.
 * - `stopped_searching`: time ran out in a stall with no pattern.
 * - `finished_at_wrong_place`: it finished without having come to the item.
 *
 * @param searched The step at which it searched each place.
 * @reference Causes of failure
 */
export function diagnoseSearch(
  trajectory: Trajectory,
  outcome: Outcome,
  searched: ReadonlyMap<string, number>,
): Diagnosis {
  if (outcome === "arrived" || outcome === "error") return { cause: null, causeDecision: null };
  const { steps, decisions } = trajectory;
  const last = steps.length - 1;
  const at = (cause: Cause, step: number): Diagnosis => ({ cause, causeDecision: decisionForStep(trajectory, step) });
  const atEnd = (cause: Cause): Diagnosis => ({ cause, causeDecision: Math.max(0, decisions.length - 1) });
  if (outcome === "agent_fault") return atEnd("agent_fault");
  if (outcome === "collided") {
    const crash = steps.findLastIndex(({ contact }) => contact !== undefined);
    return at(isMover(trajectory, steps[crash]?.contact) ? "struck_by_mover" : "collided", crash < 0 ? last : crash);
  }
  const unmet = unmetDemand(trajectory, outcome);
  if (unmet) return unmet;
  const missed = missedFinish(trajectory);
  if (missed !== undefined) {
    return { cause: outcome === "false_stop" ? "finished_late" : "never_declared", causeDecision: missed };
  }
  if (outcome === "false_stop") return atEnd("finished_at_wrong_place");

  const stall = { from: Math.max(0, ...searched.values()), to: last };
  const isStalled = stall.to - stall.from >= STALL_SHARE * last;
  const symptom = isStalled ? symptomIn(trajectory, stall) : undefined;
  if (symptom?.cause === "blocked_on_straight_line") {
    // It did not know where the item was, so the line to it means nothing.
    const isTouching = steps.slice(stall.from).some(({ contact }) => contact !== undefined);
    return at(isTouching ? "stuck_in_contact" : "stood_still", symptom.step);
  }
  if (symptom) return at(symptom.cause, symptom.step);
  if (outcome === "gave_up") return atEnd("gave_up");
  return isStalled ? at("stopped_searching", stall.from + 1) : { cause: "searched_elsewhere", causeDecision: 0 };
}
