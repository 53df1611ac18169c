import { z } from "zod";
import type { Place } from "../../agent/mod.ts";
import { type HoldOptions, holdOptions } from "../../control/mod.ts";
import { type ChoiceQuestion, sentenceChoice } from "../../model/mod.ts";
import { type Random, shuffled } from "../../random/mod.ts";

/** What is on offer: for each kind of room, its kinds of furniture that are left. */
export type Options = ReadonlyMap<string, readonly string[]>;

/** The options of `typesafe_search`. */
export interface SearchOptions extends HoldOptions {
  /** The words of the questions. */
  readonly wording: "found" | "look" | "left" | "question";
  /** The order of each question's options: that of the scene, its reverse, or a new one for each request. */
  readonly order: "listed" | "reversed" | "shuffled";
}

export const searchOptions = holdOptions.extend({
  wording: z.enum(["found", "look", "left", "question"]).default("found").describe("The words of the questions"),
  order: z.enum(["listed", "reversed", "shuffled"]).default("listed").describe("The order of each question's options"),
});

interface Wording {
  room(thing: string): string;
  furniture(thing: string, room: string): string;
}

/**
 * The values of `typesafe_search`'s option `wording`. All but the last are sentences for the options to complete, which
 * small models do far better than they answer. The default serves all models, and was chosen on the `tuning` homes.
 *
 * @reference Search
 */
const WORDINGS: Readonly<Record<SearchOptions["wording"], Wording>> = {
  /** "The mug is probably in the" */
  found: {
    room: (thing) => `${thing[0].toUpperCase()}${thing.slice(1)} is probably in the`,
    furniture: (thing, room) => `I went into the ${room} and found ${thing} lying on the`,
  },
  /** "To find the mug, I should go to the" */
  look: {
    room: (thing) => `To find ${thing}, I should go to the`,
    furniture: (thing, room) => `In the ${room}, I should look for ${thing} on the`,
  },
  /** "Someone left the mug in the" */
  left: {
    room: (thing) => `Someone left ${thing} in the`,
    furniture: (thing, room) => `In the ${room}, someone left ${thing} on the`,
  },
  /** "In which room will I find the mug?" */
  question: {
    room: (thing) => `In which room will I find ${thing}?`,
    furniture: (thing, room) => `On which piece of furniture in the ${room} will I find ${thing}?`,
  },
};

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

export function inOrder(options: Options, order: SearchOptions["order"], random: Random): Options {
  if (order === "listed") return options;
  const arrange = <T>(items: readonly T[]): T[] => order === "reversed" ? items.toReversed() : shuffled(random, items);
  return new Map(arrange([...options]).map(([room, kinds]) => [room, arrange(kinds)]));
}

/** What the request calls the thing, where it begins as "Find the mug." does. */
function nameIn(request: string): string | undefined {
  return request.match(/^find (the [^.!?,]{1,60})(?:[.!?,]|$)/i)?.[1].trim();
}

export function questionsFor(
  request: string,
  options: Options,
  wording: SearchOptions["wording"],
): Record<string, ChoiceQuestion> {
  const thing = nameIn(request) ?? "what I need";
  const words = WORDINGS[wording];
  const questions = new Map([[ROOM_QUESTION, sentenceChoice(words.room(thing), options.keys())]]);
  for (const [room, kinds] of options) {
    questions.set(furnitureQuestion(room), sentenceChoice(words.furniture(thing, room), kinds));
  }
  return Object.fromEntries([...questions].filter(([, { criteria }]) => Object.keys(criteria).length > 1));
}
