import { Buffer } from "node:buffer";
import type { ModelRequest } from "../../model/mod.ts";
import type { EpisodeKey } from "../../recording/mod.ts";
import { frameReader, toFrame } from "../codec/frames.ts";
import type { CheckedAction } from "../hosting.ts";

/** One thing that an agent did. */
export type JournalEntry =
  | { readonly type: "started" }
  | { readonly type: "note"; readonly event: string }
  | { readonly type: "ask"; readonly request: ModelRequest }
  | { readonly type?: undefined } & CheckedAction;

/** An episode that an agent did not finish. */
export interface UnfinishedEpisode {
  readonly key: EpisodeKey;
  /** All that it did, or undefined if that did not fit. */
  readonly entries?: readonly JournalEntry[];
}

/** Only the part that is written takes memory. */
export const JOURNAL_MB = 64;
const HEADER_BYTES = 8;
const [LENGTH, IS_FULL] = [0, 1];

const encoder = new TextEncoder();

/** What an agent has done in its current episode, in memory that another thread can read if this one hangs. */
export class Journal {
  readonly memory: SharedArrayBuffer;
  /** The length is zero outside an episode. */
  readonly #header: Int32Array;
  readonly #frames: Uint8Array;

  constructor(memory = new SharedArrayBuffer(JOURNAL_MB * 2 ** 20)) {
    this.memory = memory;
    this.#header = new Int32Array(memory, 0, 2);
    this.#frames = new Uint8Array(memory, HEADER_BYTES);
  }

  begin(key: EpisodeKey): void {
    this.clear();
    this.#write(key);
  }

  add(entry: JournalEntry): void {
    if (this.#header[LENGTH] > 0 && !this.#header[IS_FULL]) this.#write(entry);
  }

  clear(): void {
    this.#header.fill(0);
  }

  read(): UnfinishedEpisode | undefined {
    const rows: unknown[] = [];
    frameReader(({ json }) => rows.push(json))(
      Buffer.from(this.#frames.subarray(0, Atomics.load(this.#header, LENGTH))),
    );
    const [key, ...entries] = rows as [EpisodeKey?, ...JournalEntry[]];
    return key && { key, entries: this.#header[IS_FULL] ? undefined : entries };
  }

  #write(row: object): void {
    const { line, bytes } = toFrame(row);
    let at = this.#header[LENGTH];
    const { read, written } = encoder.encodeInto(line, this.#frames.subarray(at));
    at += written;
    const end = bytes.reduce((sum, { length }) => sum + length, at);
    if (read < line.length || end > this.#frames.length) return void Atomics.store(this.#header, IS_FULL, 1);
    for (const array of bytes) {
      this.#frames.set(array, at);
      at += array.length;
    }
    Atomics.store(this.#header, LENGTH, end);
  }
}
