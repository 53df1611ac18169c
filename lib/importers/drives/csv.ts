import { quote } from "../../input/mod.ts";
import { isMapFrame, planarPose } from "../../ros_messages/mod.ts";
import { summarizeNames } from "../summarize_names.ts";
import { inOrderOfTime } from "./clock.ts";
import { type Column, findColumn, hasQuaternion, isUnit, missingColumn, QUATERNION, stampColumns } from "./columns.ts";
import { driveError, quantile, type RecordedDrive, type Sample } from "./drive.ts";
import { readTable, type Row, type Table } from "./table.ts";
import { checkRadians, checkSeconds, compassWarnings, unixUnitS } from "./unstated_units.ts";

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
    `${quote(column.heading)} must name one frame: it has ${summarizeNames(frames)}. Import the bag itself`,
  );
}

/** Visual SLAM and motion capture often have y for their upright axis, which would flatten the drive to a line. */
function axisWarnings(file: string, rows: readonly Row[], axes: readonly Column[]): string[] {
  const [xM, yM, zM] = axes.map(({ index, unitSize = 1 }) => {
    const values = rows.map(({ cells }) => toNumber(cells[index] ?? "")).filter(Number.isFinite);
    return (quantile(values, 1) - quantile(values, 0)) * unitSize;
  });
  if (!(zM > Math.max(MAX_CLIMB_M, Math.min(xM, yM)))) return [];
  return [
    `${quote(file)} moves ${zM.toFixed(1)} m along z, which is taken to point up and is ignored. ` +
    `If another axis points up, as in a camera's frame, turn the poses into the map's frame`,
  ];
}

/** A level robot seems to be tipped over if w is taken for x, or if the poses are a camera's. */
function tiltWarnings(file: string, rows: readonly Row[], [qx, qy]: readonly Column[]): string[] {
  const halfSines = rows.map((row) => Math.hypot(valueAt(file, row, qx), valueAt(file, row, qy)));
  if (quantile(halfSines, 0.9) <= Math.sin(MAX_TILT_RAD / 2)) return [];
  return [
    `The quaternions in ${quote(file)} tip the robot over, so its yaw may be wrong. ` +
    `Check that z points up, and that w comes last in a file with no headings`,
  ];
}

/** Reads a table of poses. `topic` picks among the series of a PlotJuggler export. */
export function readCsvDrive(file: string, topic?: string): RecordedDrive {
  const { headings, rows: allRows } = tidied(file, readTable(file), topic);
  const [time, x, y] = (["time", "x", "y"] as const).map((name) => findColumn(file, headings, name)!);
  const quaternion = hasQuaternion(headings) && QUATERNION.map((name) => findColumn(file, headings, name)!);
  const yaw = quaternion ? undefined : findColumn(file, headings, "yaw");
  const stamp = stampColumns(headings, x);
  const long = allRows.find(({ cells }) => cells.slice(headings.length).some(Boolean));
  if (long) {
    throw driveError(file, `line ${long.line} must have ${headings.length} values: it has ${long.cells.length}`);
  }
  const rows = allRows.filter(({ cells }) => ![x, y].every(({ index }) => NO_VALUE.test(cells[index] ?? "0")));
  const origin = "its columns";
  if (rows.length === 0) return { file, origin, samples: [] };

  const isRostopic = headings.some((heading) => heading.startsWith("field."));
  const [timesS, isTimeUnitKnown] = readTimes(file, rows, time, isRostopic);
  const samples: Sample[] = inOrderOfTime(rows.map((row, i) => ({
    loggedS: timesS[i],
    stampS: stamp.reduce((sum, { index, unitSize }) => sum + toNumber(row.cells[index] ?? "") * unitSize, 0),
    x: valueAt(file, row, x) * (x.unitSize ?? 1),
    y: valueAt(file, row, y) * (y.unitSize ?? 1),
    yawRad: quaternion ? quaternionYawRad(file, row, quaternion) : valueAt(file, row, yaw!) * (yaw!.unitSize ?? 1),
  })));
  if (!isTimeUnitKnown) checkSeconds(file, time.heading, samples);
  const warnings = yaw && !yaw.unitSize ? checkRadians(file, yaw.heading, samples) : [];
  if (quaternion) warnings.push(...tiltWarnings(file, rows, quaternion));
  else warnings.push(...compassWarnings(file, yaw!.heading, samples));
  const z = findColumn(file, headings, "z");
  if (z) warnings.push(...axisWarnings(file, rows, [x, y, z]));
  const [frame] = (["frame", "child"] as const).map((name) => onlyFrame(file, rows, findColumn(file, headings, name)));
  return { file, origin, otherFrame: frame && !isMapFrame(frame) ? frame : undefined, samples, warnings };
}
