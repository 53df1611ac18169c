import { buildStage, Camera, type CameraSpec, cameraSpecOf, type Rendering, type Stage } from "../camera/mod.ts";
import type { Scene } from "../scene/mod.ts";
import type { Moment, SensorSetup } from "./sensor.ts";

const stages = new WeakMap<Scene["obstacles"], Stage>();
/** A camera's working memory is large, so the episodes of a thread share the latest one. */
let latest: { readonly key: string; readonly camera: Camera } | undefined;

/** A scene as the camera draws it, built once. */
export function stageOf(scene: Scene): Stage {
  return stages.getOrInsertComputed(scene.obstacles, () => buildStage(scene));
}

function sharedCamera(spec: CameraSpec): Camera {
  const key = JSON.stringify(spec);
  if (latest?.key !== key) latest = { key, camera: new Camera(spec) };
  return latest.camera;
}

type Renderer = (moment: Moment) => () => Rendering;

const renderers = new WeakMap<SensorSetup, Renderer>();

/** Renders an observation once, however many channels it fills, and only when its pixels are first read. */
export function rendererOf(setup: SensorSetup): Renderer {
  return renderers.getOrInsertComputed(setup, () => {
    const { task: { scene }, needs } = setup;
    const stage = stageOf(scene);
    const camera = sharedCamera(cameraSpecOf(scene));
    let last: { readonly moment: Moment; readonly drawn: () => Rendering } | undefined;
    return (moment) => {
      if (last?.moment === moment) return last.drawn;
      let rendering: Rendering | undefined;
      const drawn = (): Rendering =>
        rendering ??= camera.render(stage, moment.pose, moment.movers, needs.includes("segments"));
      last = { moment, drawn };
      return drawn;
    };
  });
}
