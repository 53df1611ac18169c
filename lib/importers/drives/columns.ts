import { RAD_PER_DEG } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { summarizeNames } from "../summarize_names.ts";
import { driveError } from "./drive.ts";

/** Units by their spellings, with their size in seconds, metres or radians. */
type Units = readonly (readonly [spellings: RegExp, size: number])[];

const TIME_UNITS: Units = [
  [/^(s|secs?|seconds?)$/, 1],
  [/^(ms|msecs?|millis|milliseconds?)$/, 1e-3],
  [/^([uµμ]s|usecs?|micros|microseconds?)$/, 1e-6],
  [/^(ns|nsecs?|nanos|nanoseconds?)$/, 1e-9],
];
const LENGTH_UNITS: Units = [[/^(m|meters?|metres?)$/, 1], [/^cm$/, 0.01], [/^mm$/, 0.001]];
// A degree sign that was saved in a Windows code page is decoded as the replacement character.
const ANGLE_UNITS: Units = [[/^(rad|radians?)$/, 1], [/^(deg|degrees?|[°º\uFFFD])$/, RAD_PER_DEG]];
const ALL_UNITS = [...TIME_UNITS, ...LENGTH_UNITS, ...ANGLE_UNITS];

function positionNames(axis: string): RegExp[] {
  return [new RegExp(`^${axis}$`), new RegExp(`^[tp]${axis}$|(^|_)(position|pos|pose|translation)_${axis}$`)];
}

function quaternionNames(axis: string): RegExp[] {
  return [new RegExp(`(^|_)(q_?|quat_|quaternion_|orientation_|rotation_)${axis}$`)];
}

/** The names that each column may have, the likeliest first. */
const NAMES = {
  x: positionNames("x"),
  y: positionNames("y"),
  z: positionNames("z"),
  time: [/^time$/, /^t$/, /^time_?stamp$/, /^stamp$/, /^(date_?time|elapsed(_time)?)$/, /header_stamp$/],
  yaw: [/^yaw$/, /^theta$/, /^heading$/, /(orientation|rotation|pose)_(yaw|theta)$/],
  qx: quaternionNames("x"),
  qy: quaternionNames("y"),
  qz: quaternionNames("z"),
  qw: quaternionNames("w"),
  frame: [/(^|header_)frame_id$/],
  child: [/child_frame_id$/],
};
const UNITS: Partial<Record<ColumnName, Units>> = {
  time: TIME_UNITS,
  x: LENGTH_UNITS,
  y: LENGTH_UNITS,
  z: LENGTH_UNITS,
  yaw: ANGLE_UNITS,
};

export type ColumnName = keyof typeof NAMES;
export const QUATERNION = ["qx", "qy", "qz", "qw"] as const;

export interface Column {
  readonly index: number;
  readonly heading: string;
  /** The size of the unit that its heading gives, if it gives one. */
  readonly unitSize?: number;
}

export function isUnit(text: string): boolean {
  return ALL_UNITS.some(([spellings]) => spellings.test(text.toLowerCase()));
}

/** "Pose.X [mm]" has the name `pose_x` and the unit `mm`. */
function parseHeading(heading: string): { name: string; unit?: string } {
  const [, title, bracketed] = heading.match(/^(.*?)(?:[([]([^([]*)[)\]])?$/s)!;
  const words = title.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[\s_./#%-]+/).filter(Boolean);
  const suffix = words.length > 1 && isUnit(words.at(-1)!) ? words.pop() : undefined;
  return { name: words.join("_"), unit: bracketed?.trim().toLowerCase() ?? suffix };
}

function indexesOf(headings: readonly string[], name: ColumnName): number[] {
  const names = headings.map((heading) => parseHeading(heading).name);
  const pattern = NAMES[name].find((one) => names.some((given) => one.test(given)));
  return names.flatMap((given, index) => pattern?.test(given) ? [index] : []);
}

export function hasQuaternion(headings: readonly string[]): boolean {
  return QUATERNION.every((name) => indexesOf(headings, name).length > 0);
}

/** The first column that a pose needs and these headings lack. */
export function missingColumn(headings: readonly string[]): ColumnName | undefined {
  const missing = (["x", "y", "time", "yaw"] as const).find((name) => indexesOf(headings, name).length === 0);
  return missing === "yaw" && hasQuaternion(headings) ? undefined : missing;
}

/**
 * Finds a column of a file of poses by its heading, in any order and letter case. A unit goes in the heading, as in
 * `time_ms` or `Yaw (°)`, or in a row under it. The first unit here is the default, and a file that makes no sense in
 * it is refused.
 *
 * - Time is `time`, `t`, `timestamp` or `stamp`, in s, ms, us or ns, or as `2024-01-31 12:00:00.25` or `12:00:00.25`. A
 *   Unix time shows its unit by its size. A message's `header.stamp` is used if the file has it.
 * - Position is `x` and `y`, `tx` and `ty`, or ends in `position.x` and `position.y`, in m, cm or mm.
 * - Orientation is `yaw`, `theta` or `heading`, in rad or deg. Or it is a quaternion: `qx` to `qw`, or ending in
 *   `orientation.x` to `orientation.w`.
 *
 * @reference Recorded drives
 */
export function findColumn(file: string, headings: readonly string[], name: ColumnName): Column | undefined {
  const indexes = indexesOf(headings, name);
  if (indexes.length > 1) {
    const names = summarizeNames(indexes.map((index) => headings[index]));
    throw driveError(
      file,
      `it must have one column ${quote(name)}: it has several, ${names}. Keep one, or name its topic with --topic`,
    );
  }
  if (indexes.length === 0) return undefined;
  const [index] = indexes;
  const heading = headings[index];
  const { unit } = parseHeading(heading);
  const units = UNITS[name];
  if (!unit || !units) return { index, heading };
  const unitSize = units.find(([spellings]) => spellings.test(unit))?.[1];
  if (unitSize !== undefined) return { index, heading, unitSize };
  throw driveError(
    file,
    `the unit of ${quote(heading)} is not known: times are in s, ms, us or ns, lengths in m, cm or mm, ` +
      `and angles in rad or deg`,
  );
}

/** The columns that add up to the stamp of the message that `x` is from, as rostopic and PlotJuggler name them. */
export function stampColumns(headings: readonly string[], x: Column): Required<Column>[] {
  return headings.flatMap((heading, index) => {
    const [, message, part] = heading.match(/^(.*)header[./]stamp(?:[./](n|nano|)secs?)?$/) ?? [];
    if (message === undefined || !x.heading.startsWith(message)) return [];
    if (part || message === "field.") return [{ index, heading, unitSize: 1e-9 }];
    return part === "" || message.startsWith("/") ? [{ index, heading, unitSize: 1 }] : [];
  });
}
