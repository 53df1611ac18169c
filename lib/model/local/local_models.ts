import { quote } from "../../input/mod.ts";
import type { Endpoint } from "../client/endpoint.ts";
import { ModelOutage, type Weights } from "../mod.ts";
import { type Python, ServerProcess } from "./server_process.ts";

export interface LocalModelOptions {
  /** Called only when a model is first needed. */
  readonly python: () => Python;
  /** The weights that a run has used so far, by model. */
  readonly weights?: Readonly<Record<string, Weights>>;
  /** May throw, to refuse the weights before they answer anything. */
  readonly onLoaded?: (model: string, weights: Weights) => void;
  readonly onActivity?: (activity: string) => void;
}

interface Running {
  readonly model: string;
  readonly server: ServerProcess;
  readonly endpoint: Endpoint;
}

/** Starts the servers of `hf:` models as they are needed. One runs at a time, and so has all the memory and cores. */
export class LocalModels {
  readonly #options: LocalModelOptions;
  readonly #stopped: AbortSignal | undefined;
  #server: ServerProcess | undefined;
  #running: Running | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();

  /** Once `stopped` aborts, no model loads any further. */
  constructor(options: LocalModelOptions, stopped?: AbortSignal) {
    this.#options = options;
    this.#stopped = stopped;
  }

  /** Where a model answers, once it has loaded. Loading has no time limit, since it may include a download. */
  endpointOf(model: string): Promise<Endpoint> {
    const turn = this.#lastTurn.then(() => this.#connect(model));
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  /** Ends the server that is running, if any. */
  async close(): Promise<void> {
    const server = this.#server;
    this.#server = undefined;
    this.#running = undefined;
    await server?.[Symbol.asyncDispose]();
  }

  async #connect(model: string): Promise<Endpoint> {
    const running = this.#running?.model === model ? this.#running : await this.#load(model);
    const { ending } = running.server;
    if (ending !== undefined) throw new ModelOutage(`the model ${quote(model)} is lost: ${ending}`);
    return running.endpoint;
  }

  async #load(model: string): Promise<Running> {
    const { python, weights, onLoaded, onActivity } = this.#options;
    await this.close();
    if (this.#stopped?.aborted) throw new ModelOutage(`Stopped: ${this.#stopped.reason}`);
    const server = new ServerProcess(model, {
      python: python(),
      earlier: weights?.[model],
      onProgress: (step) => onActivity?.(`Loading ${model}: ${step}`),
    });
    this.#server = server;
    const giveUp = (): void => void server[Symbol.asyncDispose]();
    this.#stopped?.addEventListener("abort", giveUp);
    const loaded = await server.loaded.finally(() => this.#stopped?.removeEventListener("abort", giveUp));
    onLoaded?.(model, loaded.weights);
    onActivity?.(`Asking ${model}`);
    this.#running = { model, server, endpoint: { baseUrl: `http://127.0.0.1:${loaded.port}`, imageForm: "images" } };
    return this.#running;
  }
}
