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

export const TOPICS = {
  "/scene": SceneUpdate,
  "/robot": SceneUpdate,
  "/movers": SceneUpdate,
  "/trail": SceneUpdate,
  "/whole_trail": SceneUpdate,
  "/tf": FrameTransform,
  "/pose": PoseInFrame,
  "/camera/calibration": CameraCalibration,
  "/camera/image": CompressedImage,
  "/camera/depth": RawImage,
  "/command": customSchema("Command", { forwardMps: number, leftMps: number, turnRadps: number, contact: string }),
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
  "/model/request": customSchema("Request", { attempt: integer, body: string }),
  "/model/image": CompressedImage,
  "/model/reply": customSchema("Reply", {
    attempt: integer,
    isUsed: boolean,
    status: integer,
    latencyS: number,
    body: string,
    error: string,
  }),
  "/leg": customSchema("Leg", { number: integer, count: integer }),
  "/measure": customSchema("Measure", { name: string, value: number }),
  "/end": customSchema("End", { reason: string, message: string }),
} satisfies Record<string, Schema>;

export interface Message {
  readonly topic: keyof typeof TOPICS;
  readonly data: object;
}
