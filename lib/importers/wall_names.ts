import { cornersOf, distanceM, type Shape } from "../geometry/mod.ts";

const wordSet = (text: string): ReadonlySet<string> => new Set(text.split(" "));

/** Words that say which wall, or which part of it. */
const QUALIFIERS = wordSet(
  "north south east west northeast northwest southeast southwest ne nw se sw left right front back rear top bottom " +
    "upper lower middle mid center centre side end corner inner outer inside outside interior exterior main long " +
    "short low high pos neg seg segment section part piece header link body collision model mesh clone copy " +
    "room kitchen bathroom bedroom living dining office hall hallway corridor garage yard entrance sliding",
);
/** Things that are named after a wall, or that have walls of their own. */
const THINGS = wordSet(
  "art bed bench bin board bookcase bookshelf cabinet chair charger clock closet couch crate cupboard decor desk " +
    "drawer dresser extinguisher fan fridge hanging heater hook lamp light locker mirror monitor mount mounted " +
    "outlet oven painting phone picture plant poster rack radiator sconce screen shelf shelves shelving sign sink " +
    "socket sofa switch table television tv wardrobe whiteboard",
);
/** What follows one of these says where a thing is, and not what it is. */
const PREPOSITIONS = wordSet("against along at behind beside between by for from in near next of on to with");
const LEAST_SLAB_LENGTH_M = 1;
const MOST_SLAB_THICKNESS_M = 0.3;

/** `unsure` is "wall" before a word that we do not know, such as `wall_pantry` or `wall_safe`. */
type Meaning = "wall" | "thing" | "unsure" | "other";

const isThing = (word: string): boolean =>
  THINGS.has(word) || THINGS.has(word.replace(/e?s$/, "")) ||
  THINGS.has(word.replace(/s$/, ""));

function meaningOf(name: string): Meaning {
  const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").toLowerCase();
  const all: string[] = spaced.match(/\p{L}+/gu) ?? [];
  const end = all.findIndex((word, i) => i > 0 && PREPOSITIONS.has(word));
  const words = all.slice(0, end < 0 ? undefined : end).filter((word) => word.length > 1 && !QUALIFIERS.has(word));
  const head = words.at(-1) ?? "";
  // Words may run together, as in "northwall" and "wallnorth".
  if (/walls?$/.test(head) || (head.startsWith("wall") && QUALIFIERS.has(head.slice("wall".length)))) return "wall";
  if (isThing(head)) return "thing";
  const wallAt = words.findIndex((word) => /walls?$|^wall.$/.test(word));
  if (wallAt < 0) return "other";
  return words.slice(wallAt).some(isThing) ? "thing" : "unsure";
}

function isSlab(shape: Shape): boolean {
  if (shape.shape === "circle") return false;
  const corners = cornersOf(shape);
  const sidesM = corners.map((corner, i) => distanceM(corner, corners[(i + 1) % corners.length]));
  const isLong = sidesM.some((sideM) => sideM >= LEAST_SLAB_LENGTH_M);
  return isLong && sidesM.some((sideM) => sideM <= MOST_SLAB_THICKNESS_M);
}

/**
 * Whether a shape's names, from the whole to the part, say that it is a wall. `north_wall`, `Wall_3` and
 * `wall_with_door` are walls, and `Wallet`, `wall_cabinet`, `box_near_wall` and a cabinet's `back_wall` are not. Where
 * the words leave it open, as in `wall_pantry`, a shape is one if it is at least {@link LEAST_SLAB_LENGTH_M} m long and
 * at most {@link MOST_SLAB_THICKNESS_M} m thick.
 *
 * @reference Importing
 */
export function isNamedWall(names: readonly string[], shape: Shape): boolean {
  const meanings = names.map(meaningOf);
  if (meanings.includes("thing")) return false;
  return meanings.includes("wall") || (meanings.includes("unsure") && isSlab(shape));
}
