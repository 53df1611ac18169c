import { basename, extname } from "node:path";
import { type Bounds, boundsOfAll, round, type Shape } from "../geometry/mod.ts";
import { badInput, quote } from "../input/mod.ts";
import { type Scene, slug } from "../scene/mod.ts";

/** A scene from another tool's file, with notes on how it was read. */
export interface Imported {
  readonly scene: Scene;
  /** The format that was recognised. */
  readonly format: string;
  /** What was kept and dropped. */
  readonly notes: readonly string[];
  /** What was only approximated, or left out against the user's likely wish. */
  readonly warnings: readonly string[];
  /** The files that the given one led to, such as a map's image. */
  readonly alsoRead?: readonly string[];
}

/** What `scene import` can be told beside the file. */
export interface ImportOptions {
  /** A habitat_nav case file, for detections. */
  readonly cases?: string;
  /** Asset sizes, for a ProcTHOR house. */
  readonly assets?: string;
  /** Half the side of a DimSim object that has no model. */
  readonly halfExtentM?: number;
  /** The seed for objects that an ir-sim world places at random. */
  readonly seed?: number;
  /** Whether a ROS map's unmapped grey is floor. */
  readonly greyIsFloor?: boolean;
  /** Whether to go on without obstacles that the file names but that cannot be read. */
  readonly allowMissing?: boolean;
}

/** The refusal of a file that would lose obstacles, since a robot would then be scored for driving through them. */
export function incompleteError(path: string, problem: string, remedy?: string): RangeError {
  const override = 'convert it with "scene import --allow-missing"';
  const advice = remedy ? `${remedy}, or ${override}` : `To go on regardless, ${override}`;
  return badInput(new RangeError(`Cannot import ${quote(path)} as ${problem}. ${advice}`));
}

export function idFromPath(path: string): string {
  return slug(basename(path, extname(path)), "scene");
}

/** To a tenth of a millimetre, which keeps files short and loses nothing that a robot could notice. */
export function roundM(lengthM: number): number {
  return round(lengthM, 4);
}

/** Bounds that hold the shapes, with a margin. */
export function boundsAround(shapes: readonly Shape[], marginM: number): Bounds {
  const [minX, minY, maxX, maxY] = boundsOfAll(shapes);
  return [roundM(minX - marginM), roundM(minY - marginM), roundM(maxX + marginM), roundM(maxY + marginM)];
}
