import { type Board, type Cause, type Grades, LEAST_SCENES } from "../../grade/mod.ts";
import { isTwin } from "../../model/mod.ts";
import { type Arm, hasAgent, isBundled } from "../../recording/mod.ts";
import { detailTables, faultTable } from "./details.ts";
import { causeText, count, decimal, percent, withInterval } from "./format.ts";
import { ranked } from "./ranking.ts";
import type { Table } from "./table.ts";

const MAX_CAUSES = 3;
const MAX_INSTRUCTIONS = 3;
const WORLD_WORDS = {
  ros: "over ROS",
  lcm: "over LCM",
  dimsim: "in DimSim",
  recorded: "recorded",
  simulator: "simulated",
};

type AnsweredArm = Arm & { readonly answeredBy?: readonly string[] };

function driverKind(arm: AnsweredArm): string {
  const { model, readout, answeredBy = [] } = arm;
  if (isTwin(arm)) return arm.errorRate ? "fallible scripted twin" : "scripted twin";
  if (readout) return `chat model (${readout})`;
  if (model !== null || answeredBy.length > 0) return "model";
  if (arm.isBaseline || isBundled(arm)) return "baseline";
  return hasAgent(arm) ? "agent" : "drive";
}

/** What a reader must know about a row before trusting its score. */
export function kindOf(arm: AnsweredArm): string {
  const kind = driverKind(arm);
  const parts = [
    arm.twinAnswers ? `mix of ${kind} and twin` : kind,
    arm.isPrivileged && "privileged",
    arm.world && WORLD_WORDS[arm.world],
  ];
  return parts.filter(Boolean).join(", ");
}

function errorNote({ name, errored, notRun, successWithErrors: [low, high] }: Board["arms"][number]): string {
  let unscored = "errors and unrun episodes";
  if (notRun === 0) unscored = "errors";
  else if (notRun === errored) unscored = "unrun episodes";
  return `${name}: ${percent(low)} with ${unscored} counted as failures, ${percent(high)} as successes.`;
}

function scoreTable(title: string, board: Board): Table {
  const { scenes, cases, arms } = board;
  const isBarn = arms.some(({ barnScore }) => barnScore);
  const errors = arms.filter(({ errored, notRun, planned }) => errored > 0 && notRun < planned).map(errorNote);
  const unstarted = arms.filter(({ notRun, planned }) => notRun === planned).map(({ name }) => name);
  if (unstarted.length > 0) errors.push(`Not started: ${unstarted.join(", ")}.`);
  return {
    title: `${title}: ${count(cases, "case")} in ${count(scenes, "scene")}`,
    header: ["arm", "kind", "success [95%]", "clean success", "SPL [95%]", ...isBarn ? ["BARN score"] : [], "scored"],
    rows: ranked(arms).map((arm) => [
      arm.name,
      kindOf(arm),
      withInterval(arm.success, percent),
      percent(arm.cleanSuccess?.mean),
      withInterval(arm.spl, decimal),
      ...isBarn ? [decimal(arm.barnScore?.mean, 3)] : [],
      `${arm.scored}/${arm.planned}`,
    ]),
    notes: [...errors, ...cautions(board).map((caution) => `Warning: ${caution}`)],
  };
}

function intervalNote({ scenes, cases }: Board): string {
  if (cases === 1) return "One case gives no interval.";
  if (scenes < LEAST_SCENES) return `With under ${LEAST_SCENES} scenes, the 95% intervals hold for these scenes only.`;
  return "Brackets hold 95% intervals.";
}

function legend(board: Board): string[] {
  const { arms } = board;
  return [
    `A clean success touched nothing. ${intervalNote(board)}`,
    ...(arms.some(({ world }) => world === "simulator")
      ? ["A simulated arm ran in our simulator, from where the external robot started."]
      : []),
    ...(arms.some(({ isPrivileged }) => isPrivileged) ? ["A privileged arm is given the full map."] : []),
    ...new Set(
      arms.flatMap(({ twinAnswers }) =>
        twinAnswers ? [`In a mix, the twin answers ${twinAnswers.join(" and ")}, so its score is not the model's.`] : []
      ),
    ),
    ...(arms.some(isTwin) ? ["A scripted twin follows the questions' rules; its score is not a model's."] : []),
  ];
}

function causeTable({ arms }: Board): Table {
  return {
    title: "Main causes of failure",
    header: ["arm", "failed", "main causes"],
    rows: ranked(arms).flatMap(({ name, causes }) => {
      const counts = Object.entries(causes) as [Cause, number][];
      const failed = (from: number): number => counts.slice(from).reduce((all, [, times]) => all + times, 0);
      const main = counts.slice(0, MAX_CAUSES).map(([cause, times]) => `${times} ${causeText(cause)}`);
      if (counts.length > MAX_CAUSES) main.push(count(failed(MAX_CAUSES), "other"));
      return counts.length > 0 ? [[name, String(failed(0)), main.join(", ")]] : [];
    }),
  };
}

function quotedInstructions(instructions: readonly string[]): string {
  const shown = instructions.slice(0, MAX_INSTRUCTIONS).map((text) => `“${text}”`).join(", ");
  return instructions.length > MAX_INSTRUCTIONS ? `${shown} and more` : shown;
}

/** What could make a reader misjudge an arm's score. */
function cautions({ arms }: Board): string[] {
  return arms.flatMap((
    {
      name,
      ignoresState,
      truncatedRequests,
      favoursFirstOption,
      firstOptionRate,
      firstOptionChance,
      ignoredInstructions,
      unconfirmedImages,
      liveInstructions,
    },
  ) => [
    liveInstructions.length > 0 &&
    `${name} was steered from the live page, and its twin and the baselines were not. ` +
      `Its instructions were: ${quotedInstructions(liveInstructions)}.`,
    ignoresState &&
    `${name} seems to ignore the state: its answers hardly change, while its twin's answers to the same requests do.`,
    truncatedRequests > 0 &&
    `${name} seems to have had its request cut short at ${count(truncatedRequests, "decision")}: ` +
      `the server counted too few tokens to have read it all. Give the server a larger context.`,
    favoursFirstOption &&
    `${name} has a first-option bias: it picks the first option ${percent(firstOptionRate)} of the time, ` +
      `against ${percent(firstOptionChance)} expected.`,
    ignoredInstructions > 0 &&
    `${name} cannot follow the instruction, and ignored it at ${count(ignoredInstructions, "decision")}.`,
    unconfirmedImages > 0 &&
    `${name} may not have been shown its image at ${count(unconfirmedImages, "decision")}: ` +
      `the server billed too few tokens for it, or gave no count. Check --image-form.`,
  ]).filter((caution) => caution !== false);
}

/** The errors and warnings that go under every leaderboard. */
export function caveats(board: Board): readonly string[] {
  return scoreTable("", board).notes!;
}

/** What goes under the main leaderboard. */
export function boardNotes(board: Board): string[] {
  return [
    ...caveats(board),
    ...legend(board),
  ];
}

/** Every table, as `summary.md` and `--verbose` show them. */
export function summaryTables(grades: Grades): Table[] {
  const { summary } = grades;
  return [
    { ...scoreTable("Leaderboard", summary), notes: boardNotes(summary) },
    ...Object.entries(summary.splits).map(([tag, board]) => scoreTable(`Tagged ${tag}`, board)),
    causeTable(summary),
    ...detailTables(grades),
  ].filter(({ rows }) => rows.length > 0);
}

/** What the terminal shows: one leaderboard, with a column for each split, and why episodes failed. */
export function briefTables({ summary, results }: Grades): Table[] {
  const { title, header, rows } = scoreTable("Leaderboard", summary);
  const splits = Object.entries(summary.splits);
  const arms = ranked(summary.arms);
  const successIn = ({ arms }: Board, name: string): string =>
    percent(arms.find((arm) => arm.name === name)?.success?.mean);
  const leaderboard = {
    title,
    header: [...header, ...splits.map(([tag]) => `success, ${tag}`)],
    rows: rows.map((row, i) => [...row, ...splits.map(([, board]) => successIn(board, arms[i].name))]),
    notes: boardNotes(summary),
  };
  return [leaderboard, causeTable(summary), faultTable(results)].filter(({ rows }) => rows.length > 0);
}
