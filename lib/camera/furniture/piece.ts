import type { ColorName } from "../colors.ts";
import type { Rgb } from "../mesh.ts";
import type { Shapes } from "./shapes.ts";

/** What a builder is to make. It keeps within the width and depth, and reaches all four sides. */
export interface Piece {
  readonly shapes: Shapes;
  readonly widthM: number;
  readonly depthM: number;
  readonly heightM: number;
  /** Whether its outline is the circle within that square. */
  readonly isRound: boolean;
  /** The colour that a person would call it by. */
  readonly color: Rgb;
  /** Which of its kind's designs it has, from 0 to `STYLES` - 1. */
  readonly style: number;
  /** Whether the scene puts something on or over it, so that it needs no ornaments of its own. */
  readonly isLaden: boolean;
  /** Whether it is off the floor with nothing under it, so that it needs no feet. */
  readonly isHung: boolean;
  /** Its own seeded stream, for small differences. */
  readonly random: () => number;
}

/** A kind of furniture. */
export interface Kind {
  /** Its usual width, depth and height. */
  readonly sizeM: readonly [number, number, number];
  /** The colour words that it comes in. */
  readonly colors: readonly ColorName[];
  /** Pieces of a scene that have the same word here share their style and colour. */
  readonly matches?: string;
  /** The kinds that it turns to, if one stands near. Otherwise it turns its back to a wall. */
  readonly faces?: readonly string[];
  readonly build: (piece: Piece) => void;
}
