import { type CameraSpec, focalPx } from "../../../camera/mod.ts";
import { moversOf, type Recording } from "../../../recording/mod.ts";
import type { Scene } from "../../../scene/mod.ts";
import { cameraSpecOf } from "../../../sensors/mod.ts";
import { framePng, rendererOf } from "../../pictures/frames.ts";
import { ROBOT_FRAME, stampOf } from "./primitives.ts";
import type { Message } from "./topics.ts";

/** Its x is to the right in the picture, its y down, and its z ahead. */
const CAMERA_FRAME = "camera_optical";
/** A file is built in memory, so its frames are thinned to the pixels of this many at the default size. */
const MAX_PIXELS = 600 * 640 * 480;
const MAX_DEPTH_MM = 0xffff;

/** A level camera's axes, turned about its own x by the pitch. */
function mountOf({ mount: [x, y, z], pitchRad }: CameraSpec): object {
  const sum = (Math.cos(pitchRad / 2) + Math.sin(pitchRad / 2)) / 2;
  const difference = (Math.cos(pitchRad / 2) - Math.sin(pitchRad / 2)) / 2;
  return {
    parent_frame_id: ROBOT_FRAME,
    child_frame_id: CAMERA_FRAME,
    translation: { x, y, z },
    rotation: { x: -difference, y: difference, z: -sum, w: sum },
  };
}

/** As in OpenCV, a pixel's centre has whole coordinates. */
function calibrationOf(spec: CameraSpec): object {
  const focal = focalPx(spec);
  const rows = [[focal, 0, (spec.width - 1) / 2], [0, focal, (spec.height - 1) / 2], [0, 0, 1]];
  return {
    distortion_model: "plumb_bob",
    D: [0, 0, 0, 0, 0],
    K: rows.flat(),
    R: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    P: rows.flatMap((row) => [...row, 0]),
  };
}

/** Little-endian millimetres, with 0 for no reading, as ROS's depth cameras give them. */
function depthBytes(depthM: Float32Array): Uint8Array {
  const view = new DataView(new ArrayBuffer(2 * depthM.length));
  for (let i = 0; i < depthM.length; i++) {
    const depthMm = Math.round(1000 * depthM[i]);
    if (depthMm <= MAX_DEPTH_MM) view.setUint16(2 * i, depthMm, true);
  }
  return new Uint8Array(view.buffer);
}

/** Gives a step's frame, drawn again from its pose, if the agent observed at that step. */
export function cameraMessages(scene: Scene, { steps, decisions }: Recording): (step: number) => Message[] {
  const spec = cameraSpecOf(scene);
  const { width, height } = spec;
  const render = rendererOf(scene, spec);
  const observed = [...new Set(decisions.map(({ step }) => step))];
  const stride = Math.ceil(observed.length * width * height / MAX_PIXELS);
  const kept = new Set(observed.filter((_, i) => i % stride === 0 || i === observed.length - 1));
  return (index) => {
    if (!kept.has(index)) return [];
    const step = steps[index];
    const rendering = render(step.pose, moversOf(step));
    const timestamp = stampOf(step.timeS);
    const header = { timestamp, frame_id: CAMERA_FRAME };
    const depth = { encoding: "16UC1", step: 2 * width, data: depthBytes(rendering.depthM).toBase64() };
    return [
      { topic: "/tf", data: { timestamp, ...mountOf(spec) } },
      { topic: "/camera/calibration", data: { ...header, width, height, ...calibrationOf(spec) } },
      { topic: "/camera/image", data: { ...header, format: "png", data: framePng(spec, rendering).toBase64() } },
      { topic: "/camera/depth", data: { ...header, width, height, ...depth } },
    ];
  };
}
