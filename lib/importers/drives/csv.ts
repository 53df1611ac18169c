import { quote } from "../../input/mod.ts";
import { isSceneFrame, planarPose } from "../../ros_messages/mod.ts";
import { summarizeNames } from "../summarize_names.ts";
import { inOrderOfTime } from "./clock.ts";
import { type Column, findColumn, hasQuaternion, isUnit, missingColumn, QUATERNION, stampColumns } from "./columns.ts";
import { driveError, quantile, type ReadOptions, type RecordedDrive, type Sample } from "./drive.ts";
import { checkRobotColumns, chosen, type Labels } from "./robot_column.ts";
import { readTable, type Row, type Table } from "./table.ts";
import { checkRadians, checkSeconds, unixUnitS } from "./unstated_units.ts";

const DATE_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)([.,]\d+)? ?(Z|[+-]\d\d:?\d\d)?$/i;
/** A time of day, or one of pandas's durations. */
const CLOCK_TIME = /^(?:(\d+) days? )?(\d+):(\d\d):(\d\d(?:[.,]\d+)?)$/;
/** Millimetres and milliseconds run into thousands, so their mark need not be a decimal one. */
const THOUSANDS = /^-?[1-9]\d{0,2}[,.]\d{3}$/;
const DECIMAL_COMMA = /^-?\d+,\d+$/;
/** A drive that climbs more than this, and more than it spreads along x or y, is not on the floor that they span. */
const MAX_CLIMB_M = 1;
/** No ground robot spends a tenth of its drive tilted by more than this. */
const MAX_TILT_RAD = Math.PI / 4;
/** What tools write in a row that has no pose. */
const NO_VALUE = /^(nan|#?n\/?a|null)?$/i;

/** Spreadsheets that part cells with semicolons write a decimal comma. */
function toNumber(cell: string): number {
  return cell === "" ? NaN : Number(cell.replace(",", ".").replace("−", "-"));
}

/** The seconds of a date or a time of day; NaN for anything else. */
function clockS(cell: string): number {
  const [, date, time, fraction = "0", zone = "Z"] = cell.match(DATE_TIME) ?? [];
  if (date) return Date.parse(`${date}T${time}${zone}`) / 1000 + toNumber(fraction);
  const [, days = 0, hours, minutes, seconds = ""] = cell.match(CLOCK_TIME) ?? [];
  return ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + toNumber(seconds);
}

function valueAt(
  file: string,
  { cells, line }: Row,
  { index, heading, unitSize = 1 }: Column,
  read = toNumber,
): number {
  const cell = cells[index] ?? "";
  if (unitSize <= 0.001 && THOUSANDS.test(cell) && cells.some((one) => DECIMAL_COMMA.test(one))) {
    const mark = cell.includes(",") ? "comma" : "point";
    throw driveError(
      file,
      `${quote(heading)} on line ${line} is ${
        quote(cell)
      }, whose ${mark} may mark thousands or decimals: save it with decimal points and no thousands marks`,
    );
  }
  const value = read(cell);
  if (Number.isFinite(value)) return value;
  const kind = read === clockS ? "a time such as 2024-01-31 12:00:00.25" : "a number";
  throw driveError(file, `${quote(heading)} on line ${line} must be ${kind}: got ${quote(cell)}`);
}

/** Moves a row of units into the headings, and blanks the headings of other topics. */
function tidied(file: string, { headings: given, rows }: Table, topic?: string): Table {
  const units = rows[0]?.cells.map((cell) => cell.replace(/^[([]|[)\]]$/g, "")) ?? [];
  const hasUnits = units.some(isUnit);
  const prefix = topic && `/${topic.replace(/^\/|\/$/g, "")}/`;
  const headings = given.map((heading, i) => {
    if (prefix && heading.startsWith("/") && !heading.startsWith(prefix)) return "";
    return hasUnits && units[i] ? `${heading} [${units[i]}]` : heading;
  });
  const missing = missingColumn(headings);
  if (missing) throw driveError(file, `it has no column ${quote(missing)}${topic ? ` for ${quote(topic)}` : ""}`);
  return { headings, rows: hasUnits ? rows.slice(1) : rows };
}

/** The times in seconds, and whether the file says or shows their unit. */
function readTimes(file: string, rows: readonly Row[], time: Column, isRostopic: boolean): [number[], boolean] {
  const isClock = rows[0].cells[time.index]?.includes(":");
  const values = rows.map((row) => valueAt(file, row, time, isClock ? clockS : toNumber));
  const back = values.findIndex((value, i) => value < values[i - 1]);
  if (back >= 0) throw driveError(file, `${quote(time.heading)} must not go back: it does on line ${rows[back].line}`);
  if (isClock) return [values, true];
  const unitS = time.unitSize ?? (isRostopic ? 1e-9 : unixUnitS(values[0]));
  return [values.map((value) => value * (unitS ?? 1)), unitS !== undefined];
}

function quaternionYawRad(file: string, row: Row, columns: readonly Column[]): number {
  const [x, y, z, w] = columns.map((column) => valueAt(file, row, column));
  const length = Math.hypot(x, y, z, w);
  if (Math.abs(length - 1) > 0.1) {
    throw driveError(file, `qx, qy, qz and qw on line ${row.line} must be a unit quaternion: its length is ${length}`);
  }
  return planarPose({ position: { x: 0, y: 0, z: 0 }, orientation: { x, y, z, w } }).yawRad;
}

/** The one frame that a column names. An export of /tf mixes several. */
function onlyFrame(file: string, rows: readonly Row[], column?: Column): string | undefined {
  if (!column) return undefined;
  const frames = [...new Set(rows.map(({ cells }) => cells[column.index]))].filter(Boolean);
  if (frames.length <= 1) return frames[0];
  throw driveError(
    file,
    `${quote(column.heading)} must name one frame: it has ${
      summarizeNames(frames)
    }. Choose one with --where, or import the bag itself`,
  );
}

/** Visual SLAM and motion capture often have y for their upright axis, which would flatten the drive to a line. */
function checkUpright(file: string, rows: readonly Row[], axes: readonly Column[]): void {
  const [xM, yM, zM] = axes.map(({ index, unitSize = 1 }) => {
    const values = rows.map(({ cells }) => toNumber(cells[index] ?? "")).filter(Number.isFinite);
    return (quantile(values, 1) - quantile(values, 0)) * unitSize;
  });
  if (!(zM > Math.max(MAX_CLIMB_M, Math.min(xM, yM)))) return;
  throw driveError(
    file,
    `z must point up: it moves ${zM.toFixed(1)} m along z. If another axis points up, as in a camera's frame, ` +
      `turn the poses into the map's frame. If the robot did climb, add --frame map`,
  );
}

/** A level robot seems to be tipped over if w is taken for x, or if the poses are a camera's. */
function checkLevel(file: string, rows: readonly Row[], [qx, qy]: readonly Column[]): void {
  const halfSines = rows.map((row) => Math.hypot(valueAt(file, row, qx), valueAt(file, row, qy)));
  if (quantile(halfSines, 0.9) <= Math.sin(MAX_TILT_RAD / 2)) return;
  throw driveError(
    file,
    `its quaternions tip the robot over. Check that z points up, and that w comes last in a file with no headings. ` +
      `If their yaw is the robot's all the same, add --heading yaw`,
  );
}

function labelsOf(headings: readonly string[], rows: readonly Row[]): Labels[] {
  return headings.map((heading, index) => ({ heading, valueAt: (at) => rows[at].cells[index] ?? "" }));
}

/**
 * Reads CSV and TUM files, and what `rostopic echo -p`, PlotJuggler, NumPy, pandas and Excel save as text. Only a TUM
 * file may have no headings. `--topic` picks among the series of a PlotJuggler export. Rows with no position are
 * skipped. z must point up: a drive that climbs over {@link MAX_CLIMB_M} m, and further than it spreads, needs `--frame
 * map`, and one whose quaternions tip the robot over needs `--heading yaw`.
 *
 * @reference Recorded drives
 */
export function readCsvDrive(file: string, options: ReadOptions): RecordedDrive {
  const { topic, where } = options;
  const { headings, rows: allRows } = tidied(file, readTable(file), topic);
  const [time, x, y] = (["time", "x", "y"] as const).map((name) => findColumn(file, headings, name)!);
  const quaternion = hasQuaternion(headings) && QUATERNION.map((name) => findColumn(file, headings, name)!);
  const yaw = quaternion ? undefined : findColumn(file, headings, "yaw");
  const stamp = stampColumns(headings, x);
  const long = allRows.find(({ cells }) => cells.slice(headings.length).some(Boolean));
  if (long) {
    throw driveError(file, `line ${long.line} must have ${headings.length} values: it has ${long.cells.length}`);
  }
  const posed = allRows.filter(({ cells }) => ![x, y].every(({ index }) => NO_VALUE.test(cells[index] ?? "0")));
  const own = chosen(file, posed, labelsOf(headings, posed), where);
  const numberAt = ({ cells }: Row, { index }: Column): number => toNumber(cells[index] ?? "");
  const areZero = (row: Row, columns: readonly Column[]): boolean => columns.every((one) => numberAt(row, one) === 0);
  // A message that was never filled in has no rotation either, or no time.
  const firstTimed = own.findIndex((row) => !areZero(row, [time]));
  const hasNoTime = (row: Row, at: number): boolean => firstTimed >= 0 && at > firstTimed && areZero(row, [time]);
  const rows = own.filter((row, at) =>
    !(areZero(row, [x, y]) && (hasNoTime(row, at) || (quaternion && areZero(row, quaternion))))
  );
  const origin = where ? `its rows with ${where.column}=${where.value}` : "its columns";
  if (rows.length === 0) return { file, origin, samples: [] };
  const poseIndexes = [time, x, y, ...quaternion || [yaw!]].map(({ index }) => index);
  checkRobotColumns(
    file,
    labelsOf(headings, rows).filter(({ heading }, index) => heading && !poseIndexes.includes(index)),
    rows.map((row) => ({
      time: numberAt(row, time) || clockS(row.cells[time.index] ?? "") || 0,
      point: [numberAt(row, x), numberAt(row, y)],
    })),
  );

  const isRostopic = headings.some((heading) => heading.startsWith("field."));
  const [timesS, isTimeUnitKnown] = readTimes(file, rows, time, isRostopic);
  const samples: Sample[] = inOrderOfTime(rows.map((row, i) => ({
    loggedS: timesS[i],
    stampS: stamp.reduce((sum, { index, unitSize }) => sum + toNumber(row.cells[index] ?? "") * unitSize, 0),
    x: valueAt(file, row, x) * (x.unitSize ?? 1),
    y: valueAt(file, row, y) * (y.unitSize ?? 1),
    isZero: areZero(row, [x, y]),
    yawRad: quaternion ? quaternionYawRad(file, row, quaternion) : valueAt(file, row, yaw!) * (yaw!.unitSize ?? 1),
  })));
  if (!isTimeUnitKnown) checkSeconds(file, time.heading, samples);
  if (yaw && !yaw.unitSize) checkRadians(file, yaw.heading, samples.filter(({ isZero }) => !isZero));
  if (quaternion && !options.heading) checkLevel(file, rows, quaternion);
  const z = findColumn(file, headings, "z");
  if (z && options.frame === undefined) checkUpright(file, rows, [x, y, z]);
  const [frame] = (["frame", "child"] as const).map((name) => onlyFrame(file, rows, findColumn(file, headings, name)));
  const blanks = own.length - rows.length;
  return {
    file,
    origin,
    otherFrame: frame && !isSceneFrame(frame, options.frame) ? frame : undefined,
    isFrameUnnamed: !frame && options.frame === undefined,
    samples,
    warnings: blanks > 0 ? [`${quote(file)} has a dropout: ${blanks} of its rows are all zeros, and are left out`] : [],
  };
}
