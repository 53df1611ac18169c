const NOBODY = 0;
const MAIN_THREAD = -1;

export function sharedNumbers(count: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));
}

/** Takes the first job from `from` on that no thread has; -1 if there is none. */
export function takeJob(owners: Int32Array, id: number, from = 0): number {
  for (let job = from; job < owners.length; job++) {
    if (Atomics.compareExchange(owners, job, NOBODY, id) === NOBODY) return job;
  }
  return -1;
}

/** Who has each job of a list, as the main thread sees it. A thread takes the next as it comes free, so none waits. */
export class JobBoard {
  /** For each job, the id of the thread that has taken it. Workers share it. */
  readonly owners: Int32Array;
  /** The jobs that have no output yet. */
  readonly open: Set<number>;

  constructor(count: number) {
    this.owners = sharedNumbers(count);
    this.open = new Set(this.owners.keys());
  }

  handToMain(job: number): void {
    Atomics.store(this.owners, job, MAIN_THREAD);
  }

  /** Lets any thread take what a worker has left unfinished. */
  release(workerId: number): void {
    for (const job of this.open) Atomics.compareExchange(this.owners, job, workerId, NOBODY);
  }

  /** A job for the main thread, or -1. Those that a worker has handed back or left behind come first. */
  nextForMain(workerIds: readonly number[], mayTakeNew: boolean): number {
    const others = [NOBODY, ...workerIds];
    const left = this.open.values().find((job) => !others.includes(Atomics.load(this.owners, job)));
    return left ?? (mayTakeNew ? takeJob(this.owners, MAIN_THREAD) : -1);
  }
}
