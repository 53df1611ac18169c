/** Shows graded runs: tables, the HTML report, pictures and exports. */

export * from "./tables/comparison.ts";
export { conclusions } from "./tables/conclusions.ts";
export { summaryMarkdown, writeReports } from "./files.ts";
export { csvText } from "./tables/csv.ts";
export * from "./tables/format.ts";
export * from "./tables/history.ts";
export * from "./tables/inherited_twin.ts";
export { briefTables, summaryTables } from "./tables/summary_tables.ts";
export { type PackedReplay, packReplays, type ReplayOrder } from "./page/replays.ts";
export { replayBatches, replayName, type ReportOptions } from "./page/report_html.ts";
export * from "./tables/table.ts";
export * from "./tables/paper_table.ts";
export { Balance } from "./exports/balance.ts";
export { chatRows, completionRows, examplesOf, requestRows, splitOf } from "./exports/training_set.ts";
export * from "./tables/incomplete.ts";
export * from "./tables/commands.ts";
export { labelled, printedNames } from "./tables/names.ts";
export { parseLabels } from "./tables/labels.ts";
