import { resolve } from "node:path";
import { badInput, quote, refuse } from "../input/mod.ts";
import type { AgentSpec } from "../recording/mod.ts";
import type { Task } from "../task/mod.ts";
import type { ConfiguredAgent, HostThread, LoadedAgent } from "./agent_types.ts";
import { killAllChildren } from "./child_processes.ts";
import { configureAgent, loadAgent } from "./load.ts";
import { EXEC_PREFIX, isProcessAgent, type Launch } from "./remote/process_agent.ts";

/** What `--agent` would name an agent by. */
export function agentSourceOf({ agent, file, command }: Omit<AgentSpec, "options">): string {
  return command === undefined ? file ?? agent : EXEC_PREFIX + command;
}

export function hasOwnProcess(spec: AgentSpec): boolean {
  return isProcessAgent(agentSourceOf(spec));
}

function refuseCommand(spec: AgentSpec): never {
  const remedy = `if you trust it, add --agent ${JSON.stringify(agentSourceOf(spec))}`;
  refuse(`start the agent ${quote(spec.agent)}`, `only the run folder names its command: ${remedy}`);
}

/** Hosts share this thread's copy of an agent's module, so what that copy started ends with the last of them. */
const openHosts = new Set<AgentHost>();

/** The agents of one piece of work. Each is loaded once, and its threads and processes end with the host. */
export class AgentHost implements AsyncDisposable {
  readonly settings: Launch;
  readonly #thread: HostThread;
  /** By their source, both as it was typed and as an arm gives it. */
  readonly #loading = new Map<string, Promise<LoadedAgent>>();
  readonly #configured = new Map<string, Promise<ConfiguredAgent>>();

  constructor(settings: Launch = {}, thread: HostThread = {}) {
    this.settings = settings;
    this.#thread = thread;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const close = (loading: Promise<LoadedAgent>): Promise<void> =>
      loading.then(({ links }) => links?.closeIdle(), () => {});
    await Promise.all([...this.#loading.values()].map(close));
    if (openHosts.delete(this) && openHosts.size === 0) killAllChildren();
  }

  /** Loads what the user has named: a bundled agent, a file, or an `exec:` command. */
  async load(given: string): Promise<LoadedAgent> {
    openHosts.add(this);
    const loading = this.#loading.get(resolve(given)) ??
      this.#loading.getOrInsertComputed(given, () => loadAgent(given, this.settings, this.#thread));
    const loaded = await loading.catch((error) => {
      this.#thread.signal?.throwIfAborted();
      throw error;
    });
    this.#loading.getOrInsert(agentSourceOf({ ...loaded, agent: loaded.name }), loading);
    return loaded;
  }

  /** Loads the agents of a stored run. A command among them is started only if `named`, the user's own words, has it. */
  async loadAll(specs: readonly AgentSpec[], named: readonly string[]): Promise<void> {
    const trusted = named.filter((one) => one.startsWith(EXEC_PREFIX)).map((one) =>
      one.slice(EXEC_PREFIX.length).trim()
    );
    const stranger = specs.find(({ command }) => command !== undefined && !trusted.includes(command));
    if (stranger) refuseCommand(stranger);
    for (const spec of specs) await (spec.command === undefined ? this.agentOf(spec) : this.load(agentSourceOf(spec)));
  }

  /** An arm's agent. A command is never started from here, as only a run folder may name it. */
  async agentOf(spec: AgentSpec): Promise<LoadedAgent> {
    if (spec.refusal) throw badInput(new RangeError(spec.refusal));
    const source = agentSourceOf(spec);
    if (spec.command !== undefined && !this.#loading.has(source)) refuseCommand(spec);
    return await this.load(source);
  }

  /** The same agent with its options settled, and the channels that it needs for a task. */
  configure(spec: AgentSpec, task?: Pick<Task, "name" | "privileged">): Promise<ConfiguredAgent> {
    return this.#configured.getOrInsertComputed(
      JSON.stringify([agentSourceOf(spec), spec.options, task?.name]),
      async () => configureAgent(await this.agentOf(spec), spec.options, this.settings.agentTimeoutS, task),
    );
  }
}
