import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { parseJson, quote, reasonOf, refuse, validate } from "../input/mod.ts";

/** All that a run's folder holds until its last episode is over. */
export const JOURNAL = "calls.jsonl";
const LOCK = ".mcp-lock";
export const JOURNAL_FILES = [JOURNAL, LOCK];

const callSchema = z.object({ name: z.string(), given: z.record(z.string(), z.unknown()), thoughtS: z.number() });
const lineSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("plan"), hash: z.string() }),
  z.object({ type: z.literal("begin") }),
  callSchema.extend({ type: z.literal("call") }),
  z.object({ type: z.literal("seed"), seed: z.int().min(0), isRedrawn: z.boolean().optional() }),
]);

type Line = z.infer<typeof lineSchema>;

/** A client's call of a tool, with the real time that it took to make. */
export type ClientCall = z.infer<typeof callSchema>;

/** An episode that has begun, and so can never begin again. */
export interface Begun {
  calls: ClientCall[];
  /** In a fresh suite, the seed of its scene, once the episode is over. */
  seed?: number;
}

/** The lock is the system's, so it ends with the process. */
function claim(folder: string): Deno.FsFile {
  const action = `keep a run in ${quote(folder)}`;
  let isFree: boolean;
  try {
    Deno.mkdirSync(folder, { recursive: true });
    isFree = existsSync(join(folder, JOURNAL)) || [...Deno.readDirSync(folder)].every(({ name }) => name === LOCK);
  } catch (error) {
    refuse(action, reasonOf(error));
  }
  if (!isFree) refuse(action, "it is in use: choose a new or empty folder");
  const lock = Deno.openSync(join(folder, LOCK), { create: true, write: true });
  if (lock.tryLockSync(true)) return lock;
  lock.close();
  refuse(action, "another server is using it");
}

/** What the client has done, written before it takes effect. The episodes follow from it, and it names no case. */
export class Journal implements Disposable {
  readonly folder: string;
  readonly episodes: Begun[] = [];
  readonly #path: string;
  readonly #lock: Deno.FsFile;
  #planHash: string | undefined;

  constructor(folder: string) {
    this.folder = folder;
    this.#path = join(folder, JOURNAL);
    this.#lock = claim(folder);
    try {
      if (existsSync(this.#path)) this.#read();
    } catch (error) {
      this.#lock.close();
      throw error;
    }
  }

  [Symbol.dispose](): void {
    // Left behind, the lock of a run that was never planned would keep `eval` out of the folder.
    if (!existsSync(this.#path)) rmSync(join(this.folder, LOCK), { force: true });
    this.#lock.close();
  }

  /** Until an episode has begun, the folder is as good as empty. */
  keepTo(hash: string): void {
    if (hash === this.#planHash) return;
    if (this.episodes.length === 0) return this.add({ type: "plan", hash });
    refuse(
      `go on with ${quote(this.folder)}`,
      "it began with other flags, scenes, tasks or another naveval: use those, or choose another --out",
    );
  }

  add(line: Line): void {
    appendFileSync(this.#path, `${JSON.stringify(line)}\n`);
    this.#apply(line);
  }

  #read(): void {
    const bytes = Deno.readFileSync(this.#path);
    // A line that a kill or a full disk cut short never took effect.
    const whole = bytes.subarray(0, bytes.lastIndexOf("\n".charCodeAt(0)) + 1);
    for (const text of new TextDecoder().decode(whole).split("\n").slice(0, -1)) {
      this.#apply(validate(lineSchema, parseJson(text, this.#path), `read ${quote(this.#path)}`));
    }
    if (whole.length < bytes.length) Deno.truncateSync(this.#path, whole.length);
  }

  #apply(line: Line): void {
    const episode = this.episodes.at(-1);
    if (line.type === "plan") this.#planHash = line.hash;
    else if (line.type === "begin") this.episodes.push({ calls: [] });
    else if (!episode) {
      refuse(`read ${quote(this.#path)}`, `a ${quote(line.type)} must follow a "begin": none is there`);
    } else if (line.type === "call") episode.calls.push(line);
    else {
      episode.seed = line.seed;
      // Those calls were made in another scene.
      if (line.isRedrawn) episode.calls = [];
    }
  }
}
