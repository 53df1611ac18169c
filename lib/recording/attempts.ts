import type { AttemptLog, AttemptResponse, ChatRequest, ModelRequest, RecordedAttempt } from "../model/mod.ts";
import type { EpisodeFolder } from "./episode_folder.ts";

/** An episode's attempts: those on disk from before, and new ones, which it numbers and writes. */
export class Attempts implements AttemptLog {
  priority = 0;
  readonly isResumed: boolean;
  readonly #folder: EpisodeFolder | undefined;
  readonly #numbers: Set<number>;
  readonly #answered: readonly RecordedAttempt[];
  #unusedByKey: Map<string, RecordedAttempt[]> | undefined;
  #next = 0;

  /** With no folder, nothing is written. */
  constructor(folder?: EpisodeFolder, earlier: readonly RecordedAttempt[] = []) {
    this.#folder = folder;
    this.isResumed = earlier.some(({ response }) => "status" in response);
    this.#numbers = new Set(earlier.map(({ number }) => number));
    this.#answered = earlier.filter(({ response }) => "status" in response && !response.isDoubted);
  }

  get count(): number {
    return this.#numbers.size;
  }

  requestFile(attempt: number): string | undefined {
    return this.#folder?.requestFile(attempt);
  }

  takeAnswered(key: () => string, keyOf: (sent: object) => string): RecordedAttempt | undefined {
    if (this.#answered.length === 0) return undefined;
    this.#unusedByKey ??= Map.groupBy(this.#answered, ({ sent }) => keyOf(sent));
    return this.#unusedByKey.get(key())?.shift();
  }

  sent(body: string, { images }: ModelRequest): number {
    while (this.#numbers.has(this.#next)) this.#next++;
    this.#folder?.writeRequest(this.#next, body, Object.values(images ?? {}));
    this.#numbers.add(this.#next);
    return this.#next;
  }

  received(attempt: number, response: AttemptResponse): void {
    this.#folder?.writeResponse(attempt, response);
  }

  asked(attempt: number, request: ModelRequest | ChatRequest): void {
    this.#folder?.writeAsked(attempt, request);
  }
}
