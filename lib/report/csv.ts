import { stringify } from "csv-stringify/sync";
import type { Result } from "../grade/mod.ts";

/** A spreadsheet runs text that starts like a formula, even after spaces; an apostrophe keeps it text. */
function asText(text: string): string {
  return /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text;
}

export function resultsCsv(results: readonly Result[], header = true): string {
  return stringify([...results], {
    header,
    columns: Object.keys(results[0] ?? {}),
    cast: { string: asText, boolean: String },
  });
}
