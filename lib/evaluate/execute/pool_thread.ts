import {
  type ChildNews,
  ChildProcesses,
  DEFAULT_LOAD_TIMEOUT_S,
  type HeartbeatMemory,
  HeartbeatWatcher,
  type HostSettings,
  type Stall,
} from "../../agent_host/mod.ts";
import type { AgentLocation, EpisodeKey, Manifest } from "../../recording/mod.ts";
import type { Jobs } from "./jobs.ts";

/** One list of jobs, as a worker is told of it. */
export interface Assignment {
  readonly kind: keyof Jobs;
  readonly inputs: readonly unknown[];
  /** For each job, the id of the thread that has taken it, or zero. */
  readonly owners: Int32Array;
  /** Its one number is set once the run has stopped. */
  readonly stopped: Int32Array;
  readonly path: string;
  readonly manifest: Manifest;
  readonly agentLocations: ReadonlyMap<string, AgentLocation>;
  readonly hostSettings: HostSettings;
  readonly divertsLogs: boolean;
}

/** With a heartbeat, the worker runs users' TypeScript agents on its own thread. */
export type WorkerOrder = Assignment & { readonly id: number; readonly heartbeat?: HeartbeatMemory };

/** What a worker says after each job. With neither output nor error, it hands the job back. */
export interface JobReply {
  readonly job: number;
  readonly output?: unknown;
  readonly error?: unknown;
  readonly isBadInput?: boolean;
}

export interface EpisodeNews {
  readonly episode: EpisodeKey;
  readonly hasFailedToStart: boolean;
}

export type WorkerMessage = JobReply | EpisodeNews | ChildNews;

/** Takes the first job from `from` on that no thread has; -1 if there is none. */
export function takeJob(owners: Int32Array, id: number, from = 0): number {
  for (let job = from; job < owners.length; job++) {
    if (Atomics.compareExchange(owners, job, 0, id) === 0) return job;
  }
  return -1;
}

/** One worker of a pool, as the main thread sees it. */
export class PoolThread {
  readonly id: number;
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  readonly #children = new ChildProcesses();
  readonly #watcher: HeartbeatWatcher | undefined;

  /** @param limits Given for a thread that is to be watched. */
  constructor(id: number, limits?: HostSettings) {
    this.id = id;
    if (!limits) return;
    const { agentTimeoutS = Infinity, loadTimeoutS = DEFAULT_LOAD_TIMEOUT_S } = limits;
    // Longer than a twin may take, whose own limit should be the one that ends it.
    this.#watcher = new HeartbeatWatcher(agentTimeoutS, 2 * loadTimeoutS);
  }

  assign(assignment: Assignment, hear: (message: JobReply | EpisodeNews) => void): void {
    this.#worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) =>
      "childPid" in data ? this.#children.hear(data) : hear(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      hear({ job: -1, error: new Error(event.message) });
    };
    this.#worker.postMessage({ ...assignment, id: this.id, heartbeat: this.#watcher?.memory } satisfies WorkerOrder);
  }

  check(isCancelled: boolean): Stall | undefined {
    return this.#watcher?.check(isCancelled);
  }

  /** Ends an idle thread. */
  close(): void {
    this.#worker.terminate();
    this.#children.kill();
  }

  /** Ends a thread that has stalled. */
  abandon(): void {
    this.#worker.onmessage = null;
    this.close();
  }
}
