import { Option } from "@commander-js/extra-typings";
import { join } from "node:path";
import { collectList, type Evaluation } from "../evaluate/mod.ts";
import { quote } from "../input/mod.ts";
import { isTwin, usesServer } from "../model/mod.ts";
import {
  briefTables,
  capNote,
  count,
  oneLine,
  parseLabels,
  programName,
  refusedNote,
  resumeCommand,
  shellWord,
  shortPath,
  summaryTables,
  terminalText,
} from "../report/mod.ts";
import { EXIT } from "./exit.ts";

/** Taken before logs can be diverted. */
export const print = console.log;

export function verboseOption(): Option<"--verbose"> {
  return new Option("--verbose", "print every table of summary.md, not only the leaderboard and the main causes");
}

export function jsonOption(): Option<"--json"> {
  return new Option("--json", "print summary.json in place of the tables. It has the run's folder as `dir`");
}

export function labelOption(): Option<"--label <arm=text>", undefined, undefined, string[]> {
  return new Option("--label <arm=text>", "an arm's printed name in charts and tables; can be repeated")
    .argParser(collectList);
}

/** The command that a reader of this summary is likeliest to want, as it is typed where naveval was started. */
function nextCommand({ summary: { arms }, dir }: Evaluation): string {
  const naveval = programName();
  const requested = arms.filter(({ isRequested }) => isRequested);
  if (requested.some(({ questions }) => questions.some(({ agreement }) => agreement < 1))) {
    return `Next, to see which mistakes matter: ${naveval} explain ${shellWord(shortPath(dir))}`;
  }
  if (requested.some((arm) => usesServer(arm)) || !requested.some((arm) => isTwin(arm))) {
    return `Next, for every table: ${naveval} grade ${shellWord(shortPath(dir))} --verbose`;
  }
  const twins = requested.filter((arm) => isTwin(arm));
  const agent = twins.length === 1 ? shellWord(twins[0].projectFile ?? twins[0].agent) : "typesafe_drive";
  return `Next, with a model's key or --base-url: ${naveval} doctor --agent ${agent}`;
}

function summaryText(evaluation: Evaluation, isVerbose: boolean, typedLabels: readonly string[]): string {
  const labels = parseLabels(typedLabels, evaluation.summary.arms);
  return [
    terminalText(isVerbose ? summaryTables(evaluation, [], labels) : briefTables(evaluation, labels)),
    "",
    `Report: ${shortPath(join(evaluation.dir, "report.html"))}`,
    ...isVerbose ? [] : [nextCommand(evaluation)],
  ].join("\n");
}

/** Prints a graded run, and sets the exit code if it has episodes with no score or an agent that never started. */
export function show(
  evaluation: Evaluation,
  { json = false, verbose = false, label = [] }: { json?: boolean; verbose?: boolean; label?: readonly string[] },
): void {
  const { dir, summary, results, stopped, failedToStart = [] } = evaluation;
  const errored = results.filter(({ success }) => success === null).length;
  print(json ? JSON.stringify({ dir, ...summary }) : summaryText(evaluation, verbose, label));
  for (const name of failedToStart) {
    const [cause] = results.find(({ arm }) => arm === name)!.message!.split("\n");
    console.error(oneLine(`Cannot run ${quote(name)} as its "start" failed in every episode: ${cause}`));
    Deno.exitCode = EXIT.badInput;
  }
  if (errored === 0 && stopped === undefined) return;
  if (stopped !== undefined) console.error(oneLine(`Stopped: ${stopped}`));
  const unscored = `${errored} of ${count(results.length, "episode")} have no score.`;
  const advice = refusedNote(results, stopped) ?? `To continue, run: ${resumeCommand(shortPath(dir))}`;
  console.error(["Incomplete:", unscored, capNote(stopped), advice].filter(Boolean).join(" "));
  Deno.exitCode = EXIT.incomplete;
}
