import type { ModelRequest } from "../model/mod.ts";
import type { EpisodeKey, RecordedAction } from "../recording/mod.ts";

/** One thing that an agent did. A request's pictures are in base64. */
export type JournalEntry =
  | { readonly hasStarted: true }
  | { readonly note: string }
  | { readonly ask: ModelRequest }
  | { readonly action: RecordedAction; readonly strayField?: string; readonly hasRecheck?: true };

/** All that an agent did in an episode that it did not finish. */
export interface UnfinishedEpisode {
  readonly key: EpisodeKey;
  readonly entries: readonly JournalEntry[];
}

/** Only the part that is written takes memory. */
const JOURNAL_BYTES = 64 * 2 ** 20;
const LENGTH_BYTES = 4;

const encoder = new TextEncoder();

/** What an agent has done in its current episode, in memory that another thread can read if this one hangs. */
export class Journal {
  readonly memory: SharedArrayBuffer;
  /** Zero outside an episode, and in one that does not fit. */
  readonly #length: Int32Array;
  readonly #lines: Uint8Array;

  constructor(memory = new SharedArrayBuffer(JOURNAL_BYTES)) {
    this.memory = memory;
    this.#length = new Int32Array(memory, 0, 1);
    this.#lines = new Uint8Array(memory, LENGTH_BYTES);
  }

  begin(key: EpisodeKey): void {
    this.#write(key, 0);
  }

  add(entry: JournalEntry): void {
    if (this.#length[0] > 0) this.#write(entry, this.#length[0]);
  }

  clear(): void {
    Atomics.store(this.#length, 0, 0);
  }

  read(): UnfinishedEpisode | undefined {
    const text = new TextDecoder().decode(this.#lines.slice(0, Atomics.load(this.#length, 0)));
    const lines = text.split("\n").slice(0, -1);
    const [key, ...entries] = lines.map((line) => JSON.parse(line));
    return key && { key, entries };
  }

  #write(row: object, at: number): void {
    const line = `${JSON.stringify(row)}\n`;
    const { read, written } = encoder.encodeInto(line, this.#lines.subarray(at));
    Atomics.store(this.#length, 0, read === line.length ? at + written : 0);
  }
}
