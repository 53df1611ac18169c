import { z } from "zod";
import { listOf, tidyWord, word } from "../../input/mod.ts";
import { SCENE_LIMITS } from "../../scene/mod.ts";

/**
 * The most vertices in an outline.
 *
 * @reference Importing ir-sim worlds
 */
const MAX_VERTICES = 10_000;

/** An empty value means the default, as Python's `None` does. Unknown keys are kept, to be warned of. */
function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const withoutNulls = (given: unknown): unknown =>
    given instanceof Object && !Array.isArray(given)
      ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null))
      : given;
  return z.preprocess(withoutNulls, z.looseObject(shape)) as z.ZodType<z.output<z.ZodObject<Shape>>>;
}

const positive = z.number().positive();
const text = z.preprocess(tidyWord, z.string());
const booleanLike = z.union([z.boolean(), z.literal([0, 1]).transform(Boolean)], "must be true or false");
const flag = booleanLike.default(false);
const pair = z.tuple([z.number(), z.number()]);
const pose = listOf(z.number(), 16).transform(([x = 0, y = 0, yawRad = 0]): [number, number, number] => [x, y, yawRad]);
const limit = z.union([z.number(), z.literal([Infinity, -Infinity])], "must be a number");
const perAxis = (item: z.ZodType<number>): z.ZodType<number[]> => listOf(item, 3, 2);

const WORLD = {
  width: positive.max(SCENE_LIMITS.sideM).default(10),
  height: positive.max(SCENE_LIMITS.sideM).default(10),
  offset: pair.default([0, 0]),
  step_time: z.number().min(0.001).max(10).default(0.1),
  collision_mode: text.default("stop"),
  obstacle_map: z.preprocess(
    (given) => typeof given === "string" ? { path: given } : given,
    mapping({ name: text.default("image"), path: z.string().trim().optional() }),
  ).optional(),
  mdownsample: z.int().min(1).default(1),
};

const OUTLINE = {
  radius: positive.default(0.2),
  center: pose.default([0, 0, 0]),
  length: positive.default(1),
  width: positive.default(1),
  wheelbase: z.number().default(0),
  vertices: listOf(pair, MAX_VERTICES, 2).optional(),
  random_shape: flag,
  is_convex: booleanLike.optional(),
  radius_range: z.tuple([positive, positive]).default([0.1, 1]),
  center_range: z.tuple([z.number(), z.number(), z.number(), z.number()]).default([0, 0, 0, 0]),
  avg_radius_range: z.tuple([positive, positive]).default([0.1, 1]),
  irregularity_range: pair.default([0, 1]),
  spikeyness_range: pair.optional(),
  num_vertices_range: z.tuple([z.int().min(3).max(1000), z.int().min(3).max(1000)]).default([4, 10]),
};
const PART = { ...OUTLINE, name: word(["circle", "rectangle", "polygon"]), pose: pose.default([0, 0, 0]) };
const SHAPE = {
  ...OUTLINE,
  name: word(["circle", "rectangle", "polygon", "linestring", "compound"]).default("circle"),
  parts: listOf(mapping(PART), 1000, 1).optional(),
};

const KINEMATICS = { name: word(["diff", "omni", "omni_angular", "acker", "static"]), noise: flag };

const BEHAVIOR = {
  name: text.optional(),
  loop: flag,
  wander: flag,
  range_low: pose.default([0, 0, -Math.PI]),
  range_high: pose.default([10, 10, Math.PI]),
  angle_tolerance: z.number().min(0).max(Math.PI).default(0.1),
};

const SENSOR = {
  name: text.optional(),
  type: text.optional(),
  range_max: positive.default(10),
  angle_range: z.number().default(Math.PI),
  number: z.int().min(1).max(SCENE_LIMITS.beams).default(100),
  offset: pose.default([0, 0, 0]),
  noise: flag,
  std: z.number().min(0).default(0.2),
};

const DISTRIBUTION = {
  name: word(["manual", "random", "circle"]).default("manual"),
  range_low: pose.optional(),
  range_high: pose.optional(),
  min_distance: z.number().min(0).default(1),
  center: pose.optional(),
  radius: z.number().optional(),
};

const GROUP = {
  number: z.int().min(0).max(SCENE_LIMITS.obstacles).default(1),
  distribution: mapping(DISTRIBUTION).prefault({}),
};

const OBJECT = {
  name: z.coerce.string().trim().optional(),
  kinematics: mapping(KINEMATICS).optional(),
  shape: mapping(SHAPE).prefault({ radius: 1 }),
  state: pose.default([1, 1, 0]),
  goal: listOf(pose, 1000, 1).default([[1, 9, 0]]),
  goal_threshold: z.number().min(0.001).default(0.1),
  arrive_mode: word(["position", "state"]).default("position"),
  velocity: listOf(z.number(), 3).default([]),
  vel_min: perAxis(limit.refine((least) => least <= 0, "must be at most 0, so that it can stand still")).default([]),
  vel_max: perAxis(limit.refine((most) => most >= 0, "must be at least 0, so that it can stand still")).default([]),
  acce: perAxis(limit.refine((most) => most > 0, "must be above 0")).default([]),
  behavior: mapping(BEHAVIOR).optional(),
  group_behavior: mapping(BEHAVIOR).optional(),
  static: flag,
  unobstructed: flag,
  sensors: listOf(mapping(SENSOR), 100).default([]),
};

const entries = listOf(mapping(GROUP), SCENE_LIMITS.obstacles);
const FILE = { world: mapping(WORLD).prefault({}), robot: entries.default([]), obstacle: entries.default([]) };

/** Puts lone items in lists. It comes before validation, so that a message can quote the value at fault. */
export function withLists(given: unknown, keys: readonly string[]): unknown {
  if (!(given instanceof Object) || Array.isArray(given)) return given;
  return Object.fromEntries(
    Object.entries(given).map(([key, value]) => {
      const isList = Array.isArray(value) && (key !== "goal" || Array.isArray(value[0]));
      return [key, keys.includes(key) && !isList && value !== null && value !== undefined ? [value] : value];
    }),
  );
}

export const fileSchema = mapping(FILE);
/** One object, after it has taken its own values from its entry's lists. */
export const objectSchema = mapping(OBJECT);

export type WorldSpec = z.output<typeof fileSchema>["world"];
export type EntrySpec = z.output<typeof fileSchema>["obstacle"][number];
export type ObjectSpec = z.output<typeof objectSchema>;
export type ShapeSpec = ObjectSpec["shape"];

/** The keys that are read. */
export const READ_KEYS = {
  file: Object.keys(FILE),
  world: Object.keys(WORLD),
  object: Object.keys({ ...OBJECT, ...GROUP }),
  shape: Object.keys(SHAPE),
  part: Object.keys(PART),
  kinematics: Object.keys(KINEMATICS),
  behavior: Object.keys(BEHAVIOR),
  distribution: Object.keys(DISTRIBUTION),
  sensor: Object.keys(SENSOR),
} as const;

const keys = (kind: keyof typeof READ_KEYS, unused: string): string[] => [...READ_KEYS[kind], ...unused.split(" ")];

/** With those that change neither motion nor ranges, or that another warning covers. */
export const KNOWN_KEYS = {
  ...READ_KEYS,
  file: keys("file", "gui"),
  world: keys("world", "name sample_time control_mode fog_map plot status"),
  object: keys("object", "color plot description fov fov_radius state_dim vel_dim group group_name"),
  part: keys("part", "color"),
  kinematics: keys("kinematics", "alpha"),
  behavior: keys("behavior", "target_roles"),
  sensor: keys("sensor", "range_min angle_std scan_time alpha color plot has_velocity motion_compensate"),
} as const;
