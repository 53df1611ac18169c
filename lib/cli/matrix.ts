import { Command, type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { AgentHost, asksModel } from "../agent_host/mod.ts";
import { collectList, loadSuite, pickModels, readModelsFile, scenesOf } from "../evaluate/mod.ts";
import { loadRobots } from "../evaluate/options/robots.ts";
import { alternativesOf } from "../evaluate/plan/cases.ts";
import { loadTaskFiles } from "../evaluate/plan/task_files.ts";
import { badInput, pickName, quote, refuse, sha256 } from "../input/mod.ts";
import { DEFAULT_MAX_TOKENS, defaultModel, missingKey } from "../model/backends/mod.ts";
import {
  APIS,
  chatSpec,
  defaultServerUrl,
  hasPrice,
  isFree,
  isTwin,
  modelSpec,
  type ServerSettings,
} from "../model/mod.ts";
import { count, markdownText, oneLine, section } from "../report/mod.ts";
import { tagsOf } from "../scene/mod.ts";
import { taskNameOf } from "../task/mod.ts";
import { type BoundFlags, collectBound, readBounds } from "./bounds.ts";
import { numberFrom, wholeFrom } from "./flags.ts";
import { saveFile } from "./save.ts";

/** GitHub's limit on the jobs of a matrix. */
const MAX_SHARDS = 256;

/** A line break would start another output. */
function singleLine(text: string): string {
  return oneLine(text).trim();
}

/** The models that can be asked with the keys that are set, and a sentence on each that cannot. */
function splitByKey(model: string, settings: ServerSettings): { kept: string[]; leftOut: string[] } {
  const picked = pickModels(model ? [model] : [], settings);
  const kept: string[] = [];
  const leftOut: string[] = [];
  for (const name of picked.length > 0 ? picked : [defaultModel()]) {
    const variable = isTwin({ model: name }) ? undefined : missingKey(modelSpec(name, settings));
    if (variable === undefined) kept.push(singleLine(name));
    else leftOut.push(`${name} is left out, as ${variable} is not set`);
  }
  return { kept, leftOut };
}

/** Refuses here what every job would refuse. Scenes that a function makes are left to the jobs, as that may take minutes. */
async function checkNames(
  suiteName: string,
  tags: readonly string[],
  { robot, task, ...bounds }: BoundFlags & { robot?: string; task?: string },
): Promise<void> {
  if (robot) loadRobots([robot]);
  const { entries } = await loadTaskFiles(task ? [task] : []);
  await readBounds(bounds, () => entries.flatMap(({ measures }) => measures));
  const suite = await loadSuite(suiteName);
  if (typeof suite.scenes === "function") return;
  const names = new Set<string>();
  const knownTags = new Set<string>();
  for await (const { scene } of scenesOf(suite)) {
    for (const testCase of scene.cases) {
      names.add(taskNameOf(testCase));
      tagsOf(scene, testCase).forEach((tag) => knownTags.add(tag));
    }
  }
  for (const tag of tags.flatMap(alternativesOf)) pickName("tag", tag, [...knownTags]);
  const wanted = entries[0]?.name ?? task?.toLowerCase();
  if (!wanted || names.has(wanted)) return;
  refuse("plan", `no case of the suite ${quote(suiteName)} has the task ${quote(wanted)}`);
}

/**
 * The workflow plans its jobs with `matrix`, which divides the caps between the shards. A shard that is run again can
 * spend its part again, and a cancelled job stops calling the model.
 *
 * - These inputs fall back on a repository variable, named in capitals after `NAVEVAL_`, as in `NAVEVAL_MIN_SUCCESS`:
 *   `model`, `models`, `api`, `robot`, `task`, `tags`, `sample`, `min_success`, `min`, `max`, and, as `true`, `blind`
 *   and `publish`.
 * - A chat server's prices are the variables `NAVEVAL_USD_PER_MILLION_INPUT` and `NAVEVAL_USD_PER_MILLION_OUTPUT`. For
 *   a secret other than `TYPESAFE_API_KEY`, `MODEL_API_KEY` and `HF_TOKEN`, add it to the steps Plan and Drive.
 * - If no model has its key, only the baselines and twins run, or the plan fails if a bound is set.
 * - Each combination of agent, model, models file, API, robot, task, suite, tags, sample and `blind` has its own
 *   reference.
 * - Weights are kept in the Actions cache, unless `HF_TOKEN` is set, since a pull request can read that cache. Weights
 *   that pass its 10 GB can push the reference and the history out.
 * - GitHub turns a public repository's schedule off after 60 idle days, and `gh workflow enable eval` turns it on
 *   again.
 *
 * @reference The nightly workflow
 */
export function matrixCommand(): CommandUnknownOpts {
  return new Command("matrix")
    .description("Split a run into parallel GitHub Actions jobs, and print their settings as NAME=VALUE lines")
    .requiredOption("--shards <n>", `how many jobs share the run, up to ${MAX_SHARDS}`, wholeFrom(1, MAX_SHARDS))
    .requiredOption("--max-cost <usd>", "the most that all jobs together may spend", numberFrom(0.001))
    .option(
      "--max-tokens <n>",
      "the most tokens that all jobs together may use, for remote models with no price",
      wholeFrom(1),
      DEFAULT_MAX_TOKENS,
    )
    .requiredOption("--agent <name|file>", "the agent; left out if its model needs a key that is not set", singleLine)
    .requiredOption("--suite <name|file>", "the suite", singleLine)
    .option("--model <name>", "the model that the agent asks (default: those of --models, or eval's)", singleLine)
    .option("--models <file>", "a models file", singleLine)
    .addOption(new Option("--api <name>", "how the server is asked").choices(APIS))
    .option("--robot <name|file>", "the robot", singleLine)
    .option("--task <file>", "a task of your own, which the suite's cases name", singleLine)
    .option("--tag <tag>", "a tag that the cases must have, as for eval; can be repeated", collectList)
    .option("--sample <n>", "how many of the cases to run", wholeFrom(1))
    .option("--blind", "add the blind controls, unless every model is left out")
    .option("--min-success <rate>", "the least success rate that merge is to accept", numberFrom(0, 1))
    .option("--min <name=x>", "a least mean that merge is to accept; can be repeated", collectBound)
    .option("--max <name=x>", "a greatest mean that merge is to accept; can be repeated", collectBound)
    .option("--markdown <file>", "also write the plan to this Markdown file")
    .action(
      async ({ shards, maxCost, maxTokens, markdown, suite, tag = [], sample, ...flags }) => {
        const { agent, model = "", models, api, blind, robot, task, ...bounds } = flags;
        const tags = tag.map(singleLine);
        await checkNames(suite, tags, { robot, task, ...bounds });
        await using host = new AgentHost();
        const definition = agent === "" ? undefined : (await host.load(agent)).definition;
        const asks = definition !== undefined && asksModel(definition);
        const namedModels = models ? readModelsFile(models) : undefined;
        const { kept, leftOut } = asks ? splitByKey(model, { api, namedModels }) : { kept: [], leftOut: [] };
        const runsAgent = asks ? kept.length > 0 : agent !== "";
        const reason = leftOut.join("; ") || "No agent is named";
        if (!runsAgent && Object.keys(bounds).length > 0) {
          throw badInput(new RangeError(`Cannot check --min-success, --min or --max as no agent would run. ${reason}`));
        }
        // A name may hold spaces and commas, but no tab.
        const chosen = { agent: runsAgent ? agent : "", model: kept.join("\t") };
        const asked = kept.filter((name) => !isTwin({ model: name }));
        const conditions = {
          ...kept.length > 0 && { api, models },
          robot,
          task,
          tags: tags.join("\t"),
          sample,
          blind: (asks ? asked.length > 0 : runsAgent) && blind,
        };
        const givenConditions = Object.entries(conditions).filter(([, value]) => value);
        const series = [runsAgent && [chosen.agent, chosen.model], suite, ...givenConditions];
        // Rounded down, so that the parts never add up to more than the whole.
        const shardCostUsd = Math.floor(maxCost / shards * 1e6) / 1e6;
        const specOf = definition?.chats ? chatSpec : modelSpec;
        const specs = asked.map((name) => specOf(name, { api, namedModels, baseUrl: defaultServerUrl() }));
        const needsTokenCap = specs.some((spec) => !hasPrice(spec) && !isFree(spec));
        const localModels = specs.filter(({ isLocal }) => isLocal).map((spec) => spec.model).sort();
        const outputs = {
          shards: JSON.stringify(Array.from({ length: shards }, (_, i) => `${i + 1}/${shards}`)),
          cap: shardCostUsd,
          ...needsTokenCap && { tokens: Math.floor(maxTokens / shards) },
          ...chosen,
          ...Object.fromEntries(givenConditions),
          suite,
          ...localModels.length > 0 && { weights: sha256(JSON.stringify(localModels)).slice(0, 12) },
          series: sha256(JSON.stringify(series)).slice(0, 12),
        };
        const cap = `with a cap of ${maxCost} USD in all and ${shardCostUsd} USD for each shard` +
          (needsTokenCap ? `, or of ${maxTokens} tokens in all where there is no price` : "");
        const plan = specs.length > 0 ? `${agent} asks ${kept.join(", ")}, ${cap}` : `${agent} runs, and needs no key`;
        const sentences = runsAgent ? [plan, ...leftOut] : [`${reason}, so only the baselines and scripted twins run`];
        const notes = sentences.map((sentence) => `${sentence}.`);
        const title = `${suite} in ${count(shards, "shard")}`;
        if (markdown) saveFile(markdown, markdownText("naveval plan", [section(title, notes)]));
        console.error(notes.join("\n"));
        console.log(Object.entries(outputs).map(([name, value]) => `${name}=${value}`).join("\n"));
      },
    );
}
