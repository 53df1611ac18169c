import { COLOR_NAMES } from "../../camera/colors.ts";
import { KIND_NAMES, nameOfKind, ROOM_NAMES } from "../../task/mod.ts";

/** Those of some names that a request has as whole words, in its order. */
export function namedIn(request: string, names: readonly string[]): string[] {
  const words = (text: string): string => ` ${text.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join(" ")} `;
  const placeOf = (name: string): number => words(request).indexOf(words(name));
  return names.filter((name) => placeOf(name) >= 0).sort((a, b) => placeOf(a) - placeOf(b));
}

/** The usual kinds, and any other that the request names as "Find the forklift." does. */
export function kindsFor(request: string): readonly string[] {
  const name = request.match(/\b(?:find|go to) (?:the|an?) ([^.!?,]{1,60})[.!]?$/i)?.[1];
  const isNew = name !== undefined && name.split(" ").length <= 3 && namedIn(name, KIND_NAMES).length === 0;
  return isNew ? [...new Set([...KIND_NAMES, nameOfKind(name)])] : KIND_NAMES;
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
