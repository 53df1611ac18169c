import type { Board, Grades, Summary } from "../../grade/mod.ts";
import { conclusions } from "./conclusions.ts";
import { detailTables, faultTable, matchTables } from "./details.ts";
import { withoutEqualColumns } from "./equal_columns.ts";
import { decimal, percent } from "./format.ts";
import { withGlossary } from "./glossary.ts";
import { causeTable, mainTable, splitTables } from "./leaderboard.ts";
import { allMeasureTables, measureTables } from "./measures.ts";
import { nameTable, NO_LABELS, withPrintedNames } from "./names.ts";
import { isSearch } from "./ranking.ts";
import { guessTable } from "./search.ts";
import { section, type Table } from "./table.ts";
import { toolTable } from "./tools.ts";

const IN_SHORT = "In short";

function toPrint(tables: readonly Table[]): Table[] {
  const filled = tables.filter(({ header, rows, notes = [] }) => (header.length > 0 ? rows : notes).length > 0);
  return withGlossary(filled.map(withoutEqualColumns));
}

/** Every table, as `summary.md` and `--verbose` show them. The sentences leave comparisons to the tables. */
export function summaryTables(stored: Grades, importNotes: readonly string[] = [], labels = NO_LABELS): Table[] {
  const grades = withPrintedNames(stored, labels);
  const { summary, results } = grades;
  return toPrint([
    mainTable(summary, importNotes),
    section(IN_SHORT, conclusions(summary, results, { hasVerdicts: false })),
    causeTable(summary),
    ...matchTables(summary),
    ...splitTables(summary),
    ...allMeasureTables(summary),
    ...detailTables(grades),
    nameTable(stored.summary.arms, labels),
  ]);
}

/** The leaderboard, with a column for each part of the run. */
function withSplits(summary: Summary): Table {
  const table = mainTable(summary);
  const splits = Object.entries(summary.splits);
  const scoreIn = (board: Board, name: string): string => {
    const arm = board.arms.find((one) => one.name === name);
    return isSearch(board.arms) ? decimal(arm?.spl?.mean) : percent(arm?.success?.mean);
  };
  return {
    ...table,
    header: [...table.header, ...splits.map(([tag, board]) => `${isSearch(board.arms) ? "SPL" : "success"}, ${tag}`)],
    rows: table.rows.map((row) => [...row, ...splits.map(([, board]) => scoreIn(board, row[0]))]),
  };
}

/** What the terminal shows: one leaderboard, why episodes failed, and last, where the eye falls, a few sentences. */
export function briefTables(stored: Grades, labels = NO_LABELS): Table[] {
  const { summary, results } = withPrintedNames(stored, labels);
  return toPrint([
    withSplits(summary),
    ...measureTables(summary),
    guessTable(summary),
    toolTable(summary),
    causeTable(summary),
    faultTable(results),
    section(IN_SHORT, conclusions(summary, results)),
  ]);
}
