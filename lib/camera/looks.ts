import { boundsOf, centerOf, grow, insideTest } from "../geometry/mod.ts";
import { type ColorName, colorNamed, STYLES } from "./colors.ts";
import { type Fit, fit, type Plot } from "./fitting.ts";
import { Surroundings } from "./fronts.ts";
import { colorIn, kindOf, kindsOf, sortOf } from "./labels.ts";
import { KINDS } from "./furniture/mod.ts";
import { Nearby } from "./nearby.ts";
import { noiseStream, pickOne } from "./noise.ts";
import type { Setting, Solid } from "./setting.ts";

/** What an object is drawn as. What its scene leaves unsaid is worked out, the same every time. */
export interface Appearance {
  /** The kind of furniture that it is built as; undefined if its outline is only extruded. */
  readonly kind: string | undefined;
  readonly color: ColorName;
  /** Which of its kind's designs it has, from 0 to `STYLES` - 1. */
  readonly style: number;
}

/** An object's appearance, and how it stands. */
export interface Look extends Appearance {
  /** What the builder fills, if it has one. */
  readonly plot: Plot | undefined;
  readonly frontRad: number;
  /** Whether another obstacle stands on it, or takes the place of its screen, hood or mirror. */
  readonly isLaden: boolean;
  /** Whether it is off the floor, with no other obstacle to stand on. */
  readonly isHung: boolean;
}

/** Other parts, or what they hold, can cover so much of these that a person might not call them by their colour. */
const MOTLEY = new Set(["kitchen sink", "shower", "television", "tv stand", "warehouse rack"]);
/** A thing that starts this near to a piece's top stands on it. */
const ON_TOP_M = 0.25;
/** What these kinds are built with, unless the scene has its own within `HUNG_ABOVE_M` of their top. */
const FITTINGS = new Map([["tv stand", "television"], ["stove", "hood"], ["washbasin", "mirror"]]);
const HUNG_ABOVE_M = 1.2;
/** Feet that end farther than this above what is under them would be seen to float. */
const FOOT_GAP_M = 0.08;

const PLAIN_COLORS: readonly ColorName[] = ["brown", "grey", "beige", "blue", "green", "orange"];
/** Among furniture, bare shapes should not catch the eye. */
const QUIET_COLORS: readonly ColorName[] = ["brown", "grey", "beige"];

/** The colours of a thing that is only extruded. */
function bareColors(label: string, isAmongFurniture: boolean): readonly ColorName[] {
  const kind = kindOf(label);
  if (kind !== undefined) return KINDS[kind].colors;
  const sort = sortOf(label);
  if (sort === "greenery") return ["green"];
  if (sort === "hood") return ["grey"];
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

function appearanceOf(sceneId: string, solid: Solid, fits: ReadonlyMap<Solid, Fit>): Appearance {
  const name = fits.get(solid)?.kind;
  const kind = name === undefined ? undefined : KINDS[name];
  const label = solid.label || solid.id;
  // The chairs round a table match, and so do the units of a kitchen, and bare shapes of one name.
  const random = noiseStream(sceneId, kind ? kind.matches ?? solid.id : label);
  const style = Math.floor(random() * STYLES);
  const color = pickOne(random, kind?.colors ?? bareColors(label, fits.size > 0));
  return { kind: name, color: colorNamed(solid.color) ?? colorIn(label) ?? color, style: solid.style ?? style };
}

/** What each obstacle of the kind `object` is drawn as, by its id. It builds no faces, and so is quick. */
export function appearancesOf({ id, obstacles }: Pick<Setting, "id" | "obstacles">): Map<string, Appearance> {
  const objects = obstacles.filter(({ kind }) => kind === "object");
  const fits = fitsOf(objects);
  return new Map(objects.map((solid) => [solid.id, appearanceOf(id, solid, fits)]));
}

/** The colour words that a kind comes in, and that a person would call it by. It has none if its colour shows too little. */
export function visibleColorsOf(kind: string): ColorName[] {
  return Object.hasOwn(KINDS, kind) && !MOTLEY.has(kind) ? [...new Set(KINDS[kind].colors)] : [];
}

function isLadenBy(raised: Nearby<Solid>, solid: Solid, { kind, plot }: Fit): boolean {
  const topM = solid.z?.[1] ?? KINDS[kind].sizeM[2];
  const covers = insideTest(plot);
  return raised.within(grow(boundsOf(plot), ON_TOP_M)).some((other) => {
    const gapM = other.z![0] - topM;
    if (other === solid || gapM < -ON_TOP_M) return false;
    if (!FITTINGS.has(kind)) return gapM < ON_TOP_M && covers(...centerOf(other));
    const label = other.label || other.id;
    return gapM < HUNG_ABOVE_M && (kindOf(label) ?? sortOf(label)) === FITTINGS.get(kind);
  });
}

function isHungAmong(objects: Nearby<Solid>, solid: Solid, fits: ReadonlyMap<Solid, Fit>): boolean {
  const baseM = solid.z?.[0] ?? 0;
  if (baseM <= ON_TOP_M) return false;
  const [x, y] = centerOf(solid);
  return !objects.within([x, y, x, y]).some((other) => {
    const kind = fits.get(other)?.kind;
    const topM = other.z?.[1] ?? (kind === undefined ? baseM : KINDS[kind].sizeM[2]);
    return other !== solid && topM > baseM - FOOT_GAP_M && (other.z?.[0] ?? 0) < baseM && insideTest(other)(x, y);
  });
}

/**
 * Every object's look. A piece fills its outline and its `z`, and has its kind's usual height if `z` is missing. Taps,
 * lamps and screens rise above that, unless the scene puts its own there. A television with nothing under it has no
 * feet. An object is extruded in one colour if its label is unknown, its size is absurd for its kind, or its outline is
 * far from a box or a circle.
 *
 * @param solids The setting's obstacles, with its bounds as a wall if they are solid.
 * @reference Camera
 */
export function looksOf({ id: sceneId }: Pick<Setting, "id">, solids: readonly Solid[]): Map<Solid, Look> {
  const objects = solids.filter(({ kind }) => kind === "object");
  const fits = fitsOf(objects);
  const surroundings = new Surroundings(fits.size > 0 ? solids : [], fits.values());
  const raised = objects.filter(({ z }) => z && z[0] > ON_TOP_M);
  const all = new Nearby(raised.length > 0 ? objects : [], boundsOf);
  const loads = new Nearby(raised, boundsOf);
  return new Map(objects.map((solid) => {
    const piece = fits.get(solid);
    const frontRad = solid.frontRad ?? (piece ? surroundings.frontOf(piece) : 0);
    const isLaden = piece !== undefined && isLadenBy(loads, solid, piece);
    const isHung = piece !== undefined && isHungAmong(all, solid, fits);
    return [solid, { ...appearanceOf(sceneId, solid, fits), plot: piece?.plot, frontRad, isLaden, isHung }];
  }));
}
