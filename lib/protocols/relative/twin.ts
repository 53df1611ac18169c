import { type Answers, type ChoiceQuestion, type ModelRequest, sureChoice, sureNoul } from "../../model/mod.ts";
import { optionFor } from "./questions.ts";
import type { Bearing, DrivePicks, RelativeState, Sector } from "./state/mod.ts";

function steeringBearing({ objects: [target], way_to_target: way, route_ahead }: RelativeState): Bearing | undefined {
  if (way?.state !== "blocked") return route_ahead ?? target;
  return way.open_sides.toSorted((a, b) => a.via_m - b.via_m)[0];
}

function sidestep({ free_space, robot }: RelativeState): DrivePicks["y"] {
  if (free_space?.ahead.state !== "blocked") return "none";
  const last = robot.last_drive?.y ?? "none";
  const clearM = (sector: Sector): number => "clear_m" in sector ? sector.clear_m : 0;
  if (last !== "none" && free_space[last].state !== "blocked") return last;
  return clearM(free_space.left) >= clearM(free_space.right) ? "left" : "right";
}

function drive(state: RelativeState): DrivePicks {
  const bearing = steeringBearing(state)?.bearing ?? "left";
  const isStuck = state.robot.recent.pattern === "stuck";
  if (bearing !== "ahead") {
    return { x: isStuck ? "backward" : "none", y: "none", yaw: bearing.endsWith("left") ? "turn_left" : "turn_right" };
  }
  const y = sidestep(state);
  if (isStuck) return { x: "backward", y, yaw: "none" };
  return { x: y === "none" ? "forward" : "none", y, yaw: "none" };
}

/** Applies the questions' rules to the request alone. */
export function twin({ state: given, questions }: ModelRequest): Answers {
  const state = given as RelativeState;
  const [target] = state.objects;
  const hasArrived = target.within_reach && !target.wall_between;
  const { x, y, yaw } = hasArrived ? { x: "none", y: "none", yaw: "none" } : drive(state);
  const picks = {
    "drive.x": x,
    "drive.y": y,
    "drive.yaw": yaw,
    task: hasArrived ? "finished" : "continue",
    target: optionFor(target.label),
  };
  const choices = Object.entries(picks).map((
    [id, pick],
  ) => [id, sureChoice(pick, Object.keys((questions[id] as ChoiceQuestion).criteria))]);
  return { ...Object.fromEntries(choices), stop: sureNoul(hasArrived) };
}
