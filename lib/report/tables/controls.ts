import { type ArmSummary, type Board, kindKey, type Summary, taskKey } from "../../grade/mod.ts";
import { traitsOf } from "../../task/mod.ts";
import { points, signed, withInterval } from "./format.ts";
import { ranked } from "./ranking.ts";
import type { Table } from "./table.ts";
import type { Match } from "./verdicts.ts";

export const HOLM_NOTE =
  "Verdicts have Holm's correction for the number of models that meet a control. Intervals do not.";

/** An arm against its blind self and the baselines that are its controls, as far as the run has them. */
export function controlMatches({ arms, tasks }: Board, arm: ArmSummary): Match[] {
  const baselines = tasks.flatMap((task) => traitsOf(task).controlsFor?.(arm.agent) ?? []);
  const controls = [
    ...arms.filter(({ blindOf }) => blindOf === arm.name),
    ...baselines.flatMap((agent) => arms.filter((other) => other.isBaseline && other.agent === agent)),
  ];
  return controls.flatMap(({ name }) => arm.comparisons.filter(({ against }) => against === name))
    .map((comparison) => [arm, comparison]);
}

/** Each kind of request, after its task's cases as a whole if the run has several tasks. */
function boardsOf(summary: Summary): (readonly [string, Board])[] {
  const { tasks, splits } = summary;
  const keys = tasks.flatMap((
    task,
  ) => [taskKey(task), ...traitsOf(task).kinds.map((kind) => kindKey(task, kind, tasks))]);
  return keys.filter((key) => Object.hasOwn(splits, key)).map((key) => [key, splits[key]] as const);
}

/** Each requested arm against its controls, for each part of the run. The whole is in the table of baselines. */
export function controlTable(summary: Summary): Table {
  const rows = boardsOf(summary).flatMap(([cases, board]) =>
    ranked(board.arms).filter(({ isRequested, isBaseline }) => isRequested && !isBaseline)
      .flatMap((arm) => controlMatches(board, arm))
      .map(([{ name }, { against, spl, success }]) => [
        cases,
        name,
        against,
        `${withInterval(spl, signed)}, ${spl.verdict}`,
        `${withInterval(success, points)}, ${success.verdict}`,
      ])
  );
  return {
    title: "Against the controls, by kind of request",
    header: ["cases", "arm", "against", "SPL [95%]", "success, points [95%]"],
    rows,
    notes: [HOLM_NOTE],
  };
}
