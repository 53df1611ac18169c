import type { Place } from "../../agent/mod.ts";
import type { ChoiceQuestion } from "../../model/mod.ts";

/** What is on offer: for each kind of room, its kinds of furniture that are left. */
export type Options = ReadonlyMap<string, readonly string[]>;

export const ROOM_QUESTION = "room";
export const FURNITURE_PREFIX = "furniture in ";
/** The room of furniture that stands in none. */
const NO_ROOM = "home";
/** The letters that the logprobs readout has. */
export const MAX_OPTIONS = 26;

/** `__proto__` would not survive as a key. */
function optionFor(label: string): string {
  return label === "__proto__" ? "proto" : label;
}

export function roomOf({ room }: Pick<Place, "room">): string {
  return optionFor(room ?? NO_ROOM);
}

export function kindOf({ label }: Pick<Place, "label">): string {
  return optionFor(label);
}

export function furnitureQuestion(room: string): string {
  return FURNITURE_PREFIX + room;
}

export function optionsFor(left: readonly Place[], most = Infinity): Options {
  const rooms = [...Map.groupBy(left, roomOf)].slice(0, most);
  const kindsOf = (places: Place[]): string[] => [...new Set(places.map(kindOf))].slice(0, most);
  return new Map(rooms.map(([room, places]) => [room, kindsOf(places)]));
}

/** What the request calls the thing, where it begins as "Find the mug." does. */
function nameIn(request: string): string | undefined {
  return request.match(/^find (the [^.!?,]{1,60})(?:[.!?,]|$)/i)?.[1].trim();
}

function choice(instructions: string, keys: Iterable<string>): ChoiceQuestion {
  return { type: "choice", instructions, criteria: Object.fromEntries(Array.from(keys, (key) => [key, null])) };
}

/** Each is a sentence for its options to complete, since small models do that far better than they answer a question. */
export function questionsFor(request: string, options: Options): Record<string, ChoiceQuestion> {
  const thing = nameIn(request) ?? "what I need";
  const whichRoom = `${thing[0].toUpperCase()}${thing.slice(1)} is probably in the`;
  const questions = new Map([[ROOM_QUESTION, choice(whichRoom, options.keys())]]);
  for (const [room, kinds] of options) {
    questions.set(furnitureQuestion(room), choice(`I went into the ${room} and found ${thing} lying on the`, kinds));
  }
  return Object.fromEntries([...questions].filter(([, { criteria }]) => Object.keys(criteria).length > 1));
}
