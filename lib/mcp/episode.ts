import type { AgentHost } from "../agent_host/mod.ts";
import type { ChatRequest } from "../model/mod.ts";
import { Attempts, type EpisodeKey, type RunPlan } from "../recording/mod.ts";
import { driveEpisode, episodeSetup } from "../runner/mod.ts";
import { clientBackend } from "./backend.ts";
import type { ClientCall } from "./journal.ts";

/** An episode in memory, which stands still between the client's calls. */
export class OpenEpisode {
  /** Once it is over, the results that no request carried. */
  lastResults: readonly string[] = [];
  #asked = Promise.withResolvers<ChatRequest | undefined>();
  #answered = Promise.withResolvers<ClientCall | undefined>();

  constructor(run: RunPlan, key: EpisodeKey, host: AgentHost) {
    const backend = clientBackend(run.arm(key.arm), new Attempts(), (request) => {
      this.#answered = Promise.withResolvers();
      this.#asked.resolve(request);
      return this.#answered.promise;
    });
    episodeSetup(run, key, host).then((setup) => driveEpisode({ ...setup, backend })).then(
      ({ end }) => {
        this.lastResults = end.toolResults ?? [];
        this.#asked.resolve(undefined);
      },
      (error) => this.#asked.reject(error),
    );
  }

  /** The conversation so far; undefined once the episode is over. */
  get request(): Promise<ChatRequest | undefined> {
    return this.#asked.promise;
  }

  /** Answers the pending request, and gives the next. With no call, the robot gives up. */
  async answer(call: ClientCall | undefined): Promise<ChatRequest | undefined> {
    if (!await this.request) return undefined;
    this.#asked = Promise.withResolvers();
    this.#answered.resolve(call);
    return await this.request;
  }
}
