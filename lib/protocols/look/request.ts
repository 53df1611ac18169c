import { COLOR_NAMES } from "../../camera/colors.ts";
import { KIND_NAMES, nameOfKind, ROOM_NAMES } from "../../task/mod.ts";

/** Those of some names that a request has as whole words, in its order. */
export function namedIn(request: string, names: readonly string[]): string[] {
  const words = (text: string): string => ` ${text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ")} `;
  const placeOf = (name: string): number => words(request).indexOf(words(name));
  return names.filter((name) => placeOf(name) >= 0).sort((a, b) => placeOf(a) - placeOf(b));
}

const NAMING = /\b(?:find|go to|look for|take me to|locate) (?:the|an?) ([^\s.!?,][^.!?,]{0,59})[.!]?$/i;
const MOST_NAME_WORDS = 3;
/** "Find the place for that." names no kind. */
const STAND_INS = ["place", "spot", "thing", "one", "way", "room", "piece", "object"];
const PLACES = [...ROOM_NAMES, ...KIND_NAMES].join("|");
/** A colour, a room or a neighbour that ends a request. */
const LAST_DETAIL = new RegExp(
  ` (?:that is (?:${COLOR_NAMES.join("|")})|(?:that is )?(?:in|next to|beside|by) the (?:${PLACES}))[.!]?$`,
  "i",
);

/** The kind that a request names in none of the usual words, as "Find the forklift." and "Find the couch." do. */
export function otherKindIn(request: string): string | undefined {
  const name = request.trim().replace(LAST_DETAIL, "").match(NAMING)?.[1];
  if (name === undefined || name.split(" ").length > MOST_NAME_WORDS) return undefined;
  return namedIn(name, [...KIND_NAMES, ...STAND_INS]).length === 0 ? nameOfKind(name) : undefined;
}

/**
 * The usual kinds, and any other that the request names in up to {@link MOST_NAME_WORDS} words after "find the", "go to
 * the" or the like, unless those hold a word such as "place".
 *
 * @reference ObjectNav
 */
export function kindsFor(request: string): readonly string[] {
  const other = otherKindIn(request);
  return other === undefined || KIND_NAMES.includes(other) ? KIND_NAMES : [...KIND_NAMES, other];
}

/** Something that a description says of a thing, with what else it could have said. */
export interface Detail {
  readonly id: "color" | "room" | "neighbour";
  readonly wanted: string;
  readonly options: readonly string[];
}

/** What a request says of a kind's colour, room and neighbour. */
export function detailsOf(request: string, kind: string): Detail[] {
  const others = KIND_NAMES.filter((name) => name !== kind);
  const details: Detail[] = [
    { id: "color", wanted: namedIn(request, COLOR_NAMES)[0], options: COLOR_NAMES },
    { id: "room", wanted: namedIn(request.replaceAll(/kitchen counter/gi, ""), ROOM_NAMES)[0], options: ROOM_NAMES },
    { id: "neighbour", wanted: namedIn(request, others)[0], options: others },
  ];
  return details.filter(({ wanted }) => wanted !== undefined);
}
