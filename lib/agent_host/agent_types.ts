import type { Agent, Channel } from "../agent/mod.ts";
import type { HostContext, RunningAgent } from "./hosting.ts";
import type { LinkPool } from "./remote/link_pool.ts";
import type { Heartbeat } from "./watched/heartbeat.ts";

/** An agent with where it came from. */
export interface LoadedAgent {
  readonly name: string;
  /** Both are undefined for a bundled agent. */
  readonly file?: string;
  readonly command?: string;
  /** One in another process has no `start` here. */
  readonly definition: Omit<Agent<Channel>, "start"> & Partial<Pick<Agent, "start">>;
  /** Where a user's agent drives, unless this thread is watched through a `heartbeat`. */
  readonly links?: LinkPool;
  readonly heartbeat?: Heartbeat;
  readonly sourceHash: string;
  /** The files that the hash covers. */
  readonly sources: readonly string[];
  /** Whether it is a variant whose twin was written for another state or other questions. */
  readonly inheritsTwin?: boolean;
}

/** What a host has that cannot be sent to another thread. */
export interface HostThread {
  /** Given on a thread that another watches, where a user's TypeScript agent can run as a bundled one does. */
  readonly heartbeat?: Heartbeat;
  /** Ends the wait for an agent to load. */
  readonly signal?: AbortSignal;
}

/** An agent with its options settled: all that an episode needs of it. */
export interface ConfiguredAgent extends Pick<LoadedAgent, "definition"> {
  readonly options: Readonly<Record<string, unknown>>;
  readonly needs: readonly Channel[];
  /** How long a decision may stay pending while no call is in flight. Infinite where its host keeps the time. */
  readonly timeoutS: number;
  /** Begins an episode, wherever the agent runs. */
  start(context: HostContext): RunningAgent;
}
