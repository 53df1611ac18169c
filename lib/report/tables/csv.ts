import { stringify } from "csv-stringify/browser/esm/sync";
import { NO_VALUE } from "./format.ts";
import type { Table } from "./table.ts";

/** A spreadsheet runs text that starts like a formula, even after spaces; an apostrophe keeps it text. */
function asText(text: string): string {
  return /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text;
}

/** The columns are the first row's keys. */
export function csvText(rows: readonly object[]): string {
  const columns = Object.keys(rows[0] ?? {});
  return stringify([...rows], { header: true, columns, cast: { string: asText, boolean: String } });
}

/** A table as it is printed, without its notes. */
export function csvOfTable({ header, rows }: Table): string {
  const filled = rows.map((row) => row.map((cell) => cell === NO_VALUE ? "" : cell));
  return stringify([header, ...filled], { cast: { string: asText } });
}
