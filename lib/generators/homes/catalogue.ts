import type { Random } from "../../random/mod.ts";
import type { RoomKind } from "./floor_plan.ts";
import { pick, randomStep } from "./measure.ts";

/** One item, in centimetres. `x` runs along the wall behind it, and `y` from that wall to the item's middle. */
export interface FurnitureItem {
  readonly label: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly depth: number;
  readonly height: number;
  readonly isRound?: boolean;
}

/** Items that are placed together. */
export interface FurnitureGroup {
  readonly pieces: readonly FurnitureItem[];
  /** Against a wall, in a corner, free-standing, or free-standing at an angle. */
  readonly placement: "wall" | "corner" | "free" | "turned";
  /** The room is rejected if this group does not fit. */
  readonly isEssential?: boolean;
}

/** Width, depth and height. Widths and depths are even, so that middles fall on whole centimetres. */
const SIZES_CM = {
  "armchair": [80, 80, 90],
  "basket": [44, 44, 55],
  "bathtub": [170, 76, 58],
  "bed": [160, 204, 60],
  "bedside table": [44, 40, 55],
  "bin": [32, 32, 50],
  "bookshelf": [90, 32, 190],
  "box": [50, 38, 40],
  "chair": [44, 46, 88],
  "coffee table": [100, 54, 42],
  "console table": [100, 32, 80],
  "counter": [120, 60, 90],
  "desk": [130, 66, 75],
  "dining table": [160, 90, 75],
  "dresser": [100, 48, 85],
  "dryer": [60, 60, 85],
  "filing cabinet": [46, 60, 105],
  "floor lamp": [34, 34, 160],
  "fridge": [70, 68, 180],
  "kitchen island": [140, 80, 90],
  "kitchen sink": [80, 60, 90],
  "office chair": [58, 58, 105],
  "piano": [148, 60, 120],
  "plant": [44, 44, 110],
  "shelves": [80, 40, 180],
  "shoe rack": [70, 28, 50],
  "shower": [90, 90, 200],
  "side table": [46, 46, 52],
  "sideboard": [150, 44, 80],
  "sofa": [210, 90, 85],
  "stool": [36, 36, 45],
  "stove": [60, 60, 90],
  "suitcase": [66, 28, 48],
  "toilet": [40, 68, 78],
  "tv stand": [150, 40, 50],
  "wardrobe": [140, 60, 205],
  "washbasin": [60, 46, 85],
  "washing machine": [60, 60, 85],
} as const;
type Label = keyof typeof SIZES_CM;
const ROUND: readonly Label[] = ["basket", "bin", "floor lamp", "office chair", "plant", "stool"];

function piece(label: Label, x = 0, backY = 0, width: number = SIZES_CM[label][0]): FurnitureItem {
  const [, depth, height] = SIZES_CM[label];
  return { label, x, y: backY + depth / 2, width, depth, height, isRound: ROUND.includes(label) };
}

function rowOf(placement: FurnitureGroup["placement"], ...items: (Label | FurnitureItem)[]): FurnitureGroup {
  let x = 0;
  const pieces = items.map((item) => {
    const next = typeof item === "string" ? piece(item) : item;
    x += next.width;
    return { ...next, x: x - next.width / 2 };
  });
  return { pieces, placement };
}

function essential(group: FurnitureGroup): FurnitureGroup {
  return { ...group, isEssential: true };
}

function sofaGroup(random: Random): FurnitureGroup {
  const gap = randomStep(random, 90, 120);
  const sofa = piece("sofa", 0, 0, randomStep(random, 180, 240, 20));
  return {
    pieces: [piece("tv stand"), piece("coffee table", 0, 40 + gap), { ...sofa, y: sofa.y + 134 + gap }],
    placement: "wall",
  };
}

function diningGroup(random: Random, seats: readonly number[], placement: FurnitureGroup["placement"]): FurnitureGroup {
  const seatsPerSide = pick(random, seats) / 2;
  const table = piece("dining table", 0, 50, 20 + 60 * seatsPerSide);
  const xs = Array.from({ length: seatsPerSide }, (_, i) => 60 * i - 30 * (seatsPerSide - 1));
  return { pieces: [table, ...xs.flatMap((x) => [piece("chair", x), piece("chair", x, 144)])], placement };
}

function deskGroup(random: Random): FurnitureGroup {
  return { pieces: [piece("desk"), piece("office chair", randomStep(random, -20, 20), 70)], placement: "wall" };
}

function clutter(random: Random, most: number, labels: readonly Label[]): FurnitureGroup[] {
  return Array.from(
    { length: randomStep(random, Math.min(1, most - 1), most, 1) },
    () => {
      const label = pick(random, labels);
      const isFixture = label === "plant" || label === "bin";
      return rowOf(!isFixture && random() < 0.5 ? "turned" : pick(random, ["corner", "wall"] as const), label);
    },
  );
}

/** What to try in a room, most important first. `kinds` lists the whole home; `nth` counts rooms of this kind from 0. */
export function furnitureFor(
  random: Random,
  kind: RoomKind,
  nth: number,
  kinds: readonly RoomKind[],
): FurnitureGroup[] {
  const maybe = (chance: number, group: FurnitureGroup): FurnitureGroup[] => random() < chance ? [group] : [];
  const sized = (label: Label, least: number, most: number): FurnitureItem =>
    piece(label, 0, 0, randomStep(random, least, most));
  switch (kind) {
    case "living room":
      return [
        essential(sofaGroup(random)),
        kinds.includes("dining room") ? rowOf("wall", "piano") : diningGroup(random, [4], "free"),
        rowOf("turned", "armchair"),
        ...maybe(0.5, rowOf("wall", "armchair", "side table")),
        rowOf("wall", sized("bookshelf", 80, 180)),
        ...maybe(0.6, rowOf("wall", "sideboard")),
        ...maybe(0.7, rowOf("corner", "floor lamp")),
        rowOf("corner", "plant"),
        ...clutter(random, 2, ["plant", "box", "stool"]),
      ];
    case "kitchen":
      return [
        essential(rowOf("corner", sized("counter", 60, 120), "kitchen sink", sized("counter", 40, 80), "stove")),
        essential(rowOf(pick(random, ["corner", "wall"] as const), "fridge")),
        random() < 0.5 ? rowOf("free", "kitchen island") : diningGroup(random, [2], "free"),
        rowOf("wall", sized("counter", 100, 160)),
        rowOf("wall", "bin"),
        ...clutter(random, 1, ["box", "stool"]),
      ];
    case "bedroom":
      return [
        essential(
          nth === 0 || random() < 0.4
            ? rowOf("wall", "bedside table", sized("bed", 140, 180), "bedside table")
            : rowOf("corner", sized("bed", 90, 100), "bedside table"),
        ),
        rowOf("corner", sized("wardrobe", 100, 180)),
        ...maybe(0.7, rowOf("wall", "dresser")),
        ...maybe(0.5, nth === 0 ? rowOf("turned", "armchair") : deskGroup(random)),
        ...clutter(random, 2, ["basket", "suitcase", "plant", "box"]),
      ];
    case "bathroom":
      return [
        essential(rowOf("corner", nth === 0 && random() < 0.8 ? "bathtub" : "shower")),
        essential(rowOf("wall", "toilet")),
        essential(rowOf("wall", "washbasin")),
        ...maybe(0.6, rowOf("corner", pick(random, ["bin", "basket"] as const))),
      ];
    case "study":
      return [
        essential(deskGroup(random)),
        rowOf("corner", "bookshelf", "bookshelf"),
        rowOf("wall", "filing cabinet"),
        ...maybe(0.6, rowOf("turned", "armchair")),
        ...clutter(random, 2, ["bin", "box", "plant"]),
      ];
    case "dining room":
      return [
        essential(diningGroup(random, [4, 6], random() < 0.25 ? "turned" : "free")),
        rowOf("wall", "sideboard"),
        rowOf("corner", "plant"),
      ];
    case "utility room":
      return [
        essential(rowOf("corner", "washing machine", "dryer")),
        rowOf("wall", "shelves"),
        ...clutter(random, 2, ["basket", "box"]),
      ];
    case "corridor":
      return [
        ...maybe(0.7, rowOf("wall", "shoe rack")),
        ...maybe(0.5, rowOf("wall", "console table")),
        ...maybe(0.6, rowOf("corner", "plant")),
      ];
  }
}
