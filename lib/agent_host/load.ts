import { z } from "zod";
import type { Agent } from "../agent/mod.ts";
import {
  badInput,
  findEntry,
  importDefault,
  listNames,
  messageOf,
  type ModuleFolder,
  quote,
  validate,
} from "../input/mod.ts";
import type { Twin } from "../model/mod.ts";
import { deepFreeze } from "../scene/mod.ts";
import { CHANNEL_NAMES, TASK_NAMES, type TaskName } from "../task/mod.ts";
import type { ConfiguredAgent, LoadedAgent } from "./agent_types.ts";
import { LinkPool } from "./remote/link_pool.ts";
import { DEFAULT_LOAD_TIMEOUT_S, isProcessAgent, type Launch, loadProcessAgent } from "./remote/process_agent.ts";
import { threadLink } from "./remote/thread_link.ts";
import { sourceHash } from "./source_hash.ts";
import { withTimeLimit } from "./time_limit.ts";

const AGENTS: ModuleFolder = { what: "agent", folder: new URL("../../agents/", import.meta.url) };

const DEFAULT_TWIN_TIMEOUT_S = 10;

const channels = z.array(z.enum(CHANNEL_NAMES));
const aFunction = z.custom((value) => typeof value === "function", "must be a function");
const agentSchema = z.object({
  description: z.string().optional(),
  needs: z.custom((value) => Array.isArray(value) || typeof value === "function", "must be a list of channels"),
  options: z.custom((value) => value instanceof z.ZodObject, "must be a zod object").optional(),
  isBaseline: z.boolean().optional(),
  tasks: z.array(z.enum(TASK_NAMES)).min(1).optional(),
  asksModel: z.boolean().optional(),
  chats: z.boolean().optional(),
  twin: aFunction.optional(),
  start: aFunction,
});

async function loadModuleAgent(
  nameOrFile: string,
  { loadTimeoutS }: Launch,
): Promise<LoadedAgent> {
  const entry = findEntry(AGENTS, nameOrFile);
  const links = entry.file === undefined
    ? undefined
    : new LinkPool(() => threadLink(entry.path), loadTimeoutS ?? DEFAULT_LOAD_TIMEOUT_S);
  // It is loaded on its own thread first, so that a module that hangs as it loads does not hang this one.
  await links?.introduce().catch(({ message }) => {
    const prefix = message.startsWith("Cannot") ? "" : `Cannot load the agent ${quote(nameOrFile)}: `;
    throw badInput(new SyntaxError(prefix + message));
  });
  const module = await importDefault(AGENTS, entry);
  validate(agentSchema, module.default, `load the agent ${quote(nameOrFile)}`);
  const agent = module.default as Agent;
  const twin = agent.twin ?? (typeof module.twin === "function" ? module.twin as Twin : undefined);
  return {
    name: entry.name,
    file: entry.file,
    links,
    inheritsTwin: twin !== undefined && twin === agent.inheritedTwin,
    sourceHash: await sourceHash(entry.path),
    definition: twin && links ? { ...agent, twin: withTimeLimit(twin, loadTimeoutS ?? DEFAULT_TWIN_TIMEOUT_S) } : agent,
  };
}

/** Loads a bundled agent by name, any agent by its file, or an `exec:` command. */
export function loadAgent(given: string, launch: Launch = {}): Promise<LoadedAgent> {
  return isProcessAgent(given) ? loadProcessAgent(given, launch) : loadModuleAgent(given, launch);
}

export function loadBundledAgents(): Promise<LoadedAgent[]> {
  return Promise.all(listNames(AGENTS).map((name) => loadAgent(name)));
}

export function asksModel(agent: LoadedAgent["definition"]): boolean {
  return agent.chats || (agent.asksModel ?? agent.twin !== undefined);
}

export function configureAgent(
  { name, definition: agent, links }: LoadedAgent,
  given: Readonly<Record<string, unknown>>,
  timeoutS = Infinity,
  task: TaskName = "reach",
): ConfiguredAgent {
  const schema = agent.options as z.ZodType<Record<string, unknown>> | undefined;
  const options = deepFreeze(schema ? validate(schema, given, `set the options of ${quote(name)}`) : {});
  let needs;
  try {
    needs = typeof agent.needs === "function" ? agent.needs(options, task) : agent.needs;
  } catch (error) {
    throw badInput(new TypeError(`Cannot load the agent ${quote(name)} as its "needs" threw: ${messageOf(error)}`));
  }
  return {
    definition: agent,
    links,
    timeoutS,
    options,
    setOptions: given,
    needs: validate(z.object({ needs: channels }), { needs }, `load the agent ${quote(name)}`).needs,
  };
}
