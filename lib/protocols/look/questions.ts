import { COLOR_NAMES } from "../../camera/colors.ts";
import type { ChoiceQuestion } from "../../model/mod.ts";
import { KIND_NAMES, ROOM_NAMES } from "../../task/mod.ts";
import { CLOSE, WIDE } from "./crop.ts";
import { kindsFor, namedIn } from "./request.ts";

/** A question whose answer a description states. */
export interface Detail {
  readonly id: "color" | "room" | "neighbour";
  readonly question: ChoiceQuestion;
  readonly wanted: string;
  /** The size of its picture, in sizes of the thing. */
  readonly scale: number;
}

/** The state of every question about a picture, whose name is `picture`. The request is left out, as it would lead. */
export const PICTURE_STATE = "What is in the middle of this picture?";

/** Each question is a sentence for its options to complete, which a contrastive model reads as a caption. */
function choice(instructions: string, options: readonly string[]): ChoiceQuestion {
  return { type: "choice", instructions, criteria: Object.fromEntries(options.map((option) => [option, null])) };
}

export function wantedQuestion(request: string): ChoiceQuestion {
  return choice("I am looking for the", kindsFor(request));
}

export function kindQuestion(request: string): ChoiceQuestion {
  return choice("This is a picture of a", [...new Set(["wall", ...kindsFor(request)])]);
}

/** What a request says of a kind's colour, room and neighbour. */
export function detailsOf(request: string, kind: string): Detail[] {
  const [color] = namedIn(request, COLOR_NAMES);
  const [room] = namedIn(request.replaceAll(/kitchen counter/gi, "counter"), ROOM_NAMES);
  const others = KIND_NAMES.filter((name) => name !== kind);
  const [neighbour] = namedIn(request, others);
  const details: Detail[] = [
    { id: "color", wanted: color, scale: CLOSE, question: choice(`The color of the ${kind} is`, COLOR_NAMES) },
    { id: "room", wanted: room, scale: WIDE, question: choice(`This is a ${kind} in a`, ROOM_NAMES) },
    { id: "neighbour", wanted: neighbour, scale: WIDE, question: choice(`This is a ${kind} next to a`, others) },
  ];
  return details.filter(({ wanted }) => wanted !== undefined);
}
