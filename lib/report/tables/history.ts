import type { HistoryEntry } from "../../grade/mod.ts";
import { decimal, dollars, NO_VALUE, percent, withInterval } from "./format.ts";
import type { Table } from "./table.ts";

const RUNS_SHOWN = 7;

/** The latest runs of each arm and model version, newest first. */
export function historyTable(history: readonly HistoryEntry[]): Table {
  const newestFirst = history.toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  const versions = [...Map.groupBy(newestFirst, ({ arm }) => arm).values()]
    .flatMap((entries) => [...Map.groupBy(entries, ({ model }) => model).values()]);
  return {
    title: "By arm and model version",
    header: ["arm", "model version", "run, UTC", "cases hash", "success [95%]", "SPL [95%]", "cost", "scored"],
    rows: versions.flatMap((entries) => entries.slice(0, RUNS_SHOWN)).map((entry) => [
      entry.arm,
      entry.model ?? NO_VALUE,
      entry.createdAt.slice(0, 16).replace("T", " "),
      entry.casesHash,
      withInterval(entry.success, percent),
      withInterval(entry.spl, decimal),
      dollars(entry.costUsd),
      `${entry.scored}/${entry.planned}`,
    ]),
    notes: versions.some(({ length }) => length > RUNS_SHOWN)
      ? [`The latest ${RUNS_SHOWN} runs of each are shown; the history file has them all.`]
      : [],
  };
}
