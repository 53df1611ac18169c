import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { badInput, jsonOrText, quote } from "../../input/mod.ts";
import { HF_PREFIX, LoadFailure, ModelOutage, type Weights, weightsSchema } from "../mod.ts";

/** The interpreter that runs `hf:` models, and all the environment that it may see. */
export interface Python {
  readonly command: string;
  readonly env: Readonly<Record<string, string>>;
}

export interface ServerOptions {
  readonly python: Python;
  /** What the run has used so far. Its commit is loaded, in its precision unless the user names another. */
  readonly earlier?: Weights;
  readonly onProgress: (step: string) => void;
}

/** A server that has loaded its model. */
export interface Loaded {
  readonly port: number;
  readonly weights: Weights;
}

const SCRIPT = "../../python/serve_model.py";
const DTYPE_VARIABLE = "NAVEVAL_HF_DTYPE";
/** Has glibc keep the memory of freed tensors. Faulting it in again takes a tenth of the time to read a picture. */
const MALLOC_SETTINGS = { MALLOC_MMAP_THRESHOLD_: String(2 ** 25), MALLOC_TRIM_THRESHOLD_: String(2 ** 30) };
const MAX_REASON_LENGTH = 600;

const messageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("progress"), step: z.string() }),
  z.object({ type: z.literal("error"), reason: z.string() }),
  z.object({ type: z.literal("ready"), port: z.int().min(1).max(65_535), weights: weightsSchema }),
]);

function cannotLoad(model: string, reason: string): Error {
  const shown = reason.replace(/\s+/g, " ").trim().slice(0, MAX_REASON_LENGTH);
  return badInput(new LoadFailure(`Cannot load the model ${quote(model)} as ${shown}`));
}

/** One model's server. It ends by itself when its standard input closes, and so cannot outlive this process. */
export class ServerProcess implements AsyncDisposable {
  readonly loaded: Promise<Loaded>;
  /** How it ended, once it has. */
  ending: string | undefined;
  readonly #child: ChildProcess;
  readonly #ended = Promise.withResolvers<void>();
  readonly #loading = Promise.withResolvers<Loaded>();

  constructor(model: string, { python, earlier, onProgress }: ServerOptions) {
    if (Deno.permissions.querySync({ name: "run" }).state !== "granted") {
      throw cannotLoad(model, "Deno must be started with --allow-run");
    }
    this.loaded = this.#loading.promise;
    const script = fileURLToPath(new URL(SCRIPT, import.meta.url));
    const pin = earlier ? ["--revision", earlier.revision] : [];
    const dtype = python.env[DTYPE_VARIABLE] || earlier?.dtype;
    this.#child = spawn(python.command, ["-B", script, ...pin, "--", model.slice(HF_PREFIX.length)], {
      // In a group of its own, it is spared the terminal's Ctrl-C, and may finish the request that it has.
      detached: Deno.build.os !== "windows",
      env: { ...MALLOC_SETTINGS, ...python.env, ...dtype && { [DTYPE_VARIABLE]: dtype } },
      stdio: ["pipe", "pipe", "inherit"],
    });
    const onEnd = (ending: string): void => {
      this.ending ??= ending;
      this.#loading.reject(cannotLoad(model, ending));
      this.#ended.resolve();
    };
    this.#child.on("error", (error) => {
      const reason = "code" in error && error.code === "ENOENT" ? "it does not exist" : error.message;
      onEnd(`${quote(python.command)} cannot be started (${reason}): name a Python with --python`);
    });
    this.#child.on("close", (code, signal) => {
      const hint = signal === "SIGKILL" ? ", as it does when memory runs out" : "";
      onEnd(`its process ended with ${signal ?? `exit code ${code}`}${hint}`);
    });
    if (!this.#child.stdout) return;
    createInterface({ input: this.#child.stdout }).on("line", (line) => {
      // A line may not be ours, such as the banner of a script that wraps Python.
      const { data: message } = messageSchema.safeParse(jsonOrText(line));
      if (message?.type === "progress") onProgress(message.step);
      if (message?.type === "error") this.#loading.reject(cannotLoad(model, message.reason));
      if (message?.type === "ready") this.#loading.resolve(message);
    });
  }

  /** Ends the process, and waits until its memory is free. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#loading.reject(new ModelOutage("Stopped while the model was loading"));
    this.#child.stdin?.destroy();
    this.#child.stdout?.destroy();
    if (this.ending === undefined) this.#child.kill("SIGKILL");
    await this.#ended.promise;
  }
}
