import type { Grades } from "../grade/mod.ts";
import { linesText, type RunFolder } from "../recording/mod.ts";
import { resultsCsv } from "./csv.ts";
import { summaryTables } from "./leaderboard.ts";
import { reportHtml } from "./page/report_html.ts";
import { markdownText } from "./table.ts";

export * from "./comparison.ts";
export * from "./format.ts";
export * from "./history.ts";
export { summaryTables } from "./leaderboard.ts";
export { MAX_SPEED } from "./page/live_server.ts";
export { LiveView } from "./page/live_view.ts";
export * from "./table.ts";

/** Writes the files that are derived from the recordings. */
export function writeReports(run: RunFolder, grades: Grades): void {
  run.write("results.jsonl", linesText(grades.results));
  run.write("results.csv", resultsCsv(grades.results));
  run.write("summary.json", `${JSON.stringify(grades.summary, null, 2)}\n`);
  run.write("summary.md", markdownText("naveval results", summaryTables(grades)));
  run.write("report.html", reportHtml(run, grades));
}
