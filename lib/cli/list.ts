import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { z } from "zod";
import { AgentHost, asksModel, configureAgent, loadBundledAgents, type LoadedAgent } from "../agent_host/mod.ts";
import { collectList, loadBundledSuites, type LoadedSuite, scenesOf } from "../evaluate/mod.ts";
import { inheritedTwinNotes, terminalText } from "../report/mod.ts";
import { tagsOf } from "../scene/mod.ts";
import { privilegedIn } from "../recording/mod.ts";
import { DEFAULT_TASK } from "../task/mod.ts";

interface OptionInfo {
  readonly name: string;
  readonly values: string;
  readonly default?: unknown;
  readonly description: string;
}

interface AgentInfo {
  readonly name: string;
  readonly kind: string;
  readonly needs: readonly string[];
  readonly description: string;
  readonly options: readonly OptionInfo[];
}

interface SuiteInfo {
  readonly name: string;
  readonly description: string;
  /** Undefined for a suite that makes its scenes as it runs. */
  readonly cases?: readonly string[];
  readonly tags?: readonly string[];
}

function kindOf({ definition: agent, inheritsTwin }: LoadedAgent): string {
  if (agent.chats) return "chat model";
  if (inheritsTwin) return "model, with inherited twin";
  if (asksModel(agent)) return agent.twin ? "model, with twin" : "model";
  return agent.isBaseline ? "baseline" : "agent";
}

export function describeAgent(loaded: LoadedAgent): AgentInfo {
  const { name, definition: agent } = loaded;
  const [task] = agent.tasks ?? [DEFAULT_TASK];
  const { needs } = configureAgent(loaded, {}, Infinity, { name: task, privileged: privilegedIn(task) });
  const { properties = {} } = agent.options
    ? z.toJSONSchema(agent.options as z.ZodObject, { io: "input", unrepresentable: "any" })
    : {};
  const options = Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([name, schema]) => ({
    name,
    values: schema.enum?.join("|") ?? String(schema.type ?? "any"),
    default: schema.default,
    description: schema.description ?? "",
  }));
  const kind = kindOf(loaded);
  return {
    name,
    kind: needs.some((channel) => privilegedIn(task).includes(channel)) ? `${kind}, privileged` : kind,
    needs,
    description: agent.description ?? "",
    options,
  };
}

export async function describeSuite(suite: LoadedSuite): Promise<SuiteInfo> {
  const { name, description = "" } = suite;
  if (typeof suite.scenes === "function") return { name, description };
  const scenes = (await Array.fromAsync(scenesOf(suite))).map(({ scene }) => scene);
  const cases = scenes.flatMap(({ id, cases }) => cases.map((testCase) => `${id}/${testCase.id}`));
  const tags = new Set(scenes.flatMap((scene) => scene.cases.flatMap((testCase) => tagsOf(scene, testCase))));
  return { name, description, cases, tags: [...tags].sort() };
}

export function listCommand(): CommandUnknownOpts {
  return new Command("list")
    .description("Show the bundled agents, their options, and the suites")
    .option("--agent <name|file>", "only this agent, which may be your own file", collectList)
    .option("--json", "print it as JSON, with every case's id")
    .action(async ({ agent, json }) => {
      await using host = new AgentHost();
      const loaded = await (agent ? Promise.all(agent.map((one) => host.load(one))) : loadBundledAgents());
      const agents = loaded.map(describeAgent);
      const suites = agent ? [] : await Promise.all((await loadBundledSuites()).map(describeSuite));
      const optionRows = agents.flatMap(({ name, options }) =>
        options.map((
          option,
          i,
        ) => [i ? "" : name, `${option.name}=${option.values}`, String(option.default ?? ""), option.description])
      );
      const suiteRows = suites.map((
        { name, cases, tags = [], description },
      ) => [name, String(cases?.length ?? ""), tags.join(", "), description]);
      const tables = [
        {
          title: "Agents",
          header: ["name", "kind", ""],
          rows: agents.map(({ name, kind, description }) => [name, kind, description]),
          notes: inheritedTwinNotes(loaded.map(({ name, inheritsTwin }) => ({ agent: name, inheritsTwin }))),
        },
        { title: "Options, for --set", header: ["agent", "option", "default", ""], rows: optionRows },
        { title: "Suites", header: ["name", "cases", "tags", ""], rows: suiteRows },
      ];
      console.log(
        json ? JSON.stringify({ agents, suites }) : terminalText(tables.filter(({ rows }) => rows.length > 0)),
      );
    });
}
