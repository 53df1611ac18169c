import { z } from "zod";
import { COLOR_NAMES, STYLES } from "../camera/colors.ts";
import { DEFAULT_CAMERA, MAX_FRAME_SIDE } from "../camera/spec.ts";
import { footprintOf, type Point, TURN_RAD } from "../geometry/mod.ts";
import { fields, listOf, tidyWord, word } from "../input/mod.ts";
import { SCENE_LIMITS } from "./limits.ts";
import type { AxisLimits, Case, Noise, Robot, Scene, Target } from "./types.ts";

/** What a scene's file may leave out. */
export const SCENE_DEFAULTS = {
  stepS: 0.1,
  radiusM: 0.25,
  maxSpeedMps: 0.6,
  maxTurnRadps: 1.6,
  beams: 180,
  rangeM: 5,
  arrivalM: 1,
  moverArrivalM: 0.1,
  aimRad: 0.1,
} as const;

/** JSON has no negative zero, and a scene must be the same as its copy. */
const signed = z.number().overwrite((value) => value + 0);
const coordinateM = signed.min(-SCENE_LIMITS.coordinateM).max(SCENE_LIMITS.coordinateM);
const lengthM = z.number().positive().max(2 * SCENE_LIMITS.sideM);
const angleRad = signed.min(-1000).max(1000);
const rate = z.number().positive().max(1e6);
const point = z.tuple([coordinateM, coordinateM]);
const pose = z.tuple([coordinateM, coordinateM, angleRad]);
const name = z.string().trim().min(1).max(300);
const tags = listOf(name.toLowerCase(), 100).default([]);

const area = z.tuple([coordinateM, coordinateM, coordinateM, coordinateM])
  .refine(([minX, minY, maxX, maxY]) => minX <= maxX && minY <= maxY, "must be [minX, minY, maxX, maxY]")
  .refine(
    ([minX, minY, maxX, maxY]) => Math.max(maxX - minX, maxY - minY) <= SCENE_LIMITS.sideM,
    `must be at most ${SCENE_LIMITS.sideM} m a side`,
  );

/** Scene and case ids name folders, on every system. */
export const folderIdSchema: z.ZodType<string> = z.string().trim().max(80).refine(
  (id) =>
    /^[\p{L}\p{N}_][\p{L}\p{M}\p{N} _.@+-]*(?<![. ])$/u.test(id) && !/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(id) &&
    new TextEncoder().encode(id).length <= 200,
  "must be safe as a folder name (letters, digits, spaces and _ . @ + -, starting with a letter or digit)",
);

const span = z.tuple([z.number().min(-1e6).max(0), z.number().min(0).max(1e6)]);
const body = {
  maxSpeedMps: rate.optional(),
  maxTurnRadps: rate.optional(),
  maxAccelMps2: rate.optional(),
  maxTurnAccelRadps2: rate.optional(),
  limits: fields({
    forwardMps: span.refine(([, most]) => most > 0, "must allow some forward speed").optional(),
    leftMps: span.optional(),
    turnRadps: span.optional(),
    leftMps2: rate.optional(),
  }).optional(),
  radiusM: z.number().min(0.001).max(50).default(SCENE_DEFAULTS.radiusM),
  drive: word(["differential", "holonomic"]).default("holonomic"),
};

function withTopSpeeds<T extends { maxSpeedMps?: number; maxTurnRadps?: number; limits?: AxisLimits }>(
  given: T,
): T & { maxSpeedMps: number; maxTurnRadps: number } {
  const { forwardMps, turnRadps } = given.limits ?? {};
  return {
    ...given,
    maxSpeedMps: forwardMps?.[1] ?? given.maxSpeedMps ?? SCENE_DEFAULTS.maxSpeedMps,
    maxTurnRadps: (turnRadps && Math.max(-turnRadps[0], turnRadps[1])) ||
      (given.maxTurnRadps ?? SCENE_DEFAULTS.maxTurnRadps),
  };
}

export const TYPICAL_NOISE: Noise = {
  rangeM: 0.02,
  dropoutRate: 0.02,
  driftShare: 0.01,
  driftRadPerM: 0.002,
  slipShare: 0.02,
};
export const LOCALIZED_M = 0.06;
const NOISE_PRESETS = new Map<unknown, Noise>([
  ["typical", TYPICAL_NOISE],
  ["localized", { ...TYPICAL_NOISE, localizedM: LOCALIZED_M }],
]);
const share = z.number().min(0).max(1).default(0);
const noise = z.preprocess(
  (given) => NOISE_PRESETS.get(tidyWord(given)) ?? given,
  fields({
    rangeM: share,
    dropoutRate: share,
    driftShare: share,
    driftRadPerM: share,
    slipShare: share,
    localizedM: z.number().min(0).max(1).optional(),
  }),
);

const footprint = listOf(z.tuple([signed.min(-50).max(50), signed.min(-50).max(50)]), 100, 3)
  .refine((points) => footprintOf(points).innerRadiusM >= 0.001, "must enclose the robot's centre, [0, 0]");

/** Routes are those of a disc, which must fit wherever the footprint does. */
function withInnerRadius<T extends { radiusM: number; footprint?: Point[] }>(given: T): T {
  return given.footprint
    ? { ...given, radiusM: Math.floor(footprintOf(given.footprint).innerRadiusM * 1e6 + 1e-3) / 1e6 }
    : given;
}

const frameSide = z.int().min(1).max(MAX_FRAME_SIDE);
const offsetM = signed.min(-50).max(50);

export const frameSizeSchema = fields({ width: frameSide, height: frameSide });

const camera = fields({
  width: frameSide.default(DEFAULT_CAMERA.width),
  height: frameSide.default(DEFAULT_CAMERA.height),
  fieldRad: z.number().min(0.01).max(3).default(DEFAULT_CAMERA.fieldRad),
  mount: z.tuple([offsetM, offsetM, z.number().min(0.01).max(50)]).readonly().default(DEFAULT_CAMERA.mount),
  pitchRad: signed.min(-1.571).max(1.571).default(DEFAULT_CAMERA.pitchRad),
});

export const robotSchema: z.ZodType<Robot> = fields({
  ...body,
  footprint: footprint.optional(),
  noise: noise.optional(),
  camera: camera.optional(),
  lidar: fields({
    beams: z.int().min(1).max(SCENE_LIMITS.beams).default(SCENE_DEFAULTS.beams),
    fieldRad: z.number().positive().max(6.284).transform((rad) => Math.min(rad, TURN_RAD)).default(TURN_RAD),
    rangeM: lengthM.default(SCENE_DEFAULTS.rangeM),
    mount: pose.default([0, 0, 0]),
  }).prefault({}),
}).transform(withInnerRadius).transform(withTopSpeeds);

const facts = {
  id: name,
  kind: word(["wall", "object"]).default("object"),
  label: z.string().trim().max(300).optional(),
  color: z.preprocess((given) => tidyWord(given) === "gray" ? "grey" : given, word(COLOR_NAMES)).optional(),
  frontRad: angleRad.optional(),
  style: z.number().int().min(0).max(STYLES - 1).optional(),
};
const heights = {
  z: z.tuple([coordinateM, coordinateM]).refine(([bottom, top]) => bottom <= top, "must be [bottom, top]").optional(),
};
const sideM = z.number().min(0).max(2 * SCENE_LIMITS.sideM);

const gridRows = listOf(z.string().min(1), 100_000, 1)
  .refine((rows) => rows.length * rows[0].length <= SCENE_LIMITS.gridCells, {
    error: `must hold at most ${SCENE_LIMITS.gridCells} cells`,
    abort: true,
  })
  .superRefine((rows, context) => {
    const bad = rows.findIndex((row) => row.length !== rows[0].length || /[^#.]/.test(row));
    if (bad >= 0) context.addIssue({ code: "custom", path: [bad], message: `must be ${rows[0].length} of "#" or "."` });
  });

const gridFields = {
  shape: z.literal("grid"),
  origin: point,
  yawRad: angleRad.optional(),
  cellSize: z.tuple([lengthM, lengthM]),
  rows: gridRows,
};

const obstacle = z.preprocess(
  (given) => given instanceof Object && "shape" in given ? { ...given, shape: tidyWord(given.shape) } : given,
  z.discriminatedUnion("shape", [
    fields({
      ...facts,
      shape: z.literal("box"),
      center: point,
      size: z.tuple([sideM, sideM]),
      yawRad: angleRad.optional(),
      ...heights,
    }),
    fields({ ...facts, shape: z.literal("circle"), center: point, radiusM: lengthM, ...heights }),
    fields({ ...facts, shape: z.literal("polygon"), points: listOf(point, SCENE_LIMITS.points, 3), ...heights }),
    fields({ ...facts, shape: z.literal("polyline"), points: listOf(point, SCENE_LIMITS.points, 2), ...heights }),
    fields({
      ...facts,
      ...gridFields,
      ...heights,
    }),
  ]),
);

const mover = fields({
  id: name,
  ...body,
  start: pose.optional(),
  startWithin: area.optional(),
  goals: listOf(point, 1000).default([]),
  loop: z.boolean().default(false),
  wanderWithin: area.optional(),
  arrivalM: lengthM.default(SCENE_DEFAULTS.moverArrivalM),
  aimRad: z.number().min(0).max(Math.PI).default(SCENE_DEFAULTS.aimRad),
  contact: word(["slide", "stop", "pass"]).default("slide"),
  avoidance: word(["orca"]).optional(),
  seesRobot: z.boolean().optional(),
}).refine(({ start, startWithin }) => !start !== !startWithin, 'must have either "start" or "startWithin"')
  .transform(withTopSpeeds);

const room = fields({ id: name, label: name, points: listOf(point, SCENE_LIMITS.roomPoints, 3) });
const item = fields({ id: name, label: name, on: name });

export const targetSchema: z.ZodType<Target> = fields({ object: name.optional(), point: point.optional() })
  .refine(({ object, point }) => !object !== !point, 'must have either "object" or "point"')
  .transform(({ object, point }) => point ? { point } : { object: object! });

const goal = fields({
  object: name.optional(),
  point: point.optional(),
  items: listOf(name, SCENE_LIMITS.items, 1).optional(),
})
  .refine(
    ({ object, point, items }) => [object, point, items].filter(Boolean).length === 1,
    'must have either "object" or "point", or else "items"',
  )
  .transform(({ object, point, items }): Case["goal"] => {
    if (items) return { items };
    return point ? { point } : { object: object! };
  });

function isShallow(value: unknown, depth: number): boolean {
  return !(value instanceof Object) || (depth > 0 && Object.values(value).every((one) => isShallow(one, depth - 1)));
}

/** Its task checks it. It is copied through JSON, as a scene must be the same as its text. */
const taskGoal = z.record(z.string(), z.unknown()).default(() => ({}))
  .refine((given) => isShallow(given, SCENE_LIMITS.goalDepth), {
    error: `must be nested at most ${SCENE_LIMITS.goalDepth} deep`,
    abort: true,
  })
  .transform((given): Case["goal"] => JSON.parse(JSON.stringify(given)));

const caseFields = fields({
  id: folderIdSchema,
  start: pose,
  request: z.string().trim().min(1).max(SCENE_LIMITS.requestLength).optional(),
  task: z.undefined().optional(),
  goal,
  arrivalM: z.number().min(0.001).max(SCENE_LIMITS.sideM).default(SCENE_DEFAULTS.arrivalM),
  arrival: word(["declared", "entered"]).optional(),
  contact: word(["slide", "end"]).default("slide"),
  timeLimitS: z.number().positive().max(SCENE_LIMITS.timeLimitS).optional(),
  barnReferenceM: lengthM.optional(),
  tags,
});
const caseWithTask = caseFields.extend({ task: name.toLowerCase(), goal: taskGoal });

/** The two tasks that a goal's form tells apart need no name, and a case that gives one is the same without it. */
const testCase = z.looseObject({}).transform((given, context): Case => {
  const { task, ...rest } = given;
  const implied = given.goal instanceof Object && "items" in given.goal ? "search" : "reach";
  const isPlain = task === undefined || tidyWord(task) === implied;
  const isMisnamed = !isPlain && ["reach", "search"].includes(tidyWord(task) as string);
  if (isMisnamed) context.addIssue({ code: "custom", path: ["task"], message: `must be "${implied}" for such a goal` });
  const { data, error } = isPlain ? caseFields.safeParse(rest) : caseWithTask.safeParse(given);
  for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
  return data
    ? { ...data, arrival: data.arrival ?? (isPlain && "items" in data.goal ? "entered" : "declared") }
    : z.NEVER;
});

export const casesSchema: z.ZodType<Case[]> = listOf(testCase, SCENE_LIMITS.cases);

export const sceneSchema: z.ZodType<Scene> = fields({
  format: word(["naveval-scene/1"]),
  id: folderIdSchema,
  description: z.string().max(2000).optional(),
  credit: z.string().max(2000).optional(),
  tags,
  bounds: area.refine(([minX, minY, maxX, maxY]) => minX < maxX && minY < maxY, "must enclose some floor"),
  openBounds: z.boolean().default(false),
  unmapped: fields(gridFields).optional(),
  stepS: z.number().min(0.001).max(10).default(SCENE_DEFAULTS.stepS),
  robot: robotSchema.prefault({}),
  obstacles: listOf(obstacle, SCENE_LIMITS.obstacles).default(() => []),
  movers: listOf(mover, SCENE_LIMITS.movers).default([]),
  rooms: listOf(room, SCENE_LIMITS.rooms).optional(),
  items: listOf(item, SCENE_LIMITS.items).optional(),
  cases: casesSchema.default([]),
});
