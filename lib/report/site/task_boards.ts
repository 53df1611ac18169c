import { caseKey, type GradedEpisode, gradesOf, type Result, type Summary } from "../../grade/mod.ts";
import { usesServer } from "../../model/mod.ts";
import type { Arm } from "../../recording/mod.ts";
import { type Labels, printedNames } from "../tables/names.ts";
import { checkComparable, type SiteRun } from "./comparable.ts";

/** An arm as one run has it, with its episodes of one task. */
export interface Entry {
  readonly run: SiteRun;
  readonly arm: Arm;
  readonly episodes: readonly GradedEpisode[];
}

/** One task's arms from several runs, graded as if one run had them all. */
export interface TaskBoard {
  readonly task: string;
  readonly summary: Summary;
  readonly results: readonly Result[];
  /** Where each arm of the summary is from, by its name there. */
  readonly entries: ReadonlyMap<string, Entry>;
}

function entriesOf(run: SiteRun): Entry[] {
  const byArm = Map.groupBy(run.episodes, ({ result }) => result.arm);
  return run.manifest.arms.filter(({ name }) => byArm.has(name))
    .map((arm) => ({ run, arm, episodes: byArm.get(arm.name)! }));
}

function scoresOf({ episodes }: Entry): Set<string> {
  const scored = episodes.map(({ result }) => result).filter(({ success }) => success !== null);
  return new Set(scored.map((result) => JSON.stringify([caseKey(result), result.seed, result.success, result.spl])));
}

/**
 * Gives each entry the one that stands for it: the fullest of its name that has all its scores. A model stands for
 * itself alone, since each of its runs has answers and a cost of its own.
 */
function standInsOf(entries: readonly Entry[]): Map<Entry, Entry> {
  const scores = new Map(entries.map((entry) => [entry, scoresOf(entry)]));
  const fullestFirst = entries.toSorted((a, b) => scores.get(b)!.size - scores.get(a)!.size);
  return new Map(entries.map((entry) => {
    const covers = (other: Entry): boolean =>
      other.arm.name === entry.arm.name && scores.get(entry)!.isSubsetOf(scores.get(other)!);
    return [entry, usesServer(entry.arm) ? entry : fullestFirst.find(covers)!];
  }));
}

/** Names each row as its arm is printed, and by its run too where that would not tell it from another. */
function rowNamesOf(entries: readonly Entry[], labels: Labels): Map<Entry, string> {
  const printed = printedNames(entries.map(({ arm }) => arm), labels);
  const names = new Map<Entry, string>();
  for (const [name, namesakes] of Map.groupBy(entries, ({ arm }) => printed.get(arm.name)!)) {
    const sharesLabel = namesakes.some(({ arm }) => arm.name !== namesakes[0].arm.name);
    for (const entry of namesakes) {
      const origin = sharesLabel ? `${entry.arm.name} in ${entry.run.name}` : entry.run.name;
      names.set(entry, namesakes.length > 1 ? `${name} (${origin})` : name);
    }
  }
  return names;
}

function taskBoard(task: string, runs: readonly SiteRun[], labels: Labels): TaskBoard {
  checkComparable(runs, task);
  const all = runs.flatMap(entriesOf);
  const standIns = standInsOf(all);
  const kept = all.filter((entry) => standIns.get(entry) === entry);
  const names = rowNamesOf(kept, labels);
  const rowName = (run: SiteRun, armName: string | undefined): string | undefined => {
    const entry = all.find((one) => one.run === run && one.arm.name === armName);
    return entry && names.get(standIns.get(entry)!);
  };
  const arms = kept.map((entry): Arm => ({
    ...entry.arm,
    name: names.get(entry)!,
    twin: rowName(entry.run, entry.arm.twin),
    blindOf: rowName(entry.run, entry.arm.blindOf),
    // A baseline is a control here, even if its own run asked for it.
    isRequested: !entry.arm.isBaseline && all.some((one) => standIns.get(one) === entry && one.arm.isRequested),
    tasks: undefined,
  }));
  const episodes = kept.flatMap((entry) =>
    entry.episodes.map((episode) => ({ ...episode, result: { ...episode.result, arm: names.get(entry)! } }))
  );
  const { summary, results } = gradesOf({ ...runs[0].manifest, arms }, episodes);
  return { task, summary, results, entries: new Map(kept.map((entry) => [names.get(entry)!, entry])) };
}

/** A board for each task of some runs. It refuses runs that share a task, and differ in its cases or conditions. */
export function taskBoards(runs: readonly SiteRun[], labels: Labels): TaskBoard[] {
  const parts = runs.flatMap((run) =>
    [...Map.groupBy(run.episodes, ({ result }) => result.task)].map(([task, episodes]) => ({ ...run, task, episodes }))
  );
  return [...Map.groupBy(parts, ({ task }) => task)].map(([task, own]) => taskBoard(task, own, labels));
}
