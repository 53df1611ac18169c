import type { Explanation } from "../../explain/findings/mod.ts";
import { explanationViews } from "../../explain/findings/words.ts";
import { round } from "../../geometry/mod.ts";
import { type Board, type Grades, isNotRun, type Result, sum } from "../../grade/mod.ts";
import { latencyText, type Manifest } from "../../recording/mod.ts";
import { conclusions } from "../tables/conclusions.ts";
import { detailTables } from "../tables/details.ts";
import { count } from "../tables/format.ts";
import { boardNotes, caveats, kindOf, splitTitle } from "../tables/leaderboard.ts";
import { ranked } from "../tables/ranking.ts";
import type { BoardView, Breakdown, CaseRow, ReportIndex } from "../web/report_types.ts";
import { sweepsOf } from "./sweeps.ts";

const LENGTH_EDGES_M = [5, 10, 15];
const DETOUR_EDGES = [1.1, 1.3, 1.8];

function boardView(title: string, board: Board, notes: readonly string[]): BoardView {
  return {
    title: `${title}: ${count(board.cases, "case")} in ${count(board.scenes, "scene")}`,
    arms: ranked(board.arms).map((arm) => ({
      name: arm.name,
      kind: kindOf(arm),
      success: arm.success,
      cleanSuccess: arm.cleanSuccess,
      spl: arm.spl,
      counts: [arm.planned, arm.scored, arm.errored - arm.notRun],
      notRun: arm.notRun,
    })),
    notes,
  };
}

function breakdown(
  title: string,
  byArm: readonly (readonly Result[])[],
  edges: readonly number[],
  unit: string,
  measure: (result: Result) => number | null,
): Breakdown {
  const bins = [
    `under ${edges[0]}${unit}`,
    ...edges.map((edge, i) => i + 1 < edges.length ? `${edge} to ${edges[i + 1]}${unit}` : `over ${edge}${unit}`),
  ];
  const counts = byArm.map((results) => {
    const tallies = bins.map((): [number, number] => [0, 0]);
    for (const result of results) {
      const value = measure(result);
      if (value === null || result.success === null) continue;
      const tally = tallies[edges.filter((edge) => value >= edge).length];
      tally[0] += Number(result.success);
      tally[1]++;
    }
    return tallies;
  });
  return { title, bins, counts };
}

export function caseRows(arms: readonly string[], results: readonly Result[]): CaseRow[] {
  return [...Map.groupBy(results, (result) => `${result.scene}/${result.case}`).values()].map((own) => {
    const { scene, case: id, tags } = own[0];
    const shortestM = own.find((result) => result.shortestM !== null)?.shortestM ?? null;
    const byArm = Map.groupBy(own, ({ arm }) => arm);
    const marks = arms.map((arm) =>
      (byArm.get(arm) ?? []).map((result) =>
        [result.seed, isNotRun(result) ? "not_run" : result.outcome, result.cause] as const
      )
    );
    return { scene, id, tags, shortestM: shortestM && round(shortestM, 1), marks, replays: {} };
  });
}

export function reportIndex(
  manifest: Manifest,
  grades: Grades,
  cases: readonly CaseRow[],
  omissions: readonly string[],
  explanation: Explanation | undefined,
): ReportIndex {
  const { summary, results } = grades;
  const { createdAt, versions, gitRevision, options: { seeds, latency, instructions = [], shard } } = manifest;
  const grouped = Map.groupBy(results, ({ arm }) => arm);
  const byArm = summary.arms.map(({ name }) => grouped.get(name)!);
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
  const requested = summary.arms.filter(({ isRequested }) => isRequested).map(({ name }) => name);
  return {
    title: `${requested.slice(0, 3).join(", ")}, ${facts[0]}`,
    facts: facts.filter(Boolean).join(" · "),
    arms: summary.arms.map(({ name }) => name),
    boards: [
      boardView("Leaderboard", summary, boardNotes(summary)),
      ...Object.entries(summary.splits).map(([tag, board]) => boardView(splitTitle(tag), board, caveats(board))),
    ],
    conclusions: conclusions(summary),
    explanations: explanationViews(explanation),
    sweeps: sweepsOf(summary),
    breakdowns: [
      breakdown("Success by route length", byArm, LENGTH_EDGES_M, " m", ({ shortestM }) => shortestM),
      breakdown(
        "Success by detour (walk over straight line)",
        byArm,
        DETOUR_EDGES,
        "×",
        ({ detourRatio }) => detourRatio,
      ),
    ],
    causes: summary.arms.map(({ causes }) => Object.entries(causes) as [NonNullable<Result["cause"]>, number][]),
    tables: detailTables(grades),
    cases,
    omissions,
  };
}
