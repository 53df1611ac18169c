import { norm, type Point } from "../../geometry/mod.ts";
import { quote } from "../../input/mod.ts";
import { summarizeNames } from "../summarize_names.ts";
import { driveError, type Where } from "./drive.ts";

const ROBOT_HEADING = /^(robot|vehicle|(rigid)?body|namespace)(id|name)?$|childframeid$/;
/** A column with more values than this holds a measurement. */
const MAX_ROBOTS = 100;
/** Fewer changes than this may be those of a status, which marks a few bad poses. */
const LEAST_TURNS = 10;

/** A column of a pose file, or a field of a topic's messages, with its value at each pose. */
export interface Labels {
  readonly heading: string;
  readonly valueAt: (at: number) => string;
}

/** Where and when each pose was, in any unit. */
export interface Fix {
  readonly time: number;
  readonly point: Point;
}

function plain(text: string): string {
  return text.toLowerCase().replace(/[\s_./%#-]/g, "");
}

/** The values of a column, if it tells drives apart: by its name, by its clock starting again, or by their taking turns. */
function robotsIn({ heading, valueAt }: Labels, fixes: readonly Fix[]): string[] | undefined {
  const latest = new Map<string, Fix>();
  const stepLength = (to: Fix, from = to): number => norm(to.point[0] - from.point[0], to.point[1] - from.point[1]);
  let before: { fix: Fix; value: string } | undefined;
  let mixedLength = 0;
  let partedLength = 0;
  let turns = 0;
  let startsAgain = false;
  for (const [at, fix] of fixes.entries()) {
    const value = valueAt(at);
    if (value === "" || fix.point.every((part) => part === 0)) continue;
    const own = latest.get(value);
    if (own && fix.time < own.time) return undefined;
    mixedLength += stepLength(fix, before?.fix);
    partedLength += stepLength(fix, own);
    if (before && value !== before.value) turns++;
    if (before && fix.time < before.fix.time) startsAgain = true;
    before = { fix, value };
    if (latest.set(value, fix).size > Math.min(MAX_ROBOTS, fixes.length / 2)) return undefined;
  }
  const takeTurns = turns >= Math.max(LEAST_TURNS, 2 * latest.size) && partedLength < 0.75 * mixedLength;
  const isSeveral = latest.size > 1 && (ROBOT_HEADING.test(plain(heading)) || startsAgain || takeTurns);
  return isSeveral ? [...latest.keys()] : undefined;
}

/**
 * Refuses the poses of several robots, until `--where` chooses one, as in `child_frame_id=r1/base_link` for a bag. A
 * column tells robots apart if it has a heading such as `robot`, if the time starts again where it changes, or if the
 * poses take turns with its values.
 *
 * @reference Recorded drives
 */
export function checkRobotColumns(file: string, columns: readonly Labels[], fixes: readonly Fix[]): void {
  for (const column of columns) {
    const robots = robotsIn(column, fixes);
    if (!robots) continue;
    throw driveError(
      file,
      `it must hold one drive of one robot: ${quote(column.heading)} has ${summarizeNames(robots)}. ` +
        `Choose one with --where ${quote(`${column.heading}=${robots[0]}`)}`,
    );
  }
}

/** The poses that `--where` chooses. */
export function chosen<T>(file: string, poses: readonly T[], columns: readonly Labels[], where?: Where): readonly T[] {
  if (!where) return poses;
  const column = columns.find(({ heading }) => plain(heading) === plain(where.column));
  if (!column) {
    const headings = summarizeNames(columns.map(({ heading }) => heading));
    throw driveError(file, `--where must name one of ${headings}: got ${quote(where.column)}`);
  }
  const kept = poses.filter((_, at) => column.valueAt(at) === where.value);
  if (kept.length > 0) return kept;
  const values = summarizeNames(poses.map((_, at) => column.valueAt(at)));
  throw driveError(file, `${quote(column.heading)} is never ${quote(where.value)}: it has ${values}`);
}
