import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { askAgain, type AskedAgain, collectList, replay, type Replayed } from "../evaluate/mod.ts";
import { usesServer } from "../model/mod.ts";
import { RunFolder } from "../recording/mod.ts";
import { count, labelled, oneLine, percent, printedNames, shortPath, terminalText } from "../report/mod.ts";
import { EXIT } from "./exit.ts";
import { keepInShortHelp } from "./help.ts";
import { addOptionFlags } from "./option_flags.ts";
import { withProgress } from "./progress.ts";
import { taskFileOption } from "./run_files.ts";

const MAX_DIFFERENCES_SHOWN = 20;
const MAX_SHOWN_FOR_A_FILE = 5;

const LIMITS_OF_PROOF =
  "A replay checks that scores follow from the recordings, and recordings from the saved replies. " +
  "It cannot show that the named model gave those replies, or that no other runs were tried. " +
  "report.html and explain.json are not checked: grade and explain write them afresh.";

function storedLines({ storedDifferences = [] }: Replayed): string[] {
  if (storedDifferences.length === 0) return ["No episode's stored score differs from what the recordings grade to"];
  const byFile = [...Map.groupBy(storedDifferences, ({ file }) => file).values()];
  return [
    ...byFile.flatMap((own) => own.slice(0, MAX_SHOWN_FOR_A_FILE)).map(({ file, difference }) =>
      oneLine(`${file}: ${difference}`)
    ),
    `The stored results differ from what the recordings grade to, in ${count(storedDifferences.length, "place")}. ` +
    "They have been edited or are out of date: grade writes them afresh",
  ];
}

function replayedText(replayed: Replayed): string {
  const { episodes, unscored, differences } = replayed;
  const lines = differences.slice(0, MAX_DIFFERENCES_SHOWN).map(({ episode, difference }) =>
    oneLine(`${episode}: ${difference}`)
  );
  const verdict = differences.length > 0
    ? `${differences.length} differ from the recording`
    : "all are identical to the recording";
  return [
    ...lines,
    `Replayed ${count(episodes, "episode")}: ${verdict}${unscored ? `. Left out ${unscored} with no score` : ""}`,
    ...storedLines(replayed),
    LIMITS_OF_PROOF,
  ].join("\n");
}

function askedAgainText(run: string, model: string, { dir, tallies, unanswered, stopped }: AskedAgain): string {
  const [asked, agreed] = (["asked", "agreed"] as const).map((field) =>
    tallies.reduce((sum, tally) => sum + tally[field], 0)
  );
  const reason = stopped ? `: ${stopped}` : "";
  const advice = `${count(unanswered, "request")} got no answer${reason}. Run it again with this --out to continue.`;
  const table = {
    title: `${model} agrees with ${percent(asked ? agreed / asked : null)} of ${count(asked, "recorded answer")}`,
    header: ["arm", "question", "asked", "agreed"],
    rows: tallies.map(({ arm, question, asked, agreed }) => [arm, question, String(asked), percent(agreed / asked)]),
    notes: [
      ...(unanswered ? [advice] : []),
      ...(dir ? [`Requests and replies: ${shortPath(dir)}`] : []),
    ],
  };
  return terminalText([labelled(table, printedNames(RunFolder.open(run).manifest.arms))]);
}

export function replayCommand(): CommandUnknownOpts {
  const command = new Command("replay")
    .description("Drive a run again from its recorded replies, offline, and check its recordings and stored results")
    .argument("<run>", "a run folder")
    .option(
      "--model <name>",
      "in place of a replay, ask this model the recorded questions and report how often it agrees",
    )
    .option("--out <dir>", "with --model, where its requests and replies go (default: runs/replay-<time>)")
    .option(
      "--agent <file|exec:command>",
      "where an agent's file is now, or the command of an exec: agent",
      collectList,
    )
    .addOption(taskFileOption())
    .option("--python <path>", "the interpreter for .py agents and hf: models")
    .option("--json", "print the report as JSON");

  const readOptions = addOptionFlags(command, ["server"]);
  keepInShortHelp(command, ["--model", "--out", "--agent", "--task", "--json", "--base-url", "--max-cost"]);

  return command.action(async (run, flags) => {
    const { model, out, json, agent: agents, task: tasks, python } = flags;
    if (model === undefined) {
      const replayed = await withProgress((hooks) => replay(run, { agents, tasks, python, ...hooks }), {
        stopsCleanly: false,
      });
      console.log(json ? JSON.stringify(replayed) : replayedText(replayed));
      if (replayed.differences.length > 0 || replayed.storedDifferences) Deno.exitCode = EXIT.notMet;
      else if (replayed.unscored > 0) Deno.exitCode = EXIT.incomplete;
      return;
    }
    // A twin has no calls in flight and writes nothing, so Ctrl-C may end it as usual.
    const askedAgain = await withProgress(
      (hooks) => askAgain(run, model, { ...readOptions(), agents, tasks, out, python, ...hooks }),
      { stopsCleanly: usesServer({ model }) },
    );
    console.log(json ? JSON.stringify(askedAgain) : askedAgainText(run, model, askedAgain));
    if (askedAgain.unanswered > 0 || askedAgain.tallies.length === 0) Deno.exitCode = EXIT.incomplete;
  });
}
