import process from "node:process";
import { getHeapStatistics } from "node:v8";
import { parentPort, Worker } from "node:worker_threads";
import { type ChildNews, ChildProcesses } from "./child_processes.ts";

/**
 * A TypeScript agent may hold as much as V8 allows a heap, which is about 4 GB on a large machine, and as much again in
 * typed arrays. `DENO_V8_FLAGS=--max-old-space-size=MB` sets it. Past it, the episode is an `error`, since earlier
 * episodes may have leaked the memory, and the next loads the agent afresh. Typed arrays are counted between decisions,
 * and within one only under the `eval` task's `--v8-flags`. A twin may run on the main thread, which has no such
 * protection.
 *
 * @reference Agents
 */
export const MEMORY_LIMIT_MB: number = Math.floor(getHeapStatistics().heap_size_limit / 2 ** 20);

const MEMORY_CHECK_MS = 50;
const OUT_OF_MEMORY_CODE = 12;

/** Taken before `guardProcess` replaces it. On a thread, it ends only that thread. */
const { exit } = process;

/** Deno visits each property of a message, even each number of a typed array, but does not look into a set. */
function boxed(message: unknown): Set<unknown> {
  return new Set([message]);
}

export interface ThreadListener<Message> {
  onMessage(message: Message): void;
  onError(error: Error): void;
  /** The thread has ended, and its memory is free. */
  onOutOfMemory(): void;
}

/** A thread that may run an agent's code. The processes that it reports end with it. */
export class Thread<Message extends object> {
  /** A web worker whose heap is full aborts the whole process, where one of Node's with a limit ends alone. */
  readonly #worker: Worker;
  readonly #children = new ChildProcesses();
  #isClosed = false;

  constructor(module: URL, listener: ThreadListener<Message>) {
    const runOutOfMemory = (): void => {
      this.close();
      listener.onOutOfMemory();
    };
    this.#worker = new Worker(module, { resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB } });
    this.#worker.on("message", ([message]: Set<Message | ChildNews>) => {
      if ("childMark" in message) this.#children.hear(message);
      else if (!this.#isClosed) listener.onMessage(message);
    });
    this.#worker.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "ERR_WORKER_OUT_OF_MEMORY") runOutOfMemory();
      else listener.onError(error);
    });
    this.#worker.on("exit", (code) => {
      if (code === OUT_OF_MEMORY_CODE) runOutOfMemory();
    });
  }

  send(message: unknown): void {
    this.#worker.postMessage(boxed(message));
  }

  close(): void {
    this.#isClosed = true;
    this.#worker.terminate();
    this.#children.kill();
  }
}

/** To be called on a {@linkcode Thread}. Ends it once it holds too much, as typed arrays lie outside its heap. */
export function limitMemory(limitMb: number = MEMORY_LIMIT_MB): void {
  setInterval(() => {
    const { heapUsed, external } = Deno.memoryUsage();
    if (Math.max(heapUsed, external) > limitMb * 2 ** 20) exit(OUT_OF_MEMORY_CODE);
  }, MEMORY_CHECK_MS);
}

export function sendToParent(message: unknown): void {
  parentPort!.postMessage(boxed(message));
}

export function onParentMessage<Message>(hear: (message: Message) => void): void {
  parentPort!.on("message", ([message]: Set<Message>) => hear(message));
}
