import { Command } from "@commander-js/extra-typings";
import { AgentHost, asksModel } from "../agent_host/mod.ts";
import { sha256 } from "../input/mod.ts";
import { isTwin } from "../model/mod.ts";
import { count, markdownText, oneLine } from "../report/mod.ts";
import { numberFrom, wholeFrom } from "./flags.ts";
import { saveFile } from "./save.ts";

/** GitHub's limit on the jobs of a matrix. */
const MAX_SHARDS = 256;

/** A line break would start another output. */
function singleLine(text: string): string {
  return oneLine(text).trim();
}

export const matrixCommand = new Command("matrix")
  .description("Split a run into parallel GitHub Actions jobs, and print their settings as NAME=VALUE lines")
  .requiredOption("--shards <n>", "how many jobs share the run", wholeFrom(1, MAX_SHARDS))
  .requiredOption("--max-cost <usd>", "the most that all jobs together may spend", numberFrom(0.001))
  .requiredOption(
    "--agent <name|file>",
    "the agent; one that asks a model is left out if TYPESAFE_API_KEY is not set",
    singleLine,
  )
  .requiredOption("--model <name>", "the model that it asks", singleLine)
  .requiredOption("--suite <name|file>", "the suite", singleLine)
  .option("--markdown <file>", "also write the plan to this Markdown file")
  .action(async ({ shards, maxCost, agent, model, suite, markdown }) => {
    const hasKey = Boolean(Deno.env.get("TYPESAFE_API_KEY")?.trim());
    await using host = new AgentHost();
    const asks = agent !== "" && asksModel((await host.load(agent)).definition);
    const isFree = agent !== "" && (!asks || isTwin({ model }));
    const isPaid = hasKey && asks && !isFree;
    const chosen = { agent: isPaid || isFree ? agent : "", model: asks && (isPaid || isFree) ? model : "" };
    // Rounded down, so that the parts never add up to more than the whole.
    const shardCostUsd = Math.floor(maxCost / shards * 1e6) / 1e6;
    const outputs = {
      shards: JSON.stringify(Array.from({ length: shards }, (_, i) => `${i + 1}/${shards}`)),
      cap: shardCostUsd,
      ...chosen,
      suite,
      series: sha256(JSON.stringify([chosen.agent !== "" && [chosen.agent, chosen.model], suite])).slice(0, 12),
    };
    const note = isPaid
      ? `${agent} asks ${model}, with a cap of ${maxCost} USD in all and ${shardCostUsd} USD for each shard.`
      : isFree
      ? `${agent} runs, and needs no key.`
      : `${
        hasKey ? "No agent is named" : "TYPESAFE_API_KEY is not set"
      }, so only the baselines and scripted twins run.`;
    const title = `${suite} in ${count(shards, "shard")}`;
    if (markdown) saveFile(markdown, markdownText("naveval plan", [{ title, header: [], rows: [], notes: [note] }]));
    console.error(note);
    console.log(Object.entries(outputs).map(([name, value]) => `${name}=${value}`).join("\n"));
  });
