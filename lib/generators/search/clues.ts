import type { Random } from "../../random/mod.ts";
import type { Scene } from "../../scene/mod.ts";
import { ITEM_LABELS, itemWeight } from "../../task/mod.ts";
import { pick } from "../homes/measure.ts";
import { besideWordings, inRoomWordings, notInRoomWordings, notOnWordings } from "../../task/search/clue_wordings.ts";
import type { Piece } from "./pieces.ts";
import { mentionsAny } from "./words.ts";

/** Something that may be said of where an item is. */
export interface Clue {
  readonly kind: "inRoom" | "notInRoom" | "beside" | "notOn";
  readonly wordings: readonly string[];
  /** Whether it is true of an item on this piece. */
  allows(piece: Piece): boolean;
}

/** A useful clue rules out at least this share of where one would look. */
const USEFUL_SHARE = 0.2;
/** What ruling out unlikely furniture counts for. It helps only those who do not know where things lie. */
const PIECE_SHARE_WEIGHT = 0.25;

function countLabels(things: readonly { readonly label?: string }[]): [string, number][] {
  const labels = things.flatMap(({ label }) => label?.toLowerCase() ?? []);
  return [...Map.groupBy(labels, (label) => label)].map(([label, { length }]) => [label, length]);
}

/** Every clue that the scene's rooms and furniture give words for, true or not. None names an item. */
export function cluesOf({ rooms = [], items = [] }: Scene, pieces: readonly Piece[]): Clue[] {
  const roomClues = countLabels(rooms).flatMap(([label, count]): Clue[] => {
    const isInside = ({ room }: Piece): boolean => room?.toLowerCase() === label;
    return [
      { kind: "inRoom", wordings: inRoomWordings(label, count), allows: isInside },
      { kind: "notInRoom", wordings: notInRoomWordings(label, count), allows: (piece) => !isInside(piece) },
    ];
  });
  // Nobody needs telling that a pen is not on a painting.
  const floorLabels = new Set(pieces.filter(({ isOnFloor }) => isOnFloor).map(({ label }) => label?.toLowerCase()));
  const furniture = countLabels(pieces).filter(([label]) => floorLabels.has(label));
  const furnitureClues = furniture.flatMap(([label, count]): Clue[] => {
    const isThis = (other?: string): boolean => other?.toLowerCase() === label;
    return [
      { kind: "beside", wordings: besideWordings(label, count), allows: ({ neighbours }) => neighbours.some(isThis) },
      { kind: "notOn", wordings: notOnWordings(label, count), allows: (piece) => !isThis(piece.label) },
    ];
  });
  const itemLabels = [...new Set([...ITEM_LABELS, ...items.map(({ label }) => label)])];
  return [...roomClues, ...furnitureClues]
    .map((clue) => ({ ...clue, wordings: clue.wordings.filter((text) => !mentionsAny(text, itemLabels)) }))
    .filter(({ wordings }) => wordings.length > 0);
}

function shareRuledOut(clue: Clue, pieces: readonly Piece[], weightOf: (piece: Piece) => number): number {
  const sum = (some: readonly Piece[]): number => some.reduce((total, piece) => total + weightOf(piece), 0);
  return sum(pieces.filter((piece) => !clue.allows(piece))) / sum(pieces);
}

/** The clues that rule out much of where such an item usually lies. Failing those, the one that rules out the most. */
function usefulClues(clues: readonly Clue[], pieces: readonly Piece[], itemLabel: string): Clue[] {
  const usualWeight = ({ label = "", room }: Piece): number => itemWeight(itemLabel, label, room ?? null);
  const isKnown = pieces.some((piece) => usualWeight(piece) > 0);
  const rated = clues.map((clue) => {
    const pieceShare = shareRuledOut(clue, pieces, () => 1);
    const share = isKnown ? shareRuledOut(clue, pieces, usualWeight) : pieceShare;
    return { clue, share, merit: share + PIECE_SHARE_WEIGHT * pieceShare };
  });
  const useful = rated.filter(({ share }) => share >= USEFUL_SHARE);
  const best = rated.filter(({ merit }) => merit > 0).sort((a, b) => b.merit - a.merit).slice(0, 1);
  return (useful.length > 0 ? useful : best).map(({ clue }) => clue);
}

/**
 * The one clue of `scene cases` and of the suite `search`. It gives a room that the item is not in, what its room is
 * for, a kind of furniture that it is not on, or what stands within {@link BESIDE_M} m of its place. It is true of
 * every fitting item, and names none. It rules out at least {@link USEFUL_SHARE} of where such an item usually lies, or
 * else as much as any clue does. If none rules anything out, there is no `hinted` case.
 *
 * @reference Generated cases
 */
export function drawClue(
  random: Random,
  clues: readonly Clue[],
  pieces: readonly Piece[],
  itemLabel: string,
  holders: readonly Piece[],
): string | undefined {
  const trueClues = clues.filter((clue) => holders.every(clue.allows));
  const useful = usefulClues(trueClues, pieces, itemLabel);
  if (useful.length === 0) return undefined;
  // The kind is drawn first, or the kind with the most clues would crowd out the rest.
  const ofOneKind = pick(random, [...Map.groupBy(useful, ({ kind }) => kind).values()]);
  return pick(random, pick(random, ofOneKind).wordings);
}
