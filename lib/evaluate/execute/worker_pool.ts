import type { HostSettings } from "../../agent_host/mod.ts";
import { areLogsDiverted, badInput } from "../../input/mod.ts";
import type { Manifest } from "../../recording/mod.ts";
import { yieldToEventLoop } from "../../runner/mod.ts";
import type { RunContext } from "./episode_driver.ts";
import { JOBS, type Jobs } from "./jobs.ts";

/** The places in the memory that threads share: the next job to take, and whether the run has stopped. */
export const NEXT = 0;
export const STOPPED = 1;

/** One list of jobs, as a worker is told of it. */
export interface Assignment {
  readonly kind: keyof Jobs;
  readonly inputs: readonly unknown[];
  readonly shared: Int32Array;
  readonly path: string;
  readonly manifest: Manifest;
  readonly namedAgents: ReadonlyMap<string, string>;
  readonly hostSettings: HostSettings;
  readonly divertsLogs: boolean;
}

/** What a worker says after each job. With neither output nor error, it hands the job back. */
export interface JobReply {
  readonly job: number;
  readonly output?: unknown;
  readonly error?: unknown;
  readonly isBadInput?: boolean;
}

/** This thread and some workers. Each takes the next job as it comes free, so none waits on another. */
export class WorkerPool implements Disposable {
  readonly threads: number;
  readonly #context: RunContext;
  readonly #workers: Worker[];

  constructor(context: RunContext, threads: number) {
    this.threads = threads;
    this.#context = context;
    this.#workers = Array.from(
      { length: threads - 1 },
      () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
    );
  }

  [Symbol.dispose](): void {
    for (const worker of this.#workers) worker.terminate();
  }

  /** The outputs, in the order of the inputs. `onDone` is told of each job, and whether a worker did it. */
  async map<Kind extends keyof Jobs>(
    kind: Kind,
    inputs: readonly Jobs[Kind]["input"][],
    onDone?: (input: Jobs[Kind]["input"], isElsewhere: boolean) => void,
  ): Promise<Jobs[Kind]["output"][]> {
    const context = this.#context;
    const shared = new Int32Array(new SharedArrayBuffer(8));
    const outputs = new Array(inputs.length);
    const handedBack: number[] = [];
    const errors: unknown[] = [];
    let open = inputs.length;
    let wake = (): void => {};
    const finish = (job: number, output: unknown, isElsewhere: boolean): void => {
      outputs[job] = output;
      open--;
      onDone?.(inputs[job], isElsewhere);
    };
    const hear = ({ job, output, error, isBadInput }: JobReply): void => {
      if (error) errors.push(isBadInput ? badInput(error as Error) : error);
      else if (!output) handedBack.push(job);
      else finish(job, output, true);
      wake();
    };
    const passOnStop = (): void => {
      Atomics.store(shared, STOPPED, Number(context.stop.reason !== undefined));
    };
    const { run: { path, manifest, namedAgents }, host } = context;
    const assignment: Assignment = {
      kind,
      inputs,
      shared,
      path,
      namedAgents,
      manifest: { ...manifest, episodes: [] },
      hostSettings: host.settings,
      divertsLogs: areLogsDiverted(),
    };
    passOnStop();
    context.stop.stopped.addEventListener("abort", passOnStop);
    for (const worker of this.#workers) {
      worker.onmessage = ({ data }) => hear(data);
      worker.onerror = (event) => {
        event.preventDefault();
        hear({ job: -1, error: new Error(event.message) });
      };
      worker.postMessage(assignment);
    }
    while (open > 0 && errors.length === 0) {
      const job = handedBack.pop() ?? Atomics.add(shared, NEXT, 1);
      if (job >= inputs.length) await new Promise<void>((resolve) => wake = resolve);
      else {
        finish(job, await JOBS[kind](context, inputs[job]), false);
        await yieldToEventLoop();
      }
    }
    if (errors.length > 0) throw errors[0];
    return outputs;
  }
}
