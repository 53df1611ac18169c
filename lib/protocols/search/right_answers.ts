import type { Place } from "../../agent/mod.ts";
import type { Questions } from "../../model/mod.ts";
import { FURNITURE_PREFIX, furnitureQuestion, ROOM_QUESTION, roomOf } from "./questions.ts";

export function asksWhere(question: string): boolean {
  return question === ROOM_QUESTION || question.startsWith(FURNITURE_PREFIX);
}

/** The picks that lead to the first of the item's holders that is on offer. Other rooms' furniture has no right pick. */
export function picksLeadingTo(
  holders: readonly Pick<Place, "room" | "label">[],
  questions: Questions,
): [question: string, pick: string][] {
  const ways = holders.map((holder) => {
    const room = roomOf(holder);
    const picks: [string, string][] = [[ROOM_QUESTION, room], [furnitureQuestion(room), holder.label]];
    return picks.filter(([id]) => Object.hasOwn(questions, id));
  });
  const isOffered = ([id, pick]: [string, string]): boolean => Object.hasOwn(questions[id].criteria ?? {}, pick);
  return ways.find((picks) => picks.length > 0 && picks.every(isOffered)) ?? [];
}
