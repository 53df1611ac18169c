import { checkEveryMs, MEMORY_LIMIT_MB } from "../../agent_host/mod.ts";
import { areLogsDiverted, badInput } from "../../input/mod.ts";
import { yieldToEventLoop } from "../../runner/mod.ts";
import type { RunContext } from "./episode_driver.ts";
import { JobBoard, sharedNumbers } from "./job_board.ts";
import { JOBS, type Jobs } from "./jobs.ts";
import { recordLate } from "./late_episode.ts";
import { type Assignment, type EpisodeNews, type JobReply, PoolThread } from "./pool_thread.ts";

/**
 * This thread and some workers, which share lists of jobs.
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
    const board = new JobBoard(inputs.length);
    const assignment = this.#assignment(kind, inputs, board.owners);
    const outputs = new Array(inputs.length);
    const errors: unknown[] = [];
    let wake = (): void => {};
    const finish = (job: number, output: unknown): void => {
      outputs[job] = output;
      board.open.delete(job);
      onDone?.();
    };
    const hear = (message: JobReply | EpisodeNews): void => {
      if ("episode" in message) return context.settings.onEpisode?.(message.episode, message.hasFailedToStart);
      const { job, output, error, isBadInput } = message;
      if (error) errors.push(isBadInput ? badInput(error as Error) : error);
      else if (output) finish(job, output);
      else board.handToMain(job);
      wake();
    };
    const assign = (worker: PoolThread): void => worker.assign(assignment, hear);
    this.#workers.forEach(assign);
    const timer = setInterval(() => wake(), checkEveryMs(context.host.settings.agentTimeoutS));
    try {
      while (board.open.size > 0 && errors.length === 0) {
        await this.#dropStalled(board, assign);
        const workerIds = [...this.#workers].map(({ id }) => id);
        const job = board.nextForMain(workerIds, !this.#isWatched || workerIds.length === 0);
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

  /** One whose agent was late is replaced. The jobs of any other fall to this thread. */
  async #dropStalled(board: JobBoard, assign: (worker: PoolThread) => void): Promise<void> {
    for (const worker of [...this.#workers]) {
      const stall = worker.check(this.#context.stop.cancelled.aborted);
      if (!stall) continue;
      worker.close();
      this.#workers.delete(worker);
      if (!stall.late || !await recordLate(this.#context, stall.late)) continue;
      board.release(worker.id);
      assign(this.#startWorker());
    }
  }

  #startWorker(): PoolThread {
    this.#started++;
    const worker = new PoolThread(this.#started, this.#isWatched ? this.#context.host.settings : undefined);
    this.#workers.add(worker);
    return worker;
  }

  #assignment(kind: keyof Jobs, inputs: readonly unknown[], owners: Int32Array): Assignment {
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
      owners,
      stopped,
      path,
      agentLocations,
      manifest: { ...manifest, episodes: [] },
      hostSettings: host.settings,
      divertsLogs: areLogsDiverted(),
      memoryLimitMb: MEMORY_LIMIT_MB / this.threads,
    };
  }
}
