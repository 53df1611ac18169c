import { type LocalModelOptions, LocalModels } from "../local/local_models.ts";
import type { ModelSpec } from "../mod.ts";
import { Budget, type Caps } from "./budget.ts";
import { type ClientHooks, ModelClient } from "./client.ts";

/** The clients of one command. Each entry of a models file and each `hf:` model has its own, and the rest share one. */
export class ModelClients implements AsyncDisposable {
  readonly budget: Budget;
  readonly localModels: LocalModels;
  readonly #hooks: ClientHooks;
  readonly #clients = new Map<string | undefined, ModelClient>();

  constructor(caps: Caps, hooks: ClientHooks, local: LocalModelOptions) {
    this.localModels = new LocalModels(local, hooks.stopped);
    this.budget = new Budget(caps);
    this.#hooks = hooks;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.localModels.close();
  }

  clientFor(spec: ModelSpec): ModelClient {
    const key = spec.entry ?? (spec.isLocal ? spec.model : undefined);
    return this.#clients.getOrInsertComputed(
      key,
      () => new ModelClient(spec, this.budget, this.#hooks, this.localModels),
    );
  }

  /** Why some model can no longer be asked: a cap, or the servers that were given up on. */
  get problem(): string | undefined {
    const reasons = [...this.#clients.values()].flatMap(({ closedReason }) => closedReason ?? []);
    return this.budget.exhausted ?? (reasons.join("; ") || undefined);
  }

  /** Whether no model at all can be asked any more. */
  get areAllUnavailable(): boolean {
    const clients = [...this.#clients.values()];
    return this.budget.exhausted !== undefined || (clients.length > 0 && clients.every((one) => one.closedReason));
  }
}
