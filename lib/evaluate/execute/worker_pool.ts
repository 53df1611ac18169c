import { checkEveryMs, MEMORY_LIMIT_MB, type UnfinishedEpisode } from "../../agent_host/mod.ts";
import { areLogsDiverted, badInput } from "../../input/mod.ts";
import { yieldToEventLoop } from "../../runner/mod.ts";
import { EpisodeDriver, type RunContext } from "./episode_driver.ts";
import { JOBS, type Jobs } from "./jobs.ts";
import { type Assignment, type EpisodeNews, type JobReply, PoolThread, takeJob } from "./pool_thread.ts";

const MAIN_THREAD = -1;

function sharedNumbers(count: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
}

/**
 * This thread and some workers. Each takes the next job as it comes free, so none waits on another.
 *
 * In a watched pool, workers run users' TypeScript agents as they do bundled ones, and this thread only watches them.
 * If an agent is late, this thread records its episode from the journal, and a new worker takes over. The jobs of a
 * worker that stalls in any other way, or runs out of memory, are done here, where each agent is given a thread apart
 * from its episode.
 */
export class WorkerPool implements Disposable {
  readonly threads: number;
  readonly #context: RunContext;
  readonly #isWatched: boolean;
  readonly #workers = new Set<PoolThread>();
  #started = 0;

  constructor(context: RunContext, threads: number, isWatched = false) {
    this.threads = threads;
    this.#context = context;
    this.#isWatched = isWatched;
    while (this.#workers.size < (isWatched ? threads : threads - 1)) this.#startWorker();
  }

  [Symbol.dispose](): void {
    for (const worker of this.#workers) worker.close();
  }

  /** The outputs, in the order of the inputs. `onDone` is told of each job. */
  async map<Kind extends keyof Jobs>(
    kind: Kind,
    inputs: readonly Jobs[Kind]["input"][],
    onDone?: () => void,
  ): Promise<Jobs[Kind]["output"][]> {
    const context = this.#context;
    const assignment = this.#assignment(kind, inputs);
    const { owners } = assignment;
    const outputs = new Array(inputs.length);
    const open = new Set(inputs.keys());
    const errors: unknown[] = [];
    let wake = (): void => {};
    const finish = (job: number, output: unknown): void => {
      outputs[job] = output;
      open.delete(job);
      onDone?.();
    };
    const hear = (message: JobReply | EpisodeNews): void => {
      if ("episode" in message) return context.settings.onEpisode?.(message.episode, message.hasFailedToStart);
      const { job, output, error, isBadInput } = message;
      if (error) errors.push(isBadInput ? badInput(error as Error) : error);
      else if (output) finish(job, output);
      else Atomics.store(owners, job, MAIN_THREAD);
      wake();
    };
    const replace = async (worker: PoolThread, late: UnfinishedEpisode): Promise<void> => {
      await new EpisodeDriver(context).recordLate(late);
      for (const job of open) Atomics.compareExchange(owners, job, worker.id, 0);
      this.#startWorker().assign(assignment, hear);
    };
    for (const worker of this.#workers) worker.assign(assignment, hear);
    const timer = setInterval(() => wake(), checkEveryMs(context.host.settings.agentTimeoutS));
    try {
      while (open.size > 0 && errors.length === 0) {
        for (const worker of [...this.#workers]) {
          const stall = worker.check(context.stop.cancelled.aborted);
          if (!stall) continue;
          worker.close();
          this.#workers.delete(worker);
          if (stall.late) await replace(worker, stall.late);
        }
        const job = this.#nextJob(owners, open);
        if (job < 0) await new Promise<void>((resolve) => wake = resolve);
        else {
          finish(job, await JOBS[kind](context, inputs[job]));
          await yieldToEventLoop();
        }
      }
    } finally {
      clearInterval(timer);
    }
    if (errors.length > 0) throw errors[0];
    return outputs;
  }

  #startWorker(): PoolThread {
    this.#started++;
    const worker = new PoolThread(this.#started, this.#isWatched ? this.#context.host.settings : undefined);
    this.#workers.add(worker);
    return worker;
  }

  #assignment(kind: keyof Jobs, inputs: readonly unknown[]): Assignment {
    const { run: { path, manifest, agentLocations }, host, stop } = this.#context;
    const stopped = sharedNumbers(1);
    const passOnStop = (): void => {
      Atomics.store(stopped, 0, Number(stop.reason !== undefined));
    };
    passOnStop();
    stop.stopped.addEventListener("abort", passOnStop);
    return {
      kind,
      inputs,
      owners: sharedNumbers(inputs.length),
      stopped,
      path,
      agentLocations,
      manifest: { ...manifest, episodes: [] },
      hostSettings: host.settings,
      divertsLogs: areLogsDiverted(),
      memoryLimitMb: MEMORY_LIMIT_MB / this.threads,
    };
  }

  /** A job for this thread, or -1. Those that a worker has handed back or left behind come first. */
  #nextJob(owners: Int32Array, open: ReadonlySet<number>): number {
    const others = new Set([0, ...this.#workers.values().map(({ id }) => id)]);
    const left = open.values().find((job) => !others.has(Atomics.load(owners, job)));
    const isWatching = this.#isWatched && this.#workers.size > 0;
    return left ?? (isWatching ? -1 : takeJob(owners, MAIN_THREAD));
  }
}
