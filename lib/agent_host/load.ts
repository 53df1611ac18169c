import { z } from "zod";
import type { Agent } from "../agent/mod.ts";
import {
  badInput,
  type Entry,
  findEntry,
  importDefault,
  listNames,
  messageOf,
  type ModuleFolder,
  quote,
  refuse,
  validate,
} from "../input/mod.ts";
import { deepFreeze } from "../scene/mod.ts";
import { bundledTask, CHANNEL_NAMES, DEFAULT_TASK, type Task } from "../task/mod.ts";
import type { ConfiguredAgent, HostThread, LoadedAgent } from "./agent_types.ts";
import { ChildProcesses, reportChildren } from "./child_processes.ts";
import { ownOptions } from "./copies.ts";
import { InlineAgent } from "./hosting.ts";
import { LinkPool } from "./remote/link_pool.ts";
import { DEFAULT_LOAD_TIMEOUT_S, isProcessAgent, type Launch, loadProcessAgent } from "./remote/process_agent.ts";
import { AgentLost } from "./remote/protocol.ts";
import { RemoteAgent } from "./remote/remote_agent.ts";
import { threadLink } from "./remote/thread_link.ts";
import { readSources } from "./source_hash.ts";
import { withTimeLimit } from "./time_limit.ts";
import { watchedAgent } from "./watched/watched_agent.ts";

const AGENTS: ModuleFolder = { what: "agent", folder: new URL("../../agents/", import.meta.url) };

/**
 * How long your twin may take to answer, unless `--agent-timeout` is set.
 *
 * @reference Agents
 */
const DEFAULT_TWIN_TIMEOUT_S = 10;

const channels = z.array(z.enum(CHANNEL_NAMES));
const aFunction = z.custom((value) => typeof value === "function", "must be a function");
const agentSchema = z.object({
  description: z.string().optional(),
  needs: z.custom((value) => Array.isArray(value) || typeof value === "function", "must be a list of channels"),
  options: z.custom((value) => value instanceof z.ZodObject, "must be a zod object").optional(),
  isBaseline: z.boolean().optional(),
  tasks: z.array(z.string().lowercase()).min(1).optional(),
  asksModel: z.boolean().optional(),
  chats: z.boolean().optional(),
  twin: aFunction.optional(),
  start: aFunction,
});

/** The hash that each user's file had when this thread first imported it. */
const firstHashes = new Map<string, string>();

/** Imports follow one another, since each takes over how this thread starts processes. */
let lastImport: Promise<unknown> = Promise.resolve();

/** Where an agent drives elsewhere, this thread still reads its definition, and calls its twin. */
function importDefinition(entry: Entry, hash: string): Promise<Record<string, unknown>> {
  const importing = lastImport.then(async () => {
    const children = new ChildProcesses();
    using _ = reportChildren((news) => children.hear(news));
    const isEdited = firstHashes.getOrInsert(entry.path, hash) !== hash;
    return await importDefault(AGENTS, entry, isEdited ? hash : undefined);
  });
  lastImport = importing.catch(() => {});
  return importing;
}

async function loadModuleAgent(
  nameOrFile: string,
  { loadTimeoutS, agentTimeoutS }: Launch,
  { heartbeat, signal }: HostThread,
): Promise<LoadedAgent> {
  const entry = findEntry(AGENTS, nameOrFile);
  const isBundled = entry.file === undefined;
  const links = isBundled || heartbeat
    ? undefined
    : new LinkPool(() => threadLink(entry.path, agentTimeoutS), loadTimeoutS ?? DEFAULT_LOAD_TIMEOUT_S, signal);
  // It is loaded on its own thread first, so that a module that hangs as it loads does not hang this one.
  await links?.introduce().catch(({ message }) => {
    const prefix = message.startsWith("Cannot") ? "" : `Cannot load the agent ${quote(nameOrFile)}: `;
    throw badInput(new SyntaxError(prefix + message));
  });
  const { sources, hash } = await readSources(entry.path, isBundled);
  const module = await (links ? importDefinition(entry, hash) : importDefault(AGENTS, entry)).catch((error) => {
    throw heartbeat ? new AgentLost(messageOf(error)) : error;
  });
  validate(agentSchema, module.default, `load the agent ${quote(nameOrFile)}`);
  const agent = module.default as Agent;
  const { twin } = agent;
  const timedTwin = twin && !isBundled ? withTimeLimit(twin, loadTimeoutS ?? DEFAULT_TWIN_TIMEOUT_S) : undefined;
  return {
    name: entry.name,
    file: entry.file,
    links,
    inheritsTwin: twin !== undefined && twin === agent.inheritedTwin,
    heartbeat: isBundled ? undefined : heartbeat,
    sourceHash: hash,
    sources,
    definition: timedTwin ? { ...agent, start: agent.start.bind(agent), twin: timedTwin } : agent,
  };
}

/**
 * An agent is a bundled one's name, a file (any value with a slash or a script's extension), or an `exec:` command. A
 * later `evaluate()` in the same process drives a file as it is then. Only a `twin`, `needs` or `options` that comes
 * from another file may still be the first version.
 *
 * @reference Agents
 */
export function loadAgent(given: string, launch: Launch = {}, thread: HostThread = {}): Promise<LoadedAgent> {
  return isProcessAgent(given)
    ? loadProcessAgent(given, launch, thread.signal)
    : loadModuleAgent(given, launch, thread);
}

export function loadBundledAgents(): Promise<LoadedAgent[]> {
  return Promise.all(listNames(AGENTS).map((name) => loadAgent(name)));
}

export function asksModel(agent: LoadedAgent["definition"]): boolean {
  return agent.chats || (agent.asksModel ?? agent.twin !== undefined);
}

export function configureAgent(
  { name, definition: agent, links, heartbeat }: LoadedAgent,
  given: Readonly<Record<string, unknown>>,
  timeoutS = Infinity,
  task: Pick<Task, "name" | "privileged"> = { name: DEFAULT_TASK, privileged: bundledTask(DEFAULT_TASK)!.privileged! },
): ConfiguredAgent {
  const schema = agent.options as z.ZodType<Record<string, unknown>> | undefined;
  const options = deepFreeze(schema ? validate(schema, given, `set the options of ${quote(name)}`) : {});
  let needs;
  try {
    needs = typeof agent.needs === "function" ? agent.needs(options, task.name, task.privileged) : agent.needs;
  } catch (error) {
    refuse(`load the agent ${quote(name)}`, `its "needs" threw: ${messageOf(error)}`, TypeError);
  }
  const start: ConfiguredAgent["start"] = (host) => {
    // A thread checks the options itself, since their checked form may not survive the trip.
    if (links) return new RemoteAgent(links, host, agent.start ? given : options);
    if (!heartbeat) return new InlineAgent(() => agent.start!({ ...host.context, options }));
    return watchedAgent(
      (own) => agent.start!({ ...own, options: ownOptions(agent, given) }),
      host,
      heartbeat,
      timeoutS,
    );
  };
  return {
    definition: agent,
    start,
    timeoutS: heartbeat ? Infinity : timeoutS,
    options,
    needs: validate(z.object({ needs: channels }), { needs }, `load the agent ${quote(name)}`).needs,
  };
}
