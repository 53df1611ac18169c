import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { join } from "node:path";
import { divertLogs, refuse } from "../input/mod.ts";
import { EXIT } from "./exit.ts";
import { keepInShortHelp } from "./help.ts";
import { interruptSignals } from "./interrupt.ts";
import { addOptionFlags } from "./option_flags.ts";
import { warn } from "./progress.ts";
import { setActivity } from "./watchdog.ts";

export function mcpCommand(): CommandUnknownOpts {
  const command = new Command("mcp")
    .description("Let a coding agent or another MCP client drive the episodes, over standard input and output")
    .option("--name <name>", "what to call the client in the results (default: client)")
    .option("--out <dir>", "the run's folder; the same command goes on with it later (default: runs/mcp-<name>)")
    .addHelpText(
      "after",
      "\nA client gets one try at each case, so give at most one seed, robot\nand value of an option.",
    );

  const readOptions = addOptionFlags(command, ["selection", "conditions", "execution"], [
    "set",
    "tasks",
    "suites",
    "scenes",
    "cases",
    "tags",
    "limit",
    "sample",
    "seeds",
    "seed",
    "robots",
    "camera",
    "baselines",
    "workers",
  ]);

  keepInShortHelp(command, ["--name", "--out", "--set", "--task", "--suite", "--scene", "--case", "--tag", "--sample"]);

  return command.action(async ({ name, out }) => {
    if (Deno.stdin.isTerminal()) refuse("serve a terminal", "an MCP client must start this command: add it to one");
    setActivity(null);
    const { serve, Session, stdioTransport } = await import("../mcp/mod.ts");
    const { transport, closed } = stdioTransport();
    divertLogs();
    const interrupt = new AbortController();
    const interrupted = new Promise((resolve) => interrupt.signal.addEventListener("abort", resolve));
    for (const signal of interruptSignals(Deno.build.os)) Deno.addSignalListener(signal, () => interrupt.abort());
    const session = new Session({ ...readOptions(), name, out, onWarning: warn, signal: interrupt.signal });
    const evaluation = await serve(session, transport, Promise.race([closed, interrupted])).catch((error) => {
      if (error !== interrupt.signal.reason) throw error;
    });
    if (evaluation && !evaluation.stopped) return console.error(`Report: ${join(evaluation.dir, "report.html")}`);
    console.error("The run is not over: the same command goes on with it");
    if (interrupt.signal.aborted) Deno.exitCode = EXIT.incomplete;
  });
}
