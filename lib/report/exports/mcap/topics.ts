import {
  CameraCalibration,
  CompressedImage,
  FrameTransform,
  PoseInFrame,
  RawImage,
  SceneUpdate,
} from "@foxglove/schemas/jsonschema.js";

/** A JSON schema, whose title is its name in the file. */
export interface Schema {
  readonly title: string;
}

const [number, integer, string, boolean] = ["number", "integer", "string", "boolean"].map((type) => ({ type }));

function object(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties) };
}

/** For what Foxglove has no schema. Free-form values go as JSON text, since a viewer needs one type for each field. */
function customSchema(name: string, properties: Record<string, object>): Schema {
  const timestamp = { ...object({ sec: integer, nsec: integer }), title: "time" };
  return { title: `naveval.${name}`, ...object({ timestamp, ...properties }) };
}

/**
 * A topic with no messages is left out. Each schema is stored in the file, and is Foxglove's unless it is named
 * `naveval`.
 * @reference MCAP topics
 */
export const TOPICS = {
  /**
   * `SceneUpdate`: obstacles, labels, the goal region and the shortest path. Polygons, polylines and grids are
   * outlines.
   */
  "/scene": SceneUpdate,
  /** `SceneUpdate`: the robot's body. */
  "/robot": SceneUpdate,
  /** `SceneUpdate`: each step's movers. */
  "/movers": SceneUpdate,
  /** `SceneUpdate`: each step's stretch of path. */
  "/trail": SceneUpdate,
  /** `SceneUpdate`: the whole path. */
  "/whole_trail": SceneUpdate,
  /** `FrameTransform`: `base_link` in `map` at each step, and `camera_optical` on `base_link`. */
  "/tf": FrameTransform,
  /** `PoseInFrame`: the robot's pose in `map` at each step. */
  "/pose": PoseInFrame,
  /** `CameraCalibration`: the pinhole's matrix, in `camera_optical`. */
  "/camera/calibration": CameraCalibration,
  /** `CompressedImage`: colour, as PNG. */
  "/camera/image": CompressedImage,
  /** `RawImage`: depth along the axis, as `16UC1` millimetres. The sky and anything past 65 m read 0. */
  "/camera/depth": RawImage,
  /** `naveval.Command`: the limited velocity, and the id of anything touched. */
  "/command": customSchema("Command", { forwardMps: number, leftMps: number, turnRadps: number, contact: string }),
  /** `naveval.Decision`: the `action` as JSON text, with the instruction, events and attempts. */
  "/decision": customSchema("Decision", {
    index: integer,
    step: integer,
    appliedStep: integer,
    kind: string,
    action: string,
    instruction: string,
    events: { type: "array", items: string },
    attempts: { type: "array", items: integer },
  }),
  /** `naveval.Request`: each attempt's `body`, as JSON text. An attempt whose files are missing is left out. */
  "/model/request": customSchema("Request", { attempt: integer, body: string }),
  /** `CompressedImage`: each picture in a request. */
  "/model/image": CompressedImage,
  /**
   * `naveval.Reply`: its `body`, `isUsed` and `status`, which is 0 with an `error` if no reply came. A failed attempt
   * has the time of its retry, or of the episode's end.
   */
  "/model/reply": customSchema("Reply", {
    attempt: integer,
    isUsed: boolean,
    status: integer,
    latencyS: number,
    body: string,
    error: string,
  }),
  /** `naveval.Leg`: the start of each of several legs. */
  "/leg": customSchema("Leg", { number: integer, count: integer }),
  /** `naveval.Measure`: at the end, each of the task's measures, with booleans as 0 or 1. */
  "/measure": customSchema("Measure", { name: string, value: number }),
  /** `naveval.End`: how the episode ended. */
  "/end": customSchema("End", { reason: string, message: string }),
} satisfies Record<string, Schema>;

export interface Message {
  readonly topic: keyof typeof TOPICS;
  readonly data: object;
}
