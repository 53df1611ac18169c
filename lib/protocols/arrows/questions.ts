import { RAD_PER_DEG } from "../../geometry/mod.ts";
import { type ChoiceQuestion, sentenceChoice } from "../../model/mod.ts";
import type { Leg, Move, Situation } from "./types.ts";

/** The answer that stops the robot. */
export const ARRIVED = "in sight and within 1 m";

const MOVES_RECALLED = 6;
/** What stands further than this beyond a leg's end is not what it leads to. */
const BESIDE_M = 1;

export const STOP_QUESTION: ChoiceQuestion = sentenceChoice("What the robot must find is", [
  "not in sight",
  "in sight but further than 1 m",
  ARRIVED,
]);

export function moveQuestion(moves: readonly Move[]): ChoiceQuestion {
  return sentenceChoice("To get to what it must find, the robot should", moves.map(({ name }) => name));
}

function metres(lengthM: number): string {
  return `${lengthM.toFixed(1)} m`;
}

function describeLeg({ rangeM, bearingRad, beyondM }: Leg): string {
  const degrees = Math.round(Math.abs(bearingRad) / RAD_PER_DEG);
  const direction = degrees < 3 ? "straight ahead" : `${degrees} degrees ${bearingRad > 0 ? "left" : "right"}`;
  const end = beyondM < BESIDE_M ? `, ending ${metres(beyondM)} from what stands there` : "";
  return `${metres(rangeM)}, ${direction}${end}`;
}

/**
 * The text beside the arrows' picture, whose name is `picture`. It holds the request, each leg's length and direction,
 * which legs end on floor that the robot has driven, and its last {@link MOVES_RECALLED} moves.
 *
 * @reference ObjectNav
 */
export function stateOf({ view, moves, driven, aheadM, history, picksLeft }: Situation): string {
  const offers = moves.map((move) => {
    if (!("way" in move)) {
      return `- ${move.name}: ${Math.round(Math.abs(move.turnRad) / RAD_PER_DEG)} degrees, on the spot`;
    }
    return `- ${move.name}: ${describeLeg(move)}${driven.has(move) ? ", to floor that it has driven before" : ""}`;
  });
  const recalled = history.slice(-MOVES_RECALLED).map((move) =>
    "way" in move ? `drive ${describeLeg(move)}` : move.name
  );
  return [
    "A robot must find something in a place that it does not know, and stop within 1 m of it. A wrong stop fails.",
    "The picture is its view now. The numbered arrows are ways that it can drive.",
    aheadM < Infinity ? `The first thing straight ahead is ${metres(aheadM)} away.` : "Nothing is near straight ahead.",
    "It can:",
    ...offers,
    ...recalled.length > 0 ? [`Its last moves, oldest first: ${recalled.join("; ")}.`] : [],
    `Picks left: ${picksLeft}.`,
    `The request: ${view.request}`,
  ].join("\n");
}
