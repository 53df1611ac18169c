import { Buffer } from "node:buffer";
import { parse } from "csv-parse/sync";
import { messageOf, quote, readBytes } from "../../input/mod.ts";
import { missingColumn } from "./columns.ts";
import { driveError, MAX_POSES } from "./drive.ts";

/**
 * The size of the largest file of poses.
 *
 * @reference Recorded drives
 */
const MAX_FILE_BYTES = 128 * 2 ** 20;
/** With its titles, comments and rows of no numbers. */
const MAX_ROWS = 2 * MAX_POSES;
/** The headings must be among this many rows at the top. */
const TOP_ROWS = 100;
/** Commas come after the delimiters that go with a decimal comma. */
const DELIMITERS = [";", "\t", ",", " "];
const SPREADSHEET_ERROR = /^#(DIV\/0!|N\/A|NAME\?|NULL!|NUM!|REF!|VALUE!)$/;
const TUM_HEADINGS = ["timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw"];

export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

/** The headings of a pose file, and the rows under them. */
export interface Table {
  readonly headings: readonly string[];
  readonly rows: readonly Row[];
}

function split(file: string, bytes: Buffer, delimiter: string, maxRows: number): Row[] {
  try {
    const records = parse(bytes, {
      bom: true,
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
      skip_records_with_error: maxRows === TOP_ROWS,
      info: true,
      to: maxRows,
    }) as object as { record: string[]; info: { lines: number } }[];
    return records.map(({ record, info }) => {
      const cells = record.map((cell) => cell.trim());
      return { cells: delimiter === " " ? cells.filter(Boolean) : cells, line: info.lines };
    });
  } catch (error) {
    throw driveError(file, `it must be CSV: ${messageOf(error)}`);
  }
}

/** Counts the lines that have a digit and are no comment. It takes a small part of the time and memory that parsing does. */
function countNumberLines(bytes: Uint8Array): number {
  const [newline, carriageReturn, hash, zero, nine] = Buffer.from("\n\r#09");
  let count = 0;
  let isSettled = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === newline || byte === carriageReturn) isSettled = false;
    else if (byte === hash) isSettled = true;
    else if (!isSettled && byte >= zero && byte <= nine) {
      isSettled = true;
      count++;
    }
  }
  return count;
}

function isComment({ cells }: Row): boolean {
  return cells[0].startsWith("#") && !SPREADSHEET_ERROR.test(cells[0]);
}

/** Spaces part a comment mark from the first heading, and a unit from its name. */
function headingsOf({ cells }: Row, delimiter: string): readonly string[] {
  if (delimiter !== " ") return cells;
  return cells.join(" ").replace(/^[#%] /, "").split(/ (?![([])/);
}

/** Finds the headings under any title. NumPy's `savetxt` may part them otherwise than it does the numbers. */
export function readTable(file: string): Table {
  const { buffer, byteOffset, length } = readBytes(file, MAX_FILE_BYTES);
  const bytes = Buffer.from(buffer, byteOffset, length);
  const tops = DELIMITERS.map((delimiter) => ({ delimiter, rows: split(file, bytes, delimiter, TOP_ROWS) }));
  const candidates = tops.flatMap(({ delimiter, rows }) =>
    rows.map((row) => ({ headings: headingsOf(row, delimiter), line: row.line, delimiter }))
  );
  if (candidates.length === 0) throw driveError(file, "it is empty");
  const rowsUnder = (line: number, rows: readonly Row[]): Row[] =>
    rows.filter((row) => row.line > line && !isComment(row));
  const readUnder = (line: number, delimiter: string): Row[] => {
    const tooLong = (): Error => driveError(file, `it may have at most ${MAX_POSES} rows of poses: it has more`);
    const titles = tops[0].rows.filter((row) => row.line <= line && /^[^#]*\d/.test(row.cells.join()));
    if (countNumberLines(bytes) - titles.length > MAX_POSES) throw tooLong();
    const rows = split(file, bytes, delimiter, MAX_ROWS);
    if (rows.length === MAX_ROWS) throw tooLong();
    return rowsUnder(line, rows);
  };

  const header = candidates.find(({ headings }) => !missingColumn(headings));
  if (header) {
    const { headings, line } = header;
    const fitting = tops.find(({ rows }) => rowsUnder(line, rows)[0]?.cells.length === headings.length);
    const { delimiter } = (/^[#%]/.test(headings[0]) || header.delimiter === " ") && fitting ? fitting : header;
    return { headings, rows: readUnder(line, delimiter) };
  }
  const tum = tops.find(({ delimiter, rows }) => {
    const cells = rowsUnder(0, rows)[0]?.cells ?? [];
    return /\s/.test(delimiter) && cells.length === TUM_HEADINGS.length && cells.every((cell) => isFinite(+cell));
  });
  if (tum) return { headings: TUM_HEADINGS, rows: readUnder(0, tum.delimiter) };

  const { headings } = candidates.find(({ headings }) => missingColumn(headings) !== "x") ??
    candidates.reduce((first, other) => other.line < first.line ? other : first);
  throw driveError(
    file,
    `a row must name the columns time, x, y and yaw (or qx, qy, qz and qw): ${
      quote(missingColumn(headings)!)
    } is not among ${quote(headings.join(", "))}. Add or change the headings, and save it as UTF-8 text`,
  );
}
