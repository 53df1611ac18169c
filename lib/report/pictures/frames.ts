import { Camera, type CameraSpec, type Rendering } from "../../camera/mod.ts";
import { borderOf, centerOf, type Point, type PoseTuple } from "../../geometry/mod.ts";
import { encodePng } from "../../model/mod.ts";
import type { Mover, Scene } from "../../scene/mod.ts";
import { stageOf } from "../../sensors/rendering.ts";

export type Renderer = (pose: PoseTuple, movers: readonly Point[]) => Rendering;

/** Draws the frames of a camera in a scene, from the robot's poses. */
export function rendererOf(scene: Scene, spec: CameraSpec): Renderer {
  const camera = new Camera(spec);
  return ([x, y, yawRad], movers) =>
    camera.render(stageOf(scene), { x, y, yawRad }, movers.map(([x, y]) => ({ x, y })));
}

/** Where to draw a mover when no seed has placed it. */
export function usualStartOf({ start, startWithin }: Mover): Point {
  return start ? [start[0], start[1]] : centerOf(borderOf(startWithin!));
}

export function framePng({ width, height }: CameraSpec, { rgba }: Rendering): Uint8Array {
  return encodePng(width, height, (y) => {
    const row = new Uint8Array(3 * width);
    for (let to = 0, from = 4 * y * width; to < row.length; to += 3, from += 4) {
      row[to] = rgba[from];
      row[to + 1] = rgba[from + 1];
      row[to + 2] = rgba[from + 2];
    }
    return row;
  });
}
