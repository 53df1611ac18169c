import type { Explanation } from "../../explain/findings/mod.ts";
import { round } from "../../geometry/mod.ts";
import { caseKey, type Grades, isNotRun, leadMetricOf, type Result, sum } from "../../grade/mod.ts";
import { latencyText, type Manifest, type RunFolder } from "../../recording/mod.ts";
import { breakdownTables } from "../tables/breakdowns.ts";
import { conclusions } from "../tables/conclusions.ts";
import { detailTables, matchTables } from "../tables/details.ts";
import { count } from "../tables/format.ts";
import { importNotes } from "../tables/import_warnings.ts";
import { mainTable, splitTables } from "../tables/leaderboard.ts";
import { allMeasureTables } from "../tables/measures.ts";
import { type Labels, nameTable, withPrintedNames } from "../tables/names.ts";
import { inRowOrder, isSearch } from "../tables/ranking.ts";
import type { CaseRow, Mark, ReportIndex } from "../web/report_types.ts";
import { looksOf } from "./looks.ts";
import { explanationsOf, sweepsOf } from "./sweeps.ts";

function markOf(result: Result): Mark {
  const { seed, cause, spl } = result;
  const outcome = isNotRun(result) ? "not_run" : result.outcome;
  return leadMetricOf([result]) === "spl" && spl !== null
    ? [seed, outcome, cause, round(spl, 3)]
    : [seed, outcome, cause];
}

export function caseRows(run: RunFolder, arms: readonly string[], results: readonly Result[]): CaseRow[] {
  const listedTasks = new Map(run.manifest.scenes.map(({ id, tasks }) => [id, tasks]));
  return [...Map.groupBy(results, caseKey).values()].map((own) => {
    const { scene, case: id, tags } = own[0];
    // Opening every scene of a large run is slow, so it is done only for cases that the run lists with a task.
    const request = listedTasks.get(scene)?.[id] ? run.taskOf(own[0]).request : undefined;
    const shortestM = own.find((result) => result.shortestM !== null)?.shortestM ?? null;
    const byArm = Map.groupBy(own, ({ arm }) => arm);
    const marks = arms.map((arm) => (byArm.get(arm) ?? []).map(markOf));
    return { scene, id, tags, request, shortestM: shortestM && round(shortestM, 1), marks, replays: {} };
  });
}

export function reportIndex(
  manifest: Manifest,
  grades: Grades,
  cases: readonly CaseRow[],
  omissions: readonly string[],
  explanation: Explanation | undefined,
  labels: Labels,
): ReportIndex {
  const { summary, results } = grades;
  const { createdAt, versions, gitRevision, options: { seeds, latency, instructions = [], shard } } = manifest;
  const printed = withPrintedNames(grades, labels);
  const lead = isSearch(summary.arms) ? "spl" : "success";
  const overruling = instructions.length > 0 ? ", overruling that" : "";
  const facts = [
    `${createdAt.slice(0, 16).replace("T", " ")} UTC`,
    count(results.length, "episode"),
    count(seeds.length, "seed"),
    shard && `shard ${shard.index} of ${shard.count}`,
    latency && `latency ${[latency].flat().map(latencyText).join(", ")}`,
    ...Object.keys(manifest.options.robots ?? {}).map((name) => {
      const leftOut = sum(manifest.scenes.map((scene) => scene.leftOut?.[name]?.length ?? 0));
      return `robot ${name}${leftOut ? `, with ${count(leftOut, "case")} left out` : ""}`;
    }),
    ...instructions.map(({ atS, text }) => `instruction${atS ? ` at ${atS} s` : ""}: “${text}”`),
    manifest.liveInstructions &&
    `${count(manifest.liveInstructions.length, "instruction")} from the live page${overruling}`,
    `naveval ${versions.naveval}${gitRevision ? ` (${gitRevision.slice(0, 8)})` : ""}`,
  ];
  const requested = printed.summary.arms.filter(({ isRequested }) => isRequested).map(({ name }) => name);
  const looks = looksOf(summary.arms, labels);
  return {
    title: `${requested.slice(0, 3).join(", ")}, ${facts[0]}`,
    facts: facts.filter(Boolean).join(" · "),
    arms: summary.arms.map(({ name }) => name),
    looks: summary.arms.map(({ name }) => looks.get(name)!),
    isSearch: isSearch(summary.arms),
    leaderboard: mainTable(printed.summary, importNotes(manifest)),
    ranking: inRowOrder(summary.arms).map((arm) => ({ name: arm.name, lead: arm[lead] })),
    conclusions: conclusions(printed.summary, printed.results),
    explanations: explanationsOf(explanation, summary, labels),
    sweeps: sweepsOf(summary, labels),
    causes: summary.arms.map(({ causes }) => Object.entries(causes) as [NonNullable<Result["cause"]>, number][]),
    driftsM: summary.arms.map(({ driftM }) => driftM),
    tables: {
      tags: [...breakdownTables(printed), ...splitTables(printed.summary)],
      comparisons: matchTables(printed.summary),
      measures: allMeasureTables(printed.summary),
      details: [...detailTables(printed), nameTable(summary.arms, labels)].filter(({ rows }) => rows.length > 0),
    },
    cases,
    omissions,
  };
}
