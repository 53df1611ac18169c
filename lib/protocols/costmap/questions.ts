import type { Command } from "../../control/costmap/commands.ts";
import { RAD_PER_DEG, round } from "../../geometry/mod.ts";
import type { ChoiceQuestion } from "../../model/mod.ts";

/** The four formats in which the model can be shown the robot's surroundings. */
export const EVIDENCE = ["grid", "text", "simulation", "image"] as const;

/** One of those formats. */
export type EvidenceKind = typeof EVIDENCE[number];

interface RuleParameters {
  readonly durationS: number;
  readonly radiusM: number;
  readonly nearM: number;
}

export const IMAGE_NAME = "<costmap>";

export const GRID_LEGEND = "Legend: R robot, G goal, * route, # obstacle, x too near an obstacle to fit, " +
  "+ near an obstacle, . free, ? unseen.";

export const SIMULATION_RULES = "Every command on offer has been simulated, and is safe. Each says where it would " +
  "leave the robot: to go is the route that would remain, with a penalty for being off it; gap is the room from the " +
  "robot's edge to the nearest obstacle. The best command has the least to go. Settle ties by the least off route, " +
  "then the largest gap, then the least distance to the goal.";

export const COLOUR_KEY = `The picture ${IMAGE_NAME} shows the surroundings from above. The orange triangle is the ` +
  "robot, facing up. Blue is the route, green the goal, black an obstacle, dark grey too near one to fit, light grey " +
  "near one, white free, and dotted unseen.";

export function commandText({ forwardMps, turnRadps, directionDeg }: Command): string {
  const rate = `${round(Math.abs(turnRadps) / RAD_PER_DEG, 1)} deg/s`;
  const speed = `${round(Math.abs(forwardMps), 3)} m/s`;
  const side = directionDeg > 0 ? "left" : "right";
  const offDeg = Math.abs(directionDeg);
  if (offDeg === 90) return `Turn ${side} on the spot at ${rate}.`;
  const way = `${offDeg < 90 ? "Forward" : "Backward"} at ${speed}`;
  return offDeg % 180 === 0
    ? `${way}, straight.`
    : `${way}, curving to the ${offDeg < 90 ? side : `rear ${side}`} at ${rate}.`;
}

function rules(evidence: EvidenceKind, { radiusM, nearM }: RuleParameters): string {
  const follow = "Take the one that gets furthest along the route and ends near it.";
  if (evidence === "grid") return `${follow} Never cross # or x. Keep out of + and ? where that costs little.`;
  if (evidence !== "text") return "Take the best one.";
  return `${follow} Passing within ${radiusM} m of an obstacle is a collision. Keep ${nearM} m away where that costs little.`;
}

export function question(
  evidence: EvidenceKind,
  parameters: RuleParameters,
  criteria: ChoiceQuestion["criteria"],
): { command: ChoiceQuestion } {
  const asked = `Which command should the robot run for the next ${parameters.durationS} s?`;
  const instructions = `${asked} ${rules(evidence, parameters)}`;
  return { command: { type: "choice", instructions, criteria } };
}
