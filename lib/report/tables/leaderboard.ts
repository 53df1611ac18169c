import {
  type ArmSummary,
  type Board,
  type Cause,
  LEAST_SCENES,
  LEAST_UNITS,
  splitTitle,
  type Summary,
} from "../../grade/mod.ts";
import { isTwin } from "../../model/mod.ts";
import { type Arm, hasAgent, isBundled, isChatting } from "../../recording/mod.ts";
import { traitsOf } from "../../task/mod.ts";
import { causeText, count, decimal, percent, withInterval } from "./format.ts";
import { inheritedTwinNotes } from "./inherited_twin.ts";
import { inRowOrder, isExploration, isSearch, ranked } from "./ranking.ts";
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

const BLIND_NOTES = {
  pictures: "A blind control is sent a grey picture in the place of each one.",
  request: "In a search, a blind control is not told what to find.",
};

interface Column {
  readonly heading: string;
  readonly cell: (arm: ArmSummary) => string;
}

const SUCCESS: Column = { heading: "success [95%]", cell: ({ success }) => withInterval(success, percent) };
const CLEAN: Column = { heading: "clean success", cell: ({ cleanSuccess }) => percent(cleanSuccess?.mean) };
const SPL: Column = { heading: "SPL [95%]", cell: ({ spl }) => withInterval(spl, decimal) };
const BARN_COLUMN: Column = { heading: "BARN score", cell: ({ barnScore }) => decimal(barnScore?.mean, 3) };
const CONTACTS: Column = { heading: "contacts", cell: ({ collisions }) => decimal(collisions, 1) };
const REACH_COLUMNS = [SUCCESS, CLEAN, SPL];
const SEARCH_COLUMNS = [SPL, SUCCESS, CLEAN];

type AnsweredArm = Arm & { readonly answeredBy?: readonly string[] };

function driverKind(arm: AnsweredArm): string {
  const { model, readout, answeredBy = [] } = arm;
  if (isTwin(arm)) return arm.errorRate ? "fallible scripted twin" : "scripted twin";
  if (arm.isMcpClient) return "MCP client";
  if (isChatting(arm)) return "chat model (conversation)";
  if (readout) return `chat model (${readout})`;
  if (model !== null || answeredBy.length > 0) return "model";
  if (arm.isBaseline || isBundled(arm)) return "baseline";
  return hasAgent(arm) ? "agent" : "drive";
}

const SEARCH_CEILING = "search_ceiling";

/** Whether an arm is a baseline that shows how high a score can go, by knowing what a model has to work out. */
export function isCeiling({ agent, isBaseline }: Arm): boolean {
  return isBaseline && ["planner", "frontier_labels", SEARCH_CEILING].includes(agent);
}

/** What a reader must know about a row before trusting its score. */
export function kindOf(arm: AnsweredArm): string {
  const kind = driverKind(arm);
  const parts = [
    arm.twinAnswers ? `mix of ${kind} and twin` : kind,
    arm.inheritsTwin && (isTwin(arm) || arm.twinAnswers) && "inherited twin",
    arm.blindOf && "blind control",
    arm.agent === SEARCH_CEILING && "ceiling",
    arm.isPrivileged && "privileged",
    arm.isToldAnswer && "told the answer",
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
  const columns = isSearch(arms)
    ? [...SEARCH_COLUMNS, ...isExploration(arms) ? [CONTACTS] : []]
    : [...REACH_COLUMNS, ...isBarn ? [BARN_COLUMN] : []];
  return {
    title: `${title}: ${count(cases, "case")} in ${count(scenes, "scene")}`,
    header: ["arm", "kind", ...columns.map(({ heading }) => heading), "scored"],
    rows: inRowOrder(arms).map((arm) => [
      arm.name,
      kindOf(arm),
      ...columns.map(({ cell }) => cell(arm)),
      `${arm.scored}/${arm.planned}`,
    ]),
    notes: [...errors, ...cautions(board).map((caution) => `Warning: ${caution}`), ...inheritedTwinNotes(arms)],
  };
}

function intervalNote({ scenes, cases, arms, tasks }: Board): string {
  if (cases === 1) return "One case gives no interval.";
  if (arms.some(({ spl }) => spl) && arms.every(({ spl }) => !spl || spl.low === null)) {
    const shared = tasks.some((task) => traitsOf(task).sharesStarts) ? ": those that share a start are one" : "";
    return `SPL has no interval from under ${LEAST_UNITS} independent cases${shared}.`;
  }
  if (scenes < LEAST_SCENES) return `With under ${LEAST_SCENES} scenes, the 95% intervals hold for these scenes only.`;
  return "Brackets hold 95% intervals.";
}

function privilegeNotes({ arms }: Board): string[] {
  const channels = [...new Set(arms.flatMap(({ privileges = [] }) => privileges))].sort();
  const given = channels.length > 0 ? `a channel that its task hides: ${channels.join(" or ")}` : "the full map";
  const isPrivileged = arms.some((arm) => arm.isPrivileged && !arm.isToldAnswer);
  const isTold = arms.some(({ isToldAnswer }) => isToldAnswer);
  const sought = channels.length > 0 || isExploration(arms) ? "goal" : "item";
  return [
    ...isPrivileged ? [`A privileged arm is given ${given}.`] : [],
    ...isTold ? [`An arm that is told the answer knows where the ${sought} is.`] : [],
    ...arms.some(({ agent }) => agent === SEARCH_CEILING)
      ? [
        "The ceiling knows the odds by which items are placed and what each bundled request means, but not the answer.",
      ]
      : [],
  ];
}

function legend(board: Board): string[] {
  const { arms } = board;
  const rules = arms.some(({ inheritsTwin }) => inheritsTwin) ? "rules that it was written for" : "questions' rules";
  return [
    `A clean success touched nothing. ${intervalNote(board)}`,
    ...isExploration(arms)
      ? ["Contacts are the mean number of times that the robot ran into something in an episode."]
      : [],
    ...(arms.some(({ world }) => world === "simulator")
      ? ["A simulated arm ran in our simulator, from where the external robot started."]
      : []),
    ...privilegeNotes(board),
    ...(arms.some(({ tasks }) => tasks) ? ["Some arms drove only one task's cases: compare arms within a task."] : []),
    ...new Set(
      arms.flatMap(({ twinAnswers }) =>
        twinAnswers ? [`In a mix, the twin answers ${twinAnswers.join(" and ")}, so its score is not the model's.`] : []
      ),
    ),
    ...new Set(
      arms.filter(({ blindOf }) => blindOf).flatMap(({ tasks = board.tasks }) => tasks)
        .map((task) => BLIND_NOTES[traitsOf(task).evidence]),
    ),
    ...(arms.some(isTwin) ? [`A scripted twin follows the ${rules}; its score is not a model's.`] : []),
  ];
}

export function causeTable({ arms }: Board): Table {
  return {
    title: "Main causes of failure",
    header: ["arm", "failed", "main causes"],
    rows: ranked(arms).flatMap(({ name, causes, driftM }) => {
      const counts = Object.entries(causes) as [Cause, number][];
      const failed = (from: number): number => counts.slice(from).reduce((all, [, times]) => all + times, 0);
      const main = counts.slice(0, MAX_CAUSES).map(([cause, times]) => `${times} ${causeText(cause, driftM)}`);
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
      trimmedHistories,
      favoursFirstOption,
      firstOptionRate,
      firstOptionChance,
      ignoredInstructions,
      unconfirmedImages,
      liveInstructions,
      world,
    },
  ) => [
    world === "dimsim" &&
    `${name} was graded against the scene file, and nothing checked that DimSim's obstacles are the same.`,
    liveInstructions.length > 0 &&
    `${name} was steered from the live page, and its twin and the baselines were not. ` +
      `Its instructions were: ${quotedInstructions(liveInstructions)}.`,
    ignoresState &&
    `${name} seems to ignore the state: its answers hardly change, while its twin's answers to the same requests do.`,
    truncatedRequests > 0 &&
    `${name} seems to have had its request cut short at ${count(truncatedRequests, "decision")}: ` +
      `the server counted too few tokens to have read it all. Give the server a larger context.`,
    trimmedHistories > 0 &&
    `${name} outgrew its server's context, so it was sent a shorter history at ${count(trimmedHistories, "turn")}.`,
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

/** What goes under the main leaderboard. */
export function boardNotes(board: Board): string[] {
  return [...scoreTable("", board).notes!, ...legend(board)];
}

/** The leaderboard of all the cases. `importNotes` go first under it. */
export function mainTable(board: Board, importNotes: readonly string[] = []): Table {
  return { ...scoreTable("Leaderboard", board), notes: [...importNotes, ...boardNotes(board)] };
}

/** A leaderboard for each part of the run. */
export function splitTables({ splits }: Summary): Table[] {
  return Object.entries(splits).map(([tag, board]) => scoreTable(splitTitle(tag), board));
}
