import {
  type ChildNews,
  DEFAULT_LOAD_TIMEOUT_S,
  type HeartbeatMemory,
  HeartbeatWatcher,
  type Launch,
  type Stall,
  Thread,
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
  readonly hostSettings: Launch;
  readonly divertsLogs: boolean;
  /** What a watched worker may hold. Past it, its jobs go to the main thread, which can tell whose memory it is. */
  readonly memoryLimitMb: number;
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

/** One worker of a pool, as the main thread sees it. It tells when the worker has stalled. */
export class PoolThread {
  readonly id: number;
  readonly #thread = new Thread<JobReply | EpisodeNews>(new URL("./worker.ts", import.meta.url), {
    onMessage: (message) => this.#hear?.(message),
    onError: (error) => this.#hear?.({ job: -1, error }),
    onOutOfMemory: () => this.#isOutOfMemory = true,
  });
  #hear: ((message: JobReply | EpisodeNews) => void) | undefined;
  #isOutOfMemory = false;
  readonly #watcher: HeartbeatWatcher | undefined;

  /** @param limits Given for a thread that is to be watched. */
  constructor(id: number, limits?: Launch) {
    this.id = id;
    if (!limits) return;
    const { agentTimeoutS = Infinity, loadTimeoutS = DEFAULT_LOAD_TIMEOUT_S } = limits;
    // Longer than a twin may take, whose own limit should be the one that ends it.
    this.#watcher = new HeartbeatWatcher(agentTimeoutS, 2 * loadTimeoutS);
  }

  assign(assignment: Assignment, hear: (message: JobReply | EpisodeNews) => void): void {
    this.#hear = hear;
    this.#thread.send({ ...assignment, id: this.id, heartbeat: this.#watcher?.memory } satisfies WorkerOrder);
  }

  check(isCancelled: boolean): Stall | undefined {
    return this.#isOutOfMemory ? {} : this.#watcher?.check(isCancelled);
  }

  close(): void {
    this.#thread.close();
  }
}
