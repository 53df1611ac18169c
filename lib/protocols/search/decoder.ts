import type { Place } from "../../agent/mod.ts";
import type { Answers, ChoiceAnswer } from "../../model/mod.ts";
import { furnitureQuestion, kindOf, type Options, ROOM_QUESTION, roomOf } from "./questions.ts";

/**
 * For `typesafe_search`, a piece's chance is that of its room times that of its kind there, shared among the pieces
 * that are alike in both. A reply with no probabilities names one kind of piece, so the agent asks again after each
 * miss, without what it has searched.
 *
 * @reference Search
 */
export function placeWeights(left: readonly Place[], options: Options, answers: Answers): number[] {
  const chanceOf = (question: string, option: string): number =>
    Object.hasOwn(answers, question) ? (answers[question] as ChoiceAnswer).probabilities[option] : 1;
  const keyOf = (place: Place): string => JSON.stringify([roomOf(place), kindOf(place)]);
  const alike = Map.groupBy(left, keyOf);
  return left.map((place) => {
    const room = roomOf(place);
    if (!options.get(room)?.includes(kindOf(place))) return 0;
    const chance = chanceOf(ROOM_QUESTION, room) * chanceOf(furnitureQuestion(room), kindOf(place));
    return chance / alike.get(keyOf(place))!.length;
  });
}
