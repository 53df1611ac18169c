import type { Result } from "./metrics/episode_metrics.ts";
import { caseKey } from "./statistics/cases.ts";

/** Rows of a table, cut down to the cases on which they can be compared. */
export interface SharedCases<Row> {
  /** Each row's episodes of those cases, in the order given. */
  readonly rows: Row[][];
  /** What a table must say of it; none if the rows had the same cases. */
  readonly notes: string[];
}

/**
 * Keeps, of each task, the cases that all the rows with that task have planned. A row is an arm's episodes, from any
 * number of runs. An episode with no score stays, so that it is counted as missing. Rows that share no case of a
 * task keep their own.
 */
export function onSharedCases<Episode extends Pick<Result, "scene" | "case" | "task">>(
  rows: readonly (readonly Episode[])[],
): SharedCases<Episode> {
  const sharedByTask = new Map<string, Set<string>>();
  for (const [task, own] of rows.flatMap((row) => [...Map.groupBy(row, ({ task }) => task)])) {
    const cases = new Set(own.map(caseKey));
    sharedByTask.set(task, sharedByTask.get(task)?.intersection(cases) ?? cases);
  }
  const apart = [...sharedByTask].filter(([, { size }]) => size === 0).map(([task]) => task);
  const isKept = (episode: Episode): boolean =>
    apart.includes(episode.task) || sharedByTask.get(episode.task)!.has(caseKey(episode));
  const kept = rows.map((row) => row.filter(isKept));
  const [shared, all] = [kept, rows].map((some) => new Set(some.flat().map(caseKey)).size);
  const notes = [
    ...shared < all ? [`The rows are compared on the cases that they share: ${shared} of ${all}.`] : [],
    ...apart.map((task) => `No case of ${task} is in all its rows, so each has its own, and they do not compare.`),
  ];
  return { rows: kept, notes };
}
