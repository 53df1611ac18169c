import type { Place } from "../../agent/mod.ts";
import type { ChoiceQuestion } from "../../model/mod.ts";

/** What is on offer: for each kind of room, its kinds of furniture that are left. */
export type Options = ReadonlyMap<string, readonly string[]>;

export const ROOM_QUESTION = "room";
const FURNITURE_PREFIX = "furniture in ";
/** The room of furniture that stands in none. */
const NO_ROOM = "home";
/** The letters that the logprobs readout has. Whatever is left over is offered once these have been searched. */
const MAX_OPTIONS = 26;

export function roomOf({ room }: Pick<Place, "room">): string {
  return room ?? NO_ROOM;
}

export function furnitureQuestion(room: string): string {
  return FURNITURE_PREFIX + room;
}

export function optionsFor(left: readonly Place[]): Options {
  const rooms = [...Map.groupBy(left, roomOf)].slice(0, MAX_OPTIONS);
  const kindsOf = (places: Place[]): string[] => [...new Set(places.map(({ label }) => label))].slice(0, MAX_OPTIONS);
  return new Map(rooms.map(([room, places]) => [room, kindsOf(places)]));
}

/** What the request calls the thing, where it begins as "Find the mug." does. */
export function subjectOf(request: string): string | undefined {
  return request.match(/^find the ([^.!?,]{1,60})(?:[.!?,]|$)/i)?.[1].trim();
}

/** Small models complete a plain sentence far better than they answer a question, and large ones do both. */
export function questionsFor(request: string, options: Options): Record<string, ChoiceQuestion> {
  const subject = subjectOf(request) ?? "thing that I need";
  const choice = (instructions: string, keys: Iterable<string>): ChoiceQuestion => ({
    type: "choice",
    instructions,
    criteria: Object.fromEntries(Array.from(keys, (key) => [key, null])),
  });
  const questions: [string, ChoiceQuestion][] = [
    [ROOM_QUESTION, choice(`The ${subject} is probably in the`, options.keys())],
    ...[...options].map(([room, kinds]): [string, ChoiceQuestion] => [
      furnitureQuestion(room),
      choice(`In the ${room}, the ${subject} is probably on the`, kinds),
    ]),
  ];
  return Object.fromEntries(questions.filter(([, { criteria }]) => Object.keys(criteria).length > 1));
}
