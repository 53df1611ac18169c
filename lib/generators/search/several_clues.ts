import { type Random, shuffled } from "../../random/mod.ts";
import type { Scene } from "../../scene/mod.ts";
import { itemWeight } from "../../task/mod.ts";
import {
  type ClueMeaning,
  isTrueOf,
  type Language,
  meaningsOf,
  sentencesOf,
  type Spot,
} from "../../task/search/language.ts";
import { pick } from "../homes/measure.ts";
import { piecesOf } from "./pieces.ts";

/** Whether each clue of a request is negated. Half of all are, and those come first, as the others leave little. */
const NEGATIONS = [[true, false], [true, true, false], [true, false, false]];
/** Each clue rules out at least this share of where one would look after the earlier ones. */
const USEFUL_SHARE = 0.1;
const MOST_WORDS = 55;
const MOST_TRIES = 6;

/**
 * Words the two or three true clues of `search_large` and `fresh_search`, for an item that the home has only one of. A
 * clue says that its place is, or is not, in a kind of room, on a kind of furniture, beside one, or in the same room as
 * one. Half of them rule out what they mention, a word such as "not" comes in both sorts, and most name things
 * indirectly. Each rules out at least {@link USEFUL_SHARE} of where one would still look, and can be followed from
 * `typesafe_search`'s state alone.
 *
 * @reference Generated cases
 */
export class ClueWriter {
  readonly #language: Language;
  readonly #rooms: readonly string[];
  readonly #spots: readonly (Spot & { readonly id: string })[];
  readonly #meanings: readonly ClueMeaning[];

  constructor(home: Scene, language: Language) {
    this.#language = language;
    this.#rooms = home.rooms!.map(({ label }) => label);
    this.#spots = piecesOf(home).map((piece) => ({ ...piece, label: piece.label!, room: piece.room ?? null }));
    // An agent is told only the kind of a piece's room, so "the same room" must be the only one of its kind.
    const hasOwnRoom = (label: string): boolean =>
      this.#spots.every((spot) => spot.label !== label || this.#rooms.filter((one) => one === spot.room).length === 1);
    this.#meanings = meaningsOf(language, this.#spots)
      .filter(({ relation, label }) => relation !== "with" || hasOwnRoom(label));
  }

  /** Two or three sentences about an item on the piece `holderId`, if so many are worth reading. */
  draw(random: Random, item: string, holderId: string): string[] | undefined {
    const holder = this.#spots.find(({ id }) => id === holderId)!;
    // A state lists the alike pieces of a kind of room as one, with all their neighbours.
    const alike = this.#spots.filter(({ label, room }) => label === holder.label && room === holder.room);
    const listed = { ...holder, neighbours: alike.flatMap(({ neighbours }) => neighbours) };
    const truths = this.#meanings.filter((one) => [holder, listed].every((spot) => isTrueOf(one, spot, this.#spots)));
    const weights = this.#weightsFor(item);
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const meanings = this.#narrow(random, truths, weights);
      const sentences = meanings && shuffled(random, meanings).map((meaning) => this.#say(random, meaning));
      if (sentences && sentences.join(" ").split(" ").length <= MOST_WORDS) return sentences;
    }
    return undefined;
  }

  /** Where one would look: half by where this item lies, and half by where anything does. */
  #weightsFor(item: string): number[] {
    const [own, usual] = [[item], this.#language.items].map((items) => {
      const weights = this.#spots.map(({ label, room }) => sum(items.map((one) => itemWeight(one, label, room))));
      const total = sum(weights);
      return weights.map((weight) => weight / total);
    });
    return own.map((weight, i) => weight + usual[i]);
  }

  #narrow(random: Random, truths: readonly ClueMeaning[], weights: readonly number[]): ClueMeaning[] | undefined {
    const chosen: ClueMeaning[] = [];
    const leftBy = (meaning: ClueMeaning): number[] =>
      weights.map((weight, i) => weight > 0 && isTrueOf(meaning, this.#spots[i], this.#spots) ? weight : 0);
    for (const isNegated of pick(random, NEGATIONS)) {
      const mostLeft = (1 - USEFUL_SHARE) * sum(weights);
      const useful = truths.filter((one) => one.isNegated === isNegated && sum(leftBy(one)) <= mostLeft);
      if (useful.length === 0) return undefined;
      // The relation is drawn first, or the one with the most clues would crowd out the rest.
      const meaning = pick(random, pick(random, [...Map.groupBy(useful, ({ relation }) => relation).values()]));
      chosen.push(meaning);
      weights = leftBy(meaning);
    }
    return chosen;
  }

  #say(random: Random, meaning: ClueMeaning): string {
    const labels = meaning.relation === "in" ? this.#rooms : this.#spots.map(({ label }) => label);
    const isOnlyOne = labels.filter((label) => label === meaning.label).length === 1;
    return pick(random, sentencesOf(this.#language, meaning, isOnlyOne));
  }
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
