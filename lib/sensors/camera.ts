import {
  buildStage,
  Camera,
  type CameraSpec,
  DEFAULT_CAMERA,
  type Rendering,
  type Stage,
  type Thing,
} from "../camera/mod.ts";
import { shaped } from "../input/mod.ts";
import type { Scene } from "../scene/mod.ts";
import type { Moment, Sensor, SensorSetup } from "./sensor.ts";

/** What the robot's camera sees. Both arrays run row by row from the top left, and are the agent's to keep. */
export interface Frame extends CameraSpec {
  /** Four bytes a pixel. */
  readonly rgba: Uint8Array;
  /** Along the camera's axis; Infinity for the open sky. */
  readonly depthM: Float32Array;
}

/** What each pixel of the frame truly shows. */
export interface Segments {
  /** For each pixel, its place in `obstacles`. */
  readonly index: Uint16Array;
  /** The floor, the ceiling, every obstacle and every mover. */
  readonly obstacles: readonly Thing[];
}

const stages = new WeakMap<Scene["obstacles"], Stage>();
/** A camera's working memory is large, so the episodes of a thread share the latest one. */
let latest: { readonly key: string; readonly camera: Camera } | undefined;

/** A scene as the camera draws it, built once. */
export function stageOf(scene: Scene): Stage {
  return stages.getOrInsertComputed(scene.obstacles, () => buildStage(scene));
}

export function cameraSpecOf({ robot }: Pick<Scene, "robot">): CameraSpec {
  return robot.camera ?? DEFAULT_CAMERA;
}

function sharedCamera(spec: CameraSpec): Camera {
  const key = JSON.stringify(spec);
  if (latest?.key !== key) latest = { key, camera: new Camera(spec) };
  return latest.camera;
}

const renderers = new WeakMap<SensorSetup, (moment: Moment) => Rendering>();

/** Renders once for each observation, however many channels read it. */
function rendererOf(setup: SensorSetup): (moment: Moment) => Rendering {
  return renderers.getOrInsertComputed(setup, () => {
    const { task: { scene }, needs } = setup;
    const stage = stageOf(scene);
    const camera = sharedCamera(cameraSpecOf(scene));
    let last: { readonly moment: Moment; readonly rendering: Rendering } | undefined;
    return (moment) => {
      if (last?.moment === moment) return last.rendering;
      last = { moment, rendering: camera.render(stage, moment.pose, moment.movers, needs.includes("segments")) };
      return last.rendering;
    };
  });
}

export const camera: Sensor<Frame> = (setup) => {
  const render = rendererOf(setup);
  const { width, height, fieldRad, mount, pitchRad } = cameraSpecOf(setup.task.scene);
  return {
    read(moment) {
      const rendering = render(moment);
      const rgba = shaped(rendering.rgba, [height, width, 4]);
      return { width, height, fieldRad, mount, pitchRad, rgba, depthM: shaped(rendering.depthM, [height, width]) };
    },
  };
};

export const segments: Sensor<Segments> = (setup) => {
  const render = rendererOf(setup);
  const { width, height } = cameraSpecOf(setup.task.scene);
  const { things } = stageOf(setup.task.scene);
  return { read: (moment) => ({ index: shaped(render(moment).index!, [height, width]), obstacles: things }) };
};
