import type { Observation } from "../../agent/mod.ts";
import type { Point } from "../../geometry/mod.ts";

export const ARROWS_NEEDS = ["pose", "scan", "camera", "request"] as const;
export type ArrowsView = Observation<typeof ARROWS_NEEDS[number]>;

/** A drive to a place in sight. */
export interface Leg {
  /** The option that picks it. */
  readonly name: string;
  /** Its number in the picture. A leg to the side or the back has none. */
  readonly arrow?: number;
  /** In the body frame, from the robot on. */
  readonly way: readonly Point[];
  readonly rangeM: number;
  readonly bearingRad: number;
  /** How far beyond its end the next thing stands. */
  readonly beyondM: number;
}

/** A turn on the spot. */
export interface Turn {
  readonly name: string;
  readonly turnRad: number;
}

export type Move = Leg | Turn;

/** All that a pick is made from. */
export interface Situation {
  readonly view: ArrowsView;
  readonly moves: readonly Move[];
  /** The legs that end on floor that the robot has driven over. */
  readonly driven: ReadonlySet<Move>;
  /** How far off the first thing is, straight ahead. */
  readonly aheadM: number;
  /** The moves so far. */
  readonly history: readonly Move[];
  /** This one included. */
  readonly picksLeft: number;
}
