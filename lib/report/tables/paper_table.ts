import {
  asAnswered,
  caseValues,
  type GradedRun,
  kindKey,
  LEAST_SCENES,
  type MeasureEstimate,
  measureNamesOf,
  METRIC_NAMES,
  type MetricSummaries,
  onSharedCases,
  type Result,
  roundForOutput,
  summarizeMeasures,
  summarizeMetrics,
} from "../../grade/mod.ts";
import { pickName } from "../../input/mod.ts";
import { isTwin } from "../../model/mod.ts";
import { comparableHash } from "../../recording/mod.ts";
import { csvText } from "./csv.ts";
import { decimal, percent, withInterval } from "./format.ts";
import { inheritedTwinNotes } from "./inherited_twin.ts";
import { latexTable } from "./latex.ts";
import { kindOf } from "./leaderboard.ts";
import { measureCell } from "./measures.ts";
import { type Labels, NO_LABELS, printedNames } from "./names.ts";
import { markdownTable, type Table } from "./table.ts";

export const TABLE_FORMATS = ["md", "csv", "latex"] as const;

/** An episode with the text that places it in a row. */
interface Entry {
  readonly result: Result;
  readonly labels: Readonly<Record<string, string>>;
}

interface Row {
  readonly labels: Entry["labels"];
  readonly scenes: number;
  readonly cases: number;
  readonly planned: number;
  readonly scored: number;
  readonly figures: MetricSummaries;
  readonly measures: Readonly<Record<string, MeasureEstimate | null>>;
}

const COLUMNS = [
  { metric: "success", label: "success", show: percent },
  { metric: "cleanSuccess", label: "clean success", show: percent },
  { metric: "spl", label: "SPL", show: decimal },
] as const;

const CONDITION_COLUMNS = ["latency", "instruction", "robot"] as const;

function cellText(value: unknown): string {
  if (value === null) return "none";
  return value instanceof Object ? JSON.stringify(value) : String(value);
}

/** Whether two episodes of one arm differ in something. */
function variesWithinArm<One extends Entry>(entries: readonly One[], valueOf: (entry: One) => unknown): boolean {
  return Map.groupBy(entries, ({ result }) => result.arm).values().some((own) => new Set(own.map(valueOf)).size > 1);
}

/** The tasks whose file is not the same in all the runs. */
function editedTasks(runs: Iterable<GradedRun>): string[] {
  const byName = Map.groupBy([...runs].flatMap(({ manifest }) => manifest.tasks ?? []), ({ name }) => name);
  return [...byName].filter(([, own]) => own.some(({ sourceHash }) => sourceHash !== own[0].sourceHash))
    .map(([name]) => name);
}

/** Runs are pooled only where an arm is really the same in them. Otherwise a column tells its rows apart. */
function entriesOf(runs: ReadonlyMap<string, GradedRun>, names: Labels): Entry[] {
  const edited = editedTasks(runs.values());
  const entries = [...runs].flatMap(([run, { manifest, results }]) => {
    const taskFiles = (manifest.tasks ?? []).filter(({ name }) => edited.includes(name))
      .map(({ name, sourceHash }) => `${name} ${sourceHash.slice(0, 8)}`).sort().join(", ");
    const hashes = new Map(manifest.scenes.map((entry) => [entry.id, comparableHash(entry)]));
    return manifest.arms.flatMap((arm) => {
      const own = results.filter((result) => result.arm === arm.name);
      const answered = asAnswered(arm, own);
      const answeredBy = answered.answeredBy.toSorted();
      const kind = kindOf(answered);
      const version = JSON.stringify([arm.sourceHash, kind, answeredBy]);
      return own.map((result) => ({
        result,
        run,
        version,
        hash: hashes.get(result.scene),
        labels: {
          arm: names.get(arm.name) ?? arm.name,
          kind,
          ...edited.length > 0 && { "task file": taskFiles || "none" },
        },
      }));
    });
  });
  const conditions = CONDITION_COLUMNS.filter((field) => variesWithinArm(entries, ({ result }) => result[field]));
  const hasEditedScene = Map.groupBy(entries, ({ result }) => result.scene).values()
    .some((own) => own.some(({ hash }) => hash !== own[0].hash));
  const namesRun = hasEditedScene || variesWithinArm(entries, ({ version }) => version);
  return entries.map(({ result, run, labels }) => ({
    result,
    labels: {
      ...labels,
      ...namesRun && { run },
      ...Object.fromEntries(conditions.map((field) => [field, cellText(result[field])])),
    },
  }));
}

/** Within one run, an arm lacks only the cases that its robot cannot drive, and keeps the rest. */
function sharedEntries(runs: ReadonlyMap<string, GradedRun>, names: Labels): { entries: Entry[]; notes: string[] } {
  const entries = entriesOf(runs, names);
  if (runs.size === 1) return { entries, notes: [] };
  const byRow = Map.groupBy(entries, ({ labels }) => JSON.stringify(labels));
  const { rows, notes } = onSharedCases([...byRow.values()].map((own) => own.map(({ result }) => result)));
  const kept = new Set(rows.flat());
  return { entries: entries.filter(({ result }) => kept.has(result)), notes };
}

/** An episode counts toward each of its tags. */
function splitBy(entries: readonly Entry[], typed: string, measures: readonly string[]): Entry[] {
  const field = pickName("result field", typed, ["tag", ...METRIC_NAMES, ...measures]);
  const isTag = field === "tag" || field === "tags";
  // A field such as `success` would otherwise share its column's name with a figure.
  const isFigure = measures.includes(field) || COLUMNS.some(({ metric }) => metric === field);
  const fieldColumn = isFigure ? `by ${field}` : field;
  const column = isTag ? "tag" : fieldColumn;
  const tasks = new Set(entries.map(({ result }) => result.task));
  const textOf = ({ task }: Result, value: unknown): string =>
    isTag || field === "requestKind" ? kindKey(task, cellText(value), tasks) : cellText(value);
  return entries.flatMap(({ result, labels }) => {
    const tags = result.tags.length > 0 ? result.tags : [null];
    const values = isTag ? tags : [result[field as keyof Result] ?? null];
    return values.map((value) => ({ result, labels: { ...labels, [column]: textOf(result, value) } }));
  });
}

function rowsOf(entries: readonly Entry[], measures: readonly string[]): Row[] {
  const collator = new Intl.Collator("en");
  const order = (a: string, b: string): number => Number(a) - Number(b) || collator.compare(a, b);
  const lastLabel = ([{ labels }]: Entry[]): string => Object.values(labels).at(-1)!;
  return [...Map.groupBy(entries, ({ result }) => result.arm).values()]
    .flatMap((own) =>
      [...Map.groupBy(own, ({ labels }) => JSON.stringify(labels)).values()].sort((a, b) =>
        order(lastLabel(a), lastLabel(b))
      )
    )
    .map((group) => {
      const results = group.map(({ result }) => result);
      const scored = results.filter(({ success }) => success !== null);
      return {
        labels: group[0].labels,
        scenes: new Set(scored.map(({ scene }) => scene)).size,
        cases: caseValues(scored, () => 0).length,
        planned: results.length,
        scored: scored.length,
        figures: roundForOutput(summarizeMetrics(results)),
        measures: roundForOutput(summarizeMeasures(results, measures)),
      };
    });
}

function csvRow({ labels, figures, measures, ...counts }: Row): object {
  const row: Record<string, unknown> = { ...labels, ...counts };
  const scores = COLUMNS.map(({ metric }) => [metric, figures[metric]] as const);
  for (const [name, estimate] of [...scores, ...Object.entries(measures)]) {
    const { mean = null, low = null, high = null } = estimate ?? {};
    // A measure may be named like another column, as `cases` is.
    const column = [name, `${name}Low`, `${name}High`].some((one) => one in row) ? `measure ${name}` : name;
    Object.assign(row, { [column]: mean, [`${column}Low`]: low, [`${column}High`]: high });
  }
  return row;
}

/**
 * `table` gives one row for each arm of some runs, with its intervals. An arm's episodes are pooled across runs, unless
 * its source, its model version or a scene differs, in which case a column names the run.
 *
 * @param onWarning Is told what a CSV file has no place for.
 * @reference Analysis
 */
export function paperTable(
  runs: ReadonlyMap<string, GradedRun>,
  format: typeof TABLE_FORMATS[number],
  by: readonly string[] = [],
  given = NO_LABELS,
  onWarning?: (message: string) => void,
): string {
  const measureNames = measureNamesOf({ tasks: [...runs.values()].flatMap(({ manifest }) => manifest.tasks ?? []) });
  const arms = [...runs.values()].flatMap(({ manifest }) => manifest.arms);
  // Programs read the CSV, and join it to the results by the stored names.
  const shared = sharedEntries(runs, format === "csv" ? given : printedNames(arms, given));
  const entries = by.reduce((split, field) => splitBy(split, field, measureNames), shared.entries);
  const rows = rowsOf(entries, measureNames);
  if (format === "csv") {
    for (const note of shared.notes) onWarning?.(note);
    return csvText(rows.map(csvRow));
  }
  const labels = Object.keys(rows[0]?.labels ?? {});
  const twinArms = arms.filter((arm) => isTwin(arm) || arm.twinAnswers);
  const figureNames = [...COLUMNS.map(({ label }) => label), ...measureNames];
  const table: Table = {
    title: "",
    header: [...labels, "cases", "scored", ...figureNames.map((name) => `${name} [95%]`)],
    rows: rows.map(({ labels, cases, scored, planned, figures, measures }) => [
      ...Object.values(labels),
      String(cases),
      `${scored}/${planned}`,
      ...COLUMNS.map(({ metric, show }) => withInterval(figures[metric], show)),
      ...Object.values(measures).map((estimate) => measureCell(estimate)),
    ]),
    notes: [
      ...shared.notes,
      ...rows.some(({ scenes }) => scenes < LEAST_SCENES)
        ? [`Where a row has under ${LEAST_SCENES} scenes, its intervals hold for those scenes only.`]
        : [],
      ...editedTasks(runs.values()).map((name) =>
        `The file of the task ${name} differs between the runs, so their scores may not compare.`
      ),
      ...inheritedTwinNotes(twinArms),
    ],
  };
  if (format === "latex") return latexTable(table, labels.length);
  return `${[markdownTable(table), ...table.notes!].join("\n\n")}\n`;
}
