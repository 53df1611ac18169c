import type { Point } from "../../../geometry/mod.ts";

export const WORLD_FRAME = "map";
export const ROBOT_FRAME = "base_link";

/** Red, green, blue and opacity, each from 0 to 1. */
export type Rgba = readonly [number, number, number, number];
/** Bottom and top, in metres. */
export type Heights = readonly [number, number];
export type Parts = Partial<Record<"arrows" | "cubes" | "cylinders" | "lines" | "texts", readonly object[]>>;

export interface Stamp {
  readonly sec: number;
  readonly nsec: number;
}

const LINE_TYPES = { strip: 0, list: 2 } as const;
const LINE_WIDTH_M = 0.03;
const FONT_M = 0.18;

export function stampOf(timeS: number): Stamp {
  const timeNs = Math.round(timeS * 1e9);
  return { sec: Math.floor(timeNs / 1e9), nsec: timeNs % 1e9 };
}

export function poseAt([x, y]: Point, z = 0, yawRad = 0): { position: object; orientation: object } {
  return { position: { x, y, z }, orientation: { x: 0, y: 0, z: Math.sin(yawRad / 2), w: Math.cos(yawRad / 2) } };
}

function colorOf([r, g, b, a]: Rgba): object {
  return { r, g, b, a };
}

export function cube(center: Point, [x, y]: Point, yawRad: number, [bottom, top]: Heights, color: Rgba): object {
  return { pose: poseAt(center, (bottom + top) / 2, yawRad), size: { x, y, z: top - bottom }, color: colorOf(color) };
}

export function cylinder(center: Point, radiusM: number, heights: Heights, color: Rgba): object {
  return { ...cube(center, [2 * radiusM, 2 * radiusM], 0, heights, color), bottom_scale: 1, top_scale: 1 };
}

/** A `strip` joins each point to the next, and a `list` joins them in pairs. */
export function line(type: keyof typeof LINE_TYPES, points: readonly Point[], z: number, color: Rgba): object {
  return {
    type: LINE_TYPES[type],
    pose: poseAt([0, 0]),
    thickness: LINE_WIDTH_M,
    scale_invariant: false,
    points: points.map(([x, y]) => ({ x, y, z })),
    color: colorOf(color),
    colors: [],
    indices: [],
  };
}

export function label(text: string, at: Point, z: number): object {
  const color = colorOf([1, 1, 1, 1]);
  return { pose: poseAt(at, z), billboard: true, font_size: FONT_M, scale_invariant: false, color, text };
}

/** Points along the x axis from above the frame's origin. */
export function arrow(lengthM: number, z: number, color: Rgba): object {
  return {
    pose: poseAt([0, 0], z),
    shaft_length: 0.6 * lengthM,
    shaft_diameter: 0.15 * lengthM,
    head_length: 0.4 * lengthM,
    head_diameter: 0.4 * lengthM,
    color: colorOf(color),
  };
}

/** Stays until another on its topic has the same id. */
export function entity(id: string, timestamp: Stamp, parts: Parts, frame = WORLD_FRAME): object {
  return {
    timestamp,
    frame_id: frame,
    id,
    lifetime: stampOf(0),
    frame_locked: true,
    metadata: [],
    arrows: [],
    cubes: [],
    spheres: [],
    cylinders: [],
    lines: [],
    triangles: [],
    texts: [],
    models: [],
    ...parts,
  };
}

export function sceneUpdate(entities: readonly object[]): object {
  return { deletions: [], entities };
}
