import type { Bounds, Point, Shape } from "../geometry/mod.ts";

/** An obstacle, as the camera needs it. */
export type Solid = Shape & {
  readonly id: string;
  readonly kind: "wall" | "object";
  readonly label?: string;
  readonly z?: readonly [number, number];
  readonly color?: string;
  readonly frontRad?: number;
  readonly style?: number;
};

/** The part of a scene that can be seen. It is plain data, so that a page can carry it. */
export interface Setting {
  /** Seeds the styles and colours. */
  readonly id: string;
  readonly bounds: Bounds;
  readonly openBounds: boolean;
  readonly obstacles: readonly Solid[];
  readonly rooms?: readonly { readonly id: string; readonly label: string; readonly points: readonly Point[] }[];
  readonly movers: readonly { readonly id: string; readonly radiusM: number }[];
}
