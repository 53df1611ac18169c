import { type ChoiceQuestion, sentenceChoice } from "../../model/mod.ts";

/** The state of every question about a picture, whose name is `picture`. The request is left out, as it would lead. */
export const PICTURE_STATE = "What is in the middle of this picture?";

export function wantedQuestion(kinds: readonly string[]): ChoiceQuestion {
  return sentenceChoice("I am looking for the", kinds);
}

export function kindQuestion(kinds: readonly string[]): ChoiceQuestion {
  return sentenceChoice("This is a picture of a", ["wall", ...kinds]);
}

export function detailQuestion(
  id: "color" | "room" | "neighbour",
  kind: string,
  options: readonly string[],
): ChoiceQuestion {
  const stems = {
    color: `The color of the ${kind} is`,
    room: `This is a ${kind} in a`,
    neighbour: `This is a ${kind} next to a`,
  };
  return sentenceChoice(stems[id], options);
}
