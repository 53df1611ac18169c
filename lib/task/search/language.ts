/** What the requests of `search_large` can say, and what their clues mean. Each split has a language of its own. */

import type { Need } from "./needs.ts";

/** How an item's place stands to a kind of room (`in`) or of furniture. `with` is to be in the same room. */
export const RELATIONS = ["in", "on", "beside", "with"] as const;
export type Relation = typeof RELATIONS[number];

/** What one sentence says of where an item is. */
export interface ClueMeaning {
  readonly relation: Relation;
  readonly label: string;
  readonly isNegated: boolean;
}

/** A piece of furniture, as a clue sees it: by labels alone. */
export interface Spot {
  readonly label: string;
  readonly room: string | null;
  /** The furniture that stands beside it. */
  readonly neighbours: readonly string[];
}

/** The words of one split, which are model-labelled. */
export interface Language {
  /** The only items that lie in the split's homes. */
  readonly items: readonly string[];
  readonly needs: readonly Need[];
  /** Indirect names by label, with no article. */
  readonly rooms: Readonly<Record<string, readonly string[]>>;
  readonly furniture: Readonly<Record<string, readonly string[]>>;
  /** Sentences in which `{a}` or `{any}` stands for a name with that article, or with "the" where there is only one. */
  readonly frames: Readonly<Record<Relation, Record<"meant" | "ruledOut", readonly string[]>>>;
}

/** "Not by any chair" would be false beside an office chair. */
const AMBIGUOUS_LABELS = ["chair"];

/** Whether a clue is true of an item on `spot`, in a home of `spots`. */
export function isTrueOf({ relation, label, isNegated }: ClueMeaning, spot: Spot, spots: readonly Spot[]): boolean {
  switch (relation) {
    case "in":
      return (spot.room === label) !== isNegated;
    case "on":
      return (spot.label === label) !== isNegated;
    case "beside":
      return spot.neighbours.includes(label) !== isNegated;
    case "with":
      return spots.some((other) => other.label === label && other.room === spot.room) !== isNegated;
  }
}

/** Every clue about these rooms and pieces that a language has words for, true or not. */
export function meaningsOf(language: Language, spots: readonly Spot[]): ClueMeaning[] {
  const rooms = Object.keys(language.rooms).filter((label) => spots.some(({ room }) => room === label));
  const furniture = Object.keys(language.furniture).filter((label) => spots.some((spot) => spot.label === label));
  return RELATIONS.flatMap((relation) =>
    (relation === "in" ? rooms : furniture).flatMap((label) =>
      [false, true].map((isNegated) => ({ relation, label, isNegated }))
    )
  );
}

/** Every way to say a clue. `isOnlyOne` is whether the home has just one such room or piece. */
export function sentencesOf(language: Language, meaning: ClueMeaning, isOnlyOne: boolean): string[] {
  const { relation, label, isNegated } = meaning;
  const indirect = language[relation === "in" ? "rooms" : "furniture"][label];
  const names = AMBIGUOUS_LABELS.includes(label) ? indirect : [label, ...indirect];
  return names.flatMap((name) => {
    const article = /^(?!uti)[aeiou]/.test(name) ? "an" : "a";
    return language.frames[relation][isNegated ? "ruledOut" : "meant"].map((frame) =>
      frame.replace("{a}", `${isOnlyOne ? "the" : article} ${name}`)
        .replace("{any}", `${isOnlyOne ? "the" : "any"} ${name}`)
    );
  });
}
