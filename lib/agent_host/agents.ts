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
import { type Arm, hasAgent, whereaboutsOf } from "../recording/mod.ts";
import { deepFreeze } from "../scene/mod.ts";
import type { ConfiguredAgent, LoadedAgent } from "./agent_types.ts";
import { LinkPool } from "./remote/link_pool.ts";
import {
  DEFAULT_LOAD_TIMEOUT_S,
  EXEC_PREFIX,
  isProcessAgent,
  type Launch,
  loadProcessAgent,
} from "./remote/process_agent.ts";
import { threadLink } from "./remote/thread_link.ts";
import { sourceHash } from "./source_hash.ts";
import { withTimeLimit } from "./time_limit.ts";

const AGENTS: ModuleFolder = { what: "agent", folder: new URL("../../agents/", import.meta.url) };

const DEFAULT_TWIN_TIMEOUT_S = 10;

const channels = z.array(z.enum(["pose", "goal", "scan", "seen", "movers", "map"]));
const aFunction = z.custom((value) => typeof value === "function", "must be a function");
const agentSchema = z.object({
  description: z.string().optional(),
  needs: z.custom((value) => Array.isArray(value) || typeof value === "function", "must be a list of channels"),
  options: z.custom((value) => value instanceof z.ZodObject, "must be a zod object").optional(),
  isBaseline: z.boolean().optional(),
  asksModel: z.boolean().optional(),
  twin: aFunction.optional(),
  start: aFunction,
});

/** The user's own agents as they were last loaded, by their file or command. */
const ownAgents = new Map<string, LoadedAgent>();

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
    throw badInput(
      new SyntaxError(
        message.startsWith("Cannot") ? message : `Cannot load the agent ${quote(nameOrFile)}: ${message}`,
      ),
    );
  });
  const module = await importDefault(AGENTS, entry);
  validate(agentSchema, module.default, `load the agent ${quote(nameOrFile)}`);
  const agent = module.default as Agent;
  const twin = agent.twin ?? (typeof module.twin === "function" ? module.twin as Twin : undefined);
  return {
    name: entry.name,
    file: entry.file,
    links,
    sourceHash: await sourceHash(entry.path),
    agent: twin && links ? { ...agent, twin: withTimeLimit(twin, loadTimeoutS ?? DEFAULT_TWIN_TIMEOUT_S) } : agent,
  };
}

/** Loads a bundled agent by name, any agent by its file, or an `exec:` command. Call it within an `agentScope`. */
export async function loadAgent(given: string, launch: Launch = {}): Promise<LoadedAgent> {
  const loaded = await (isProcessAgent(given) ? loadProcessAgent : loadModuleAgent)(given, launch);
  if (loaded.links) ownAgents.set(loaded.file ?? loaded.command!, loaded);
  return loaded;
}

/** What `--agent` would name an arm's agent by. */
export function agentSourceOf(arm: Arm): string {
  return arm.command === undefined ? whereaboutsOf(arm).path ?? arm.agent : EXEC_PREFIX + arm.command;
}

export function runsInProcess(arm: Arm): boolean {
  return isProcessAgent(agentSourceOf(arm));
}

/** The agent of an arm, as it was last loaded. A command is never started from here, as only a run folder names it. */
export async function agentOf(arm: Arm): Promise<LoadedAgent> {
  const loaded = ownAgents.get(arm.command ?? agentSourceOf(arm));
  if (loaded || arm.command === undefined) return loaded ?? await loadAgent(agentSourceOf(arm));
  throw untrustedCommand(arm);
}

function untrustedCommand(arm: Arm): Error {
  const flag = `--agent ${JSON.stringify(agentSourceOf(arm))}`;
  return badInput(
    new RangeError(
      `Cannot start the agent ${
        quote(arm.agent)
      } as only the run folder names its command: if you trust it, add ${flag}`,
    ),
  );
}

/** Loads the user's own agents of a stored run afresh. `named` are the agents that the user has named. */
export async function loadAgentsOf(arms: readonly Arm[], named: readonly string[], launch: Launch): Promise<void> {
  const commands = named.filter((one) => one.startsWith(EXEC_PREFIX)).map((one) =>
    one.slice(EXEC_PREFIX.length).trim()
  );
  const stranger = arms.find(({ command }) => command !== undefined && !commands.includes(command));
  if (stranger) throw untrustedCommand(stranger);
  for (const source of new Set(arms.filter(hasAgent).map(agentSourceOf))) await loadAgent(source, launch);
}

export function loadBundledAgents(): Promise<LoadedAgent[]> {
  return Promise.all(listNames(AGENTS).map((name) => loadAgent(name)));
}

export function asksModel(agent: LoadedAgent["agent"]): boolean {
  return agent.asksModel ?? agent.twin !== undefined;
}

export function configureAgent(
  { name, agent, links }: LoadedAgent,
  given: Readonly<Record<string, unknown>>,
): ConfiguredAgent {
  const schema = agent.options as z.ZodType<Record<string, unknown>> | undefined;
  const options = deepFreeze(schema ? validate(schema, given, `set the options of ${quote(name)}`) : {});
  let needs;
  try {
    needs = typeof agent.needs === "function" ? agent.needs(options) : agent.needs;
  } catch (error) {
    throw badInput(new TypeError(`Cannot load the agent ${quote(name)} as its "needs" threw: ${messageOf(error)}`));
  }
  return {
    agent,
    links,
    options,
    setOptions: given,
    needs: validate(z.object({ needs: channels }), { needs }, `load the agent ${quote(name)}`).needs,
  };
}

const configuredAgents = new WeakMap<Arm, Promise<ConfiguredAgent>>();

export function loadConfiguredAgent(arm: Arm): Promise<ConfiguredAgent> {
  return configuredAgents.getOrInsertComputed(
    arm,
    async () => configureAgent(await agentOf(arm), { ...whereaboutsOf(arm).pinnedOptions, ...arm.options }),
  );
}
