import { kindOf } from "../../camera/labels.ts";
import { isPlace, type Obstacle, pieceIdOf, type Scene } from "../../scene/mod.ts";

/** What requests and questions call furniture, with the camera's kinds that each name covers. */
const KINDS_BY_NAME: Readonly<Record<string, readonly string[]>> = {
  "armchair": ["armchair"],
  "bathtub": ["bathtub"],
  "bed": ["bed"],
  "bin": ["bin"],
  "bookshelf": ["bookshelf"],
  "box": ["box"],
  "chair": ["chair", "office chair"],
  "coffee table": ["coffee table"],
  "desk": ["desk"],
  "dining table": ["dining table"],
  "dresser": ["dresser"],
  "floor lamp": ["floor lamp"],
  "fridge": ["fridge"],
  "kitchen counter": ["counter", "kitchen island"],
  "piano": ["piano"],
  "plant": ["plant"],
  "shower": ["shower"],
  "sink": ["washbasin", "kitchen sink"],
  "sofa": ["sofa"],
  "stove": ["stove"],
  "television": ["tv stand", "television"],
  "toilet": ["toilet"],
  "wardrobe": ["wardrobe"],
  "washing machine": ["washing machine"],
};

/** The usual kinds of furniture. */
export const KIND_NAMES: readonly string[] = Object.keys(KINDS_BY_NAME);

/** The kinds of room that a description may name. */
export const ROOM_NAMES: readonly string[] = [
  "bathroom",
  "bedroom",
  "corridor",
  "dining room",
  "kitchen",
  "living room",
  "study",
  "utility room",
];

/** What a request calls a thing with some label: "Couch" is a sofa. A label of no usual kind is its own name. */
export function nameOfKind(label: string): string {
  const kind = kindOf(label);
  const usual = KIND_NAMES.find((name) => KINDS_BY_NAME[name].includes(kind!));
  return usual ?? kind ?? label.trim().toLowerCase();
}

/** A scene's labelled pieces, by the name of their kind. The parts of a piece are left out. */
export function piecesByKind({ obstacles }: Scene): ReadonlyMap<string, readonly Obstacle[]> {
  const ids = new Set(obstacles.map(({ id }) => id));
  const pieces = obstacles.filter((one) => isPlace(one) && one.label?.trim() && !ids.has(pieceIdOf(one.id)!));
  return Map.groupBy(pieces, ({ label }) => nameOfKind(label!));
}
