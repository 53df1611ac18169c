/** Where small things lie in a home, by ProcTHOR's figures. `item_table.json` has their source and licence. */

import table from "./item_table.json" with { type: "json" };

interface Figures {
  /** A weight of 1 or 2 for each kind of room that the item is found in. */
  readonly in: Readonly<Record<string, number>>;
  /** The chance that a piece of each kind holds the item. */
  readonly on: Readonly<Record<string, number>>;
}

const FIGURES: Readonly<Record<string, Figures>> = table.items;

/** Midway between never, which is 0, and usual, which is 2. */
const NEUTRAL_ROOM_WEIGHT = 1;

/** Furniture of generated homes that ProcTHOR lacks, and the nearest kind that it has. Model-labelled. */
const SIMILAR_FURNITURE = {
  "bedside table": "side table",
  "bin": "garbage can",
  "bookshelf": "shelving unit",
  "console table": "side table",
  "counter": "countertop",
  "kitchen island": "countertop",
  "kitchen sink": "sink",
  "office chair": "chair",
  "shelves": "shelving unit",
  "sideboard": "dresser",
  // ProcTHOR counts what stands around a bathroom's basin, such as soap, as on a countertop.
  "washbasin": "countertop",
};

/** The same for rooms. */
const SIMILAR_ROOMS = {
  "corridor": "living room",
  "dining room": "kitchen",
  "study": "bedroom",
  "utility room": "bathroom",
};

/** The everyday names of the small, portable things that the table knows. */
export const ITEM_LABELS: readonly string[] = Object.keys(FIGURES);

/** A label without its spelling, so that "ArmChair", "arm chair" and "armchair" are one. */
export function labelKey(label: string): string {
  return label.toLowerCase().replace(/[\s_-]/g, "");
}

function namesByKey(names: readonly string[], similar: Readonly<Record<string, string>> = {}): Map<string, string> {
  const pairs = [...names.map((name) => [name, name]), ...Object.entries(similar)];
  return new Map(pairs.map(([label, name]) => [labelKey(label), name]));
}

const ITEMS = namesByKey(ITEM_LABELS);
const FURNITURE = namesByKey(Object.values(FIGURES).flatMap((item) => Object.keys(item.on)), SIMILAR_FURNITURE);
const ROOMS = namesByKey(Object.values(FIGURES).flatMap((item) => Object.keys(item.in)), SIMILAR_ROOMS);

/** The one of `ITEM_LABELS` that a label spells, if any. */
export function knownItemLabel(label: string): string | undefined {
  return ITEMS.get(labelKey(label));
}

/**
 * The chance of an item on a kind of furniture, times its weight in a kind of room.
 *
 * @returns 0 for never, and for an unknown item or piece. An unknown room changes nothing.
 */
export function itemWeight(item: string, furnitureLabel: string, roomLabel: string | null): number {
  const label = knownItemLabel(item);
  const furniture = FURNITURE.get(labelKey(furnitureLabel));
  if (label === undefined || furniture === undefined) return 0;
  const figures = FIGURES[label];
  const room = ROOMS.get(labelKey(roomLabel ?? ""));
  const roomWeight = room === undefined ? NEUTRAL_ROOM_WEIGHT : figures.in[room] ?? 0;
  return (figures.on[furniture] ?? 0) * roomWeight;
}
