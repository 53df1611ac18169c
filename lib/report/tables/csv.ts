import { stringify } from "csv-stringify/sync";

/** A spreadsheet runs text that starts like a formula, even after spaces; an apostrophe keeps it text. */
function asText(text: string): string {
  return /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text;
}

/** The columns are the first row's keys. */
export function csvText(rows: readonly object[]): string {
  const columns = Object.keys(rows[0] ?? {});
  return stringify([...rows], { header: true, columns, cast: { string: asText, boolean: String } });
}
