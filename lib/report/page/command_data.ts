import { round } from "../../geometry/mod.ts";
import type { Decision } from "../../recording/mod.ts";
import { limitSpeed, type Robot } from "../../scene/mod.ts";
import type { DecisionView } from "../web/report_types.ts";

/** Why the robot stands, by the event that the agent's code notes. Of several, the first here is the cause. */
const REASONS_TO_STAND: ReadonlyMap<string, string> = new Map(Object.entries({
  safety_stop: "a safety stop, as no command was safe",
  fallback: "the chosen command was no longer safe",
  braked: "it would have touched something",
  gated: "the answer's confidence was too low",
  unconfirmed: "it waits for a second answer to confirm this one",
  at_target: "it is touching the target",
  stop_chosen: "standing was the chosen move",
  turn: "the reply has just come, and it looks again before acting on it",
  tool_done: "the tool has done its driving, and brakes",
  arriving: "it stops to check that it has arrived",
  slowing: "it brakes before its next move",
  giving_way: "with movers near, no move was better",
  no_better_move: "its planner found no better move",
  unreachable: "it found no way to its target, and will choose another",
  explored: "it has seen all that it can, and will go round again",
  stops_to_ask: "it waits at rest for the next answer",
}));

/** These say more than why it stands, so they are also listed among a decision's events. */
const NOTABLE = new Set(["safety_stop", "fallback", "braked", "gated", "turn", "explored"]);

/** Whether an event serves only to say why the robot stands. */
export function isOnlyReason(event: string): boolean {
  return REASONS_TO_STAND.has(event) && !NOTABLE.has(event);
}

/** An agent of a user's, or one in an earlier release's run, may have noted nothing. */
function reasonToStand({ action, calls, events = [] }: Decision): string {
  const statesChances = action?.kind === "drive" && action.chances !== undefined;
  const noted = REASONS_TO_STAND.keys().find((event) => events.includes(event));
  if (statesChances && (noted ?? "stops_to_ask") === "stops_to_ask") return "it has just weighed where to go";
  if (noted) return REASONS_TO_STAND.get(noted)!;
  return calls?.length ? "decided on the model's answer" : "the agent noted no reason";
}

/** A crawl keeps a digit, or it would read as standing still. */
function brief(speed: number): number {
  return round(speed, 2) || Number(speed.toPrecision(1));
}

/** A decision's action as the robot takes it, within its limits. */
export function commandView(decision: Decision, robot: Robot): Pick<DecisionView, "action" | "remark"> {
  const { action } = decision;
  if (action?.kind !== "drive") return { action };
  const wanted = { ...action, leftMps: action.leftMps ?? 0 };
  const allowed = limitSpeed(robot, wanted);
  const speeds = ["forwardMps", "leftMps", "turnRadps"] as const;
  const [forwardMps, leftMps, turnRadps] = speeds.map((speed) => brief(allowed[speed]));
  const shown = { kind: action.kind, forwardMps, leftMps: leftMps || undefined, turnRadps, holdS: action.holdS };
  const isLimited = speeds.some((speed) => round(wanted[speed] - allowed[speed], 2) !== 0);
  if (forwardMps || leftMps || turnRadps) {
    return { action: shown, remark: isLimited ? "cut to the robot's limits" : undefined };
  }
  return { action: shown, remark: isLimited ? "this robot cannot move that way" : reasonToStand(decision) };
}
