import type { Thing } from "../camera/mod.ts";
import { type CameraSpec, cameraSpecOf } from "../camera/spec.ts";
import { shaped } from "../input/mod.ts";
import type { Sensor } from "./sensor.ts";

/**
 * The channel `camera` has the camera's fields and two arrays, which run row by row from the top left and are the
 * agent's to keep. A robot's `noise` affects neither.
 *
 * @reference Camera
 */
export interface Frame extends CameraSpec {
  /** Four bytes a pixel. */
  readonly rgba: Uint8Array;
  /** Along the camera's axis; Infinity for the open sky. */
  readonly depthM: Float32Array;
}

/**
 * The channel `segments` says what each pixel of the same frame truly shows.
 *
 * @reference Camera
 */
export interface Segments {
  /** For each pixel, its place in `obstacles`. */
  readonly index: Uint16Array;
  /** The floor, the ceiling, every obstacle and every mover, each with its `id`, `kind` and `label`. */
  readonly obstacles: readonly Thing[];
}

type RenderingModule = typeof import("./rendering.ts");

let loaded: RenderingModule | undefined;

/** To be awaited before a camera is started. The furniture would slow the start of every run, so it is loaded late. */
export async function loadCamera(): Promise<void> {
  loaded ??= await import("./rendering.ts");
}

function rendering(): RenderingModule {
  if (!loaded) throw new Error("Cannot start a camera as loadCamera() must be awaited first");
  return loaded;
}

export const camera: Sensor<Frame> = (setup) => {
  const render = rendering().rendererOf(setup);
  const { width, height, fieldRad, mount, pitchRad } = cameraSpecOf(setup.task.scene);
  return {
    read(moment) {
      const drawn = render(moment);
      return {
        width,
        height,
        fieldRad,
        mount,
        pitchRad,
        get rgba(): Uint8Array {
          return shaped(drawn().rgba, [height, width, 4]);
        },
        get depthM(): Float32Array {
          return shaped(drawn().depthM, [height, width]);
        },
      };
    },
  };
};

export const segments: Sensor<Segments> = (setup) => {
  const render = rendering().rendererOf(setup);
  const { width, height } = cameraSpecOf(setup.task.scene);
  const { things } = rendering().stageOf(setup.task.scene);
  return {
    read(moment) {
      const drawn = render(moment);
      return {
        get index(): Uint16Array {
          return shaped(drawn().index!, [height, width]);
        },
        obstacles: things,
      };
    },
  };
};
