import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { gradeRun, type Result } from "../grade/mod.ts";
import { jsonOrText, messageOf, readJson, readText } from "../input/mod.ts";
import { type Arm, readObjects, type RunFolder } from "../recording/mod.ts";
import { csvText, escapeMarkdown, printedNames, summaryMarkdown } from "../report/mod.ts";
import { codeHash } from "./plan/code_hash.ts";

/** Where a derived file does not say what the recordings grade to. */
export interface StoredDifference {
  readonly file: string;
  readonly difference: string;
}

type Row = Readonly<Record<string, unknown>>;

/** Machines differ in the last bits of a sine. */
const SAME_WITHIN = 1e-6;
const MAX_FILE_BYTES = 2 ** 29;
const MAX_CHARACTERS_SHOWN = 80;

function shown(value: unknown): string {
  return (JSON.stringify(value) ?? "nothing").slice(0, MAX_CHARACTERS_SHOWN);
}

/** A field that only one side has is another release's, and no difference. */
function differencesIn(stored: unknown, graded: unknown, where: string): string[] {
  const difference = (): string[] => [`${where} is ${shown(stored)}, but the recordings give ${shown(graded)}`];
  if (typeof stored === "number" && typeof graded === "number") {
    return Math.abs(stored - graded) <= SAME_WITHIN * Math.max(1, Math.abs(graded)) ? [] : difference();
  }
  if (!(stored instanceof Object && graded instanceof Object)) return stored === graded ? [] : difference();
  const [was, is] = [stored, graded].map((one) => Array.isArray(one) ? one.length : undefined);
  if (was !== is) return difference();
  return Object.entries(graded).filter(([key, value]) => value !== undefined && key in stored)
    .flatMap(([key, value]) => differencesIn((stored as Row)[key], value, where ? `${where}.${key}` : key));
}

/** Rows are matched by episode, so a file that has been sorted is no different. */
function differencesInRows(stored: readonly Row[], graded: readonly Row[], skipped: readonly string[]): string[] {
  const columns = [...new Set(stored.flatMap(Object.keys))].filter((column) => !skipped.includes(column));
  const byEpisode = Map.groupBy(stored, ({ episode }) => episode);
  const planned = new Set(graded.map(({ episode }) => episode));
  const extra = [...byEpisode.keys()].filter((episode) => !planned.has(episode));
  return [
    ...graded.flatMap((row) => {
      const own = byEpisode.get(row.episode) ?? [];
      if (own.length !== 1) return [`${row.episode} has ${own.length} rows, and should have one`];
      return columns.filter((column) => row[column] !== undefined)
        .flatMap((column) => differencesIn(own[0][column], row[column], `${column} of ${row.episode}`));
    }),
    ...extra.map((episode) => `it has a row for ${shown(episode)}, which is no episode of the run`),
  ];
}

function csvRows(text: string): Row[] {
  return parse<Row>(text, { columns: true, bom: true, skip_empty_lines: true, cast: jsonOrText });
}

/** The names of arms are passed over, since a user may have put others in their place. */
function differencesInTables(stored: string, graded: string, arms: readonly Arm[]): string[] {
  const [was, is] = [stored, graded].map((text) =>
    text.split(/\r?\n/).filter((line) => line.startsWith("|")).map((line) => line.slice(2, -2).split(" | "))
  );
  if (was.length !== is.length) return [`its tables have ${was.length} lines, but the recordings give ${is.length}`];
  const names = new Set(printedNames(arms).values().map(escapeMarkdown));
  return is.flatMap((cells, row) =>
    cells.flatMap((cell, i) =>
      names.has(cell) ? [] : differencesIn(was[row][i], cell, `a cell of the row ${shown(cells[0])}`)
    )
  );
}

/**
 * `replay` compares `results.jsonl`, `results.csv`, `summary.json` and the tables of `summary.md` with what the
 * recordings grade to, within a share of {@link SAME_WITHIN}. It passes over the printed names of arms and a column
 * that only one release has, and warns of a missing file. If other code began the run, `cause` is passed over too, and
 * a summary that differs is only a warning. `report.html` and `explain.json` are not checked.
 *
 * @reference Runs
 */
export function checkStoredResults(run: RunFolder, warn?: (message: string) => void): StoredDifference[] {
  const grades = gradeRun(run);
  const check = (file: string, compare: (path: string) => string[]): StoredDifference[] => {
    const path = join(run.path, file);
    if (!existsSync(path)) {
      warn?.(`The run has no ${file} to check: grade writes it`);
      return [];
    }
    try {
      return compare(path).map((difference) => ({ file, difference }));
    } catch (error) {
      return [{ file, difference: `it cannot be read: ${messageOf(error)}` }];
    }
  };
  const text = (path: string): string => readText(path, MAX_FILE_BYTES);
  // Releases keep every score, but may name a failure's cause, draw an interval or lay out a table in another way.
  const isSameCode = run.manifest.codeHash === codeHash();
  const skipped: (keyof Result)[] = isSameCode ? [] : ["cause"];
  const results = grades.results as readonly object[] as Row[];
  const inRows = [
    ...check("results.jsonl", (path) => differencesInRows([...readObjects(path)] as Row[], results, skipped)),
    ...check("results.csv", (path) => differencesInRows(csvRows(text(path)), csvRows(csvText(results)), skipped)),
  ];
  const inSummaries = [
    ...check("summary.json", (path) => differencesIn(readJson(path, MAX_FILE_BYTES), grades.summary, "")),
    ...check("summary.md", (path) => differencesInTables(text(path), summaryMarkdown(run, grades), run.manifest.arms)),
  ];
  if (isSameCode) return [...inRows, ...inSummaries];
  for (const file of new Set(inSummaries.map(({ file }) => file))) {
    warn?.(
      `${file} is not confirmed: other code than this naveval's began the run, and grade would write it otherwise`,
    );
  }
  return inRows;
}
