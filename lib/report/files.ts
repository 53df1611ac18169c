import type { Grades, Result } from "../grade/mod.ts";
import { linesText, type RunFolder } from "../recording/mod.ts";
import { csvText } from "./tables/csv.ts";
import { importNotes } from "./tables/import_warnings.ts";
import { incompleteOf } from "./tables/incomplete.ts";
import { summaryTables } from "./tables/summary_tables.ts";
import { type Packer, reportHtml, type ReportOptions } from "./page/report_html.ts";
import { markdownText, section } from "./tables/table.ts";

const ROWS_AT_ONCE = 500;

/** A few rows at a time, so that memory does not grow with the run. */
function* inPieces(
  results: readonly Result[],
  toText: (rows: readonly Result[], isFirst: boolean) => string,
): Generator<string> {
  for (let at = 0; at < results.length; at += ROWS_AT_ONCE) {
    yield toText(results.slice(at, at + ROWS_AT_ONCE), at === 0);
  }
}

export function summaryMarkdown(run: RunFolder, grades: Grades): string {
  const { note, command } = incompleteOf(run, grades.results) ?? {};
  const notice = note ? [{ ...section("Incomplete", [note]), listings: command ? [[command]] : [] }] : [];
  return markdownText("naveval results", [...notice, ...summaryTables(grades, importNotes(run.manifest))]);
}

/** Writes the files that are derived from the recordings. */
export async function writeReports(
  run: RunFolder,
  grades: Grades,
  packer: Packer,
  options?: ReportOptions,
): Promise<void> {
  run.write("results.jsonl", inPieces(grades.results, linesText));
  run.write("results.csv", inPieces(grades.results, csvText));
  run.write("summary.json", `${JSON.stringify(grades.summary, null, 2)}\n`);
  run.write("summary.md", summaryMarkdown(run, grades));
  run.write("report.html", await reportHtml(run, grades, packer, options));
}
