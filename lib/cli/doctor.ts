import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { type ArmEstimate, checkTasks, checkUp, type EvaluateOptions } from "../evaluate/mod.ts";
import type { Call, CallFacts, ChatCall } from "../model/backends/mod.ts";
import { ModelOutage, type ModelSpec } from "../model/mod.ts";
import { count, dollars, duration, oneLine, terminalText } from "../report/mod.ts";
import { EXIT } from "./exit.ts";
import { keepInShortHelp } from "./help.ts";
import { addOptionFlags } from "./option_flags.ts";
import { warn } from "./progress.ts";
import { setActivity } from "./watchdog.ts";

const WARNINGS: Readonly<Record<string, string>> = {
  image_unconfirmed: "Warning: The server counts no tokens, so nothing shows that it read the picture.",
};

const TOOL_ADVICE = "For tool calls, start llama.cpp with --jinja, or vLLM with --enable-auto-tool-choice and " +
  "--tool-call-parser, and choose a model whose chat template has tools.";

function callRows({ readout }: ModelSpec, call: Call | ChatCall, callsTools: boolean | undefined): string[][] {
  return [
    ["model", call.model],
    ...callsTools === undefined ? [] : [["tool calls", callsTools ? "yes" : "no"]],
    ...readout && "answers" in call ? [["readout", `${readout}, in ${count(call.attempts.length, "call")}`]] : [],
    ["latency", `${Math.round(call.latencyS * 1000)} ms`],
    ["input tokens", String(call.inputTokens ?? "unknown")],
    ["cost", dollars(call.costUsd)],
  ];
}

/** Scales the one request that was sent up to all those of the suite. */
function suiteNotes({ concurrency }: ModelSpec, call: CallFacts, estimate: ArmEstimate): string[] {
  const { episodes, calls, mostCalls, mostCostUsd, isBound } = estimate;
  const inFlight = Math.min(concurrency, episodes);
  const usage = (sent: number): string => {
    const requests = sent / call.attempts.length;
    const timeS = requests * call.latencyS;
    const overlapped = inFlight > 1 ? ` (${duration(timeS / inFlight)} if the server takes ${inFlight} at once)` : "";
    const cost = call.costUsd === null ? "an unknown cost" : dollars(call.costUsd * requests);
    return `${count(sent, "call")}, ${duration(timeS)}${overlapped} and ${cost}`;
  };
  const suiteSize = count(episodes, "episode");
  if (isBound) {
    const cost = mostCostUsd === null ? "an unknown cost" : dollars(mostCostUsd);
    return [
      `The suite has ${suiteSize}. By the upper bound of --dry-run, they take ${count(mostCalls, "call")} and ${cost}.`,
    ];
  }
  return [
    `The suite has ${suiteSize}. If the model drives as in a dry run, they take about ${usage(calls)}.`,
    `If every episode runs to its time limit, they take about ${usage(mostCalls)}.`,
  ];
}

async function showTaskChecks(options: EvaluateOptions): Promise<void> {
  let cases = 0;
  let faults = 0;
  let vetoed = 0;
  for await (const { name, fault, note, isOnlyVetoed } of checkTasks(options)) {
    if (fault ?? note) console.log(oneLine(fault ? `${name}: ${fault}` : `Note: in ${name}, ${note}`));
    cases++;
    if (isOnlyVetoed) vetoed++;
    else if (fault) faults++;
  }
  const problems = [faults > 0 && `${faults} faulty`, vetoed > 0 && `${vetoed} in doubt`].filter(Boolean);
  const verdict = problems.join(", ") || "each can be solved, and none by standing still";
  console.log(`Checked ${count(cases, "case")}: ${verdict}`);
  if (vetoed > 0) {
    console.log(
      "A case that is only vetoed may be fine, as planner does not know your rule. To check, run eval on the same " +
        "cases with --min-success 1, and an --agent of your own that keeps the rule",
    );
  }
  if (problems.length > 0) Deno.exitCode = EXIT.notMet;
}

export function doctorCommand(): CommandUnknownOpts {
  const command = new Command("doctor").description(
    "Send one request to a model, and print its latency and cost; with --task, check the task's cases. " +
      "With --agent, the request is that agent's first, and the suite's time and cost are estimated from it. " +
      "Each case of a task must be solvable, and not by standing still",
  );
  const readOptions = addOptionFlags(command, ["selection", "server"]);
  keepInShortHelp(command, [
    "--agent",
    "--model",
    "--task",
    "--suite",
    "--scene",
    "--api",
    "--base-url",
    "--api-key-env",
  ]);

  return command.action(async () => {
    const options = { ...readOptions(), onWarning: warn, onActivity: setActivity };
    if (options.tasks) {
      await showTaskChecks(options);
      const namesModel = options.agents ?? options.models ?? options.modelsFile ?? options.baseUrl;
      if (!namesModel || Deno.exitCode === EXIT.notMet) return;
    }
    for await (const { spec, server, estimate, call, callsTools, sees } of checkUp(options)) {
      if (call instanceof Error) {
        console.error(oneLine(`${server} gives no usable answer. ${call.message}`));
        if (estimate?.isBound && /tool|jinja/i.test(call.message)) console.error(TOOL_ADVICE);
        Deno.exitCode = call instanceof ModelOutage ? EXIT.incomplete : EXIT.badInput;
        continue;
      }
      const title = `${server} answers${estimate ? ` the first request of ${estimate.arm}` : ""}`;
      const notes = [
        ...call.events.map((event) => WARNINGS[event]),
        ...estimate ? suiteNotes(spec, call, estimate) : [],
      ];
      if (callsTools === false) {
        notes.unshift(`Warning: The reply had no tool call, even when the model was told to make one. ${TOOL_ADVICE}`);
        Deno.exitCode = EXIT.incomplete;
      }
      const sight = sees === undefined
        ? []
        : [["sees pictures", sees ? "yes" : "unknown, as the server counts no tokens"]];
      console.log(terminalText([{ title, header: [], rows: [...callRows(spec, call, callsTools), ...sight], notes }]));
    }
  });
}
