import { appearancesOf, COLOR_NAMES, visibleColorsOf } from "../../camera/mod.ts";
import { centerOf } from "../../geometry/mod.ts";
import { furnitureBeside, layoutOf, type Obstacle, roomAt, type Scene } from "../../scene/mod.ts";
import { KIND_NAMES, labelKey, ROOM_NAMES } from "../../task/mod.ts";
import type { Trait } from "./wordings.ts";

/** Something that is plainly true of at most half of a kind's pieces, and plainly false of the rest. */
export interface Description {
  readonly kind: string;
  readonly trait: Trait;
  /** The colour, the room or the neighbour's kind. */
  readonly detail: string;
  readonly fitting: readonly Obstacle[];
  readonly others: readonly Obstacle[];
}

/** A scene's pieces, by the name of their kind. */
export type PiecesByKind = ReadonlyMap<string, readonly Obstacle[]>;

/** Whether a detail is true of a piece; undefined where people might disagree. */
type Verdict = (piece: Obstacle, detail: string) => boolean | undefined;

export const ARRIVAL_M = 1;
/** A piece with a gap of up to twice this to another might be said to stand by it. */
const NEARLY_BESIDE_BAND_M = 0.75;
const SAMPLE_STEP_M = 0.1;

/** Within each group, light and shade or a loose word can turn one into another. */
const LOOKALIKES: readonly (readonly string[])[] = [
  ["white", "beige", "grey"],
  ["grey", "black"],
  ["brown", "orange", "red"],
  ["brown", "beige"],
  ["yellow", "beige", "orange"],
  ["red", "pink", "purple"],
  ["blue", "purple"],
  ["chair", "armchair", "stool"],
  ["armchair", "sofa"],
  ["dining table", "coffee table", "side table", "console table", "desk"],
  ["dresser", "sideboard", "cabinet", "filing cabinet", "bedside table"],
  ["bookshelf", "shelves", "shoe rack"],
  ["washing machine", "dryer"],
  ["bin", "basket", "box"],
  ["bathtub", "shower"],
];

function isAlike(one: string, other: string): boolean {
  return one === other || LOOKALIKES.some((group) => group.includes(one) && group.includes(other));
}

/** Whether some position is within a band of both pieces, with no wall between. */
function bandsMeet(scene: Scene, first: Obstacle, second: Obstacle, bandM: number): boolean {
  const [one, other] = [first, second].map((piece) => layoutOf(scene).regionAround(piece, bandM));
  const [minX, minY, maxX, maxY] = one.bounds.map((edgeM, i) => (i < 2 ? Math.max : Math.min)(edgeM, other.bounds[i]));
  for (let x = minX; x <= maxX; x += SAMPLE_STEP_M) {
    for (let y = minY; y <= maxY; y += SAMPLE_STEP_M) {
      if (one.contains(x, y) && other.contains(x, y)) return true;
    }
  }
  return false;
}

function colorVerdict(scene: Scene): Verdict {
  const appearances = appearancesOf(scene);
  return ({ id }, detail) => {
    const { kind, color } = appearances.get(id) ?? {};
    // A plant is green, whatever colour its scene gives it.
    if (!kind || !color || visibleColorsOf(kind).length < 2) return undefined;
    if (color === detail) return true;
    return isAlike(color, detail) ? undefined : false;
  };
}

function roomVerdict(scene: Scene): Verdict {
  return (piece, detail) => {
    const key = labelKey(roomAt(scene, centerOf(piece))?.label ?? "");
    // A "lounge" may well be a living room.
    return ROOM_NAMES.some((name) => labelKey(name) === key) ? key === labelKey(detail) : undefined;
  };
}

function neighbourVerdict(scene: Scene, pieces: PiecesByKind): Verdict {
  return (piece, detail) => {
    if (furnitureBeside(layoutOf(scene), piece, pieces.get(detail) ?? []).length > 0) return true;
    const alike = [...pieces].flatMap(([kind, some]) => isAlike(kind, detail) ? some : []);
    const isNearly = alike.some((other) => other !== piece && bandsMeet(scene, piece, other, NEARLY_BESIDE_BAND_M));
    return isNearly ? undefined : false;
  };
}

/**
 * A description fits at most half of a kind's pieces, and is plainly false of the others: none has a similar colour, is
 * nearly beside such a neighbour, or is within reach from where the robot may stop.
 *
 * @reference Generated cases
 */
export function descriptionsOf(scene: Scene, pieces: PiecesByKind, kinds: readonly string[]): Description[] {
  const traits: [Trait, readonly string[], Verdict][] = [
    ["by_color", COLOR_NAMES, colorVerdict(scene)],
    ["by_room", ROOM_NAMES, roomVerdict(scene)],
    ["by_neighbour", KIND_NAMES.filter((name) => pieces.has(name)), neighbourVerdict(scene, pieces)],
  ];
  const descriptions: Description[] = [];
  for (const kind of kinds) {
    const all = pieces.get(kind)!;
    if (all.length < 2) continue;
    for (const [trait, details, verdictOf] of traits) {
      for (const detail of details.filter((name) => name !== kind)) {
        const verdicts = all.map((piece) => verdictOf(piece, detail));
        const fitting = all.filter((_, i) => verdicts[i]);
        const others = all.filter((_, i) => !verdicts[i]);
        if (verdicts.includes(undefined) || fitting.length === 0 || fitting.length > others.length) continue;
        if (fitting.some((piece) => others.some((other) => bandsMeet(scene, piece, other, ARRIVAL_M)))) continue;
        descriptions.push({ kind, trait, detail, fitting, others });
      }
    }
  }
  return descriptions;
}
