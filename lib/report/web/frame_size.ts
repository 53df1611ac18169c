import type { CameraSpec } from "../../camera/mod.ts";

/** The same view, in the largest frame that fits a box. */
export function fittedInto(spec: CameraSpec, widthPx: number, heightPx: number): CameraSpec {
  const scale = Math.min(widthPx / spec.width, heightPx / spec.height);
  const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
  return { ...spec, width: scaled(spec.width), height: scaled(spec.height) };
}
