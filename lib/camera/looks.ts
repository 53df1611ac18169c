import { type ColorName, colorNamed } from "./colors.ts";
import { type Fit, fit, type Plot } from "./fitting.ts";
import { Surroundings } from "./fronts.ts";
import { colorIn, kindOf, kindsOf, sortOf } from "./furniture/labels.ts";
import { KINDS } from "./furniture/mod.ts";
import { STYLES } from "./furniture/piece.ts";
import { noiseStream, pickOne } from "./noise.ts";
import type { Setting, Solid } from "./setting.ts";

/** How an object looks. What its scene leaves unsaid is worked out, the same every time. */
export interface Look {
  /** The kind of furniture that it is built as; undefined if its outline is only extruded. */
  readonly kind: string | undefined;
  /** What the builder fills, if it has one. */
  readonly plot: Plot | undefined;
  readonly color: ColorName;
  readonly frontRad: number;
  readonly style: number;
}

const PLAIN_COLORS: readonly ColorName[] = ["brown", "grey", "beige", "blue", "green", "orange"];
/** Among furniture, bare shapes should not catch the eye. */
const QUIET_COLORS: readonly ColorName[] = ["brown", "grey", "beige"];

/** The colours of a thing that is only extruded. */
function bareColors(label: string, isAmongFurniture: boolean): readonly ColorName[] {
  const kind = kindOf(label);
  if (kind !== undefined) return KINDS[kind].colors;
  const sort = sortOf(label);
  if (sort === "greenery") return ["green"];
  if (sort === "white") return ["white"];
  return isAmongFurniture ? QUIET_COLORS : PLAIN_COLORS;
}

function fitsOf(objects: readonly Solid[]): Map<Solid, Fit> {
  const fits = new Map<Solid, Fit>();
  for (const solid of objects) {
    const heightM = solid.z && solid.z[1] - Math.max(0, solid.z[0]);
    const found = fit(kindsOf(solid.label || solid.id), solid, heightM);
    if (found) fits.set(solid, found);
  }
  return fits;
}

/** Every object's look. `solids` are the setting's obstacles, with its bounds as a wall if they are solid. */
export function looksOf({ id: sceneId }: Pick<Setting, "id">, solids: readonly Solid[]): Map<Solid, Look> {
  const objects = solids.filter(({ kind }) => kind === "object");
  const fits = fitsOf(objects);
  const surroundings = new Surroundings(fits.size > 0 ? solids : [], fits.values());
  return new Map(objects.map((solid) => {
    const piece = fits.get(solid);
    const kind = piece && KINDS[piece.kind];
    const label = solid.label || solid.id;
    // The chairs round a table match, and so do the units of a kitchen, and bare shapes of one name.
    const random = noiseStream(sceneId, kind ? kind.matches ?? solid.id : label);
    const style = Math.floor(random() * STYLES);
    const drawn = pickOne(random, kind?.colors ?? bareColors(label, fits.size > 0));
    const color = colorNamed(solid.color) ?? colorIn(label) ?? drawn;
    const frontRad = solid.frontRad ?? (piece ? surroundings.frontOf(piece) : 0);
    return [solid, { kind: piece?.kind, plot: piece?.plot, color, frontRad, style }];
  }));
}
