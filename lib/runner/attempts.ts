import { type Call, judge, type ModelRequest, type Outcome, type Trace } from "../model/mod.ts";
import type { EpisodeFolder, RecordedAttempt } from "../recording/mod.ts";

/** What was asked, as a server gets it: the SDK writes numbers that JSON lacks as text. */
function gistOf({ state, questions }: ModelRequest): string {
  return JSON.stringify(
    { state, questions },
    (_key, value) => typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
}

/** An episode's attempts: those on disk from before, and new ones, which it numbers and writes. */
export class Attempts implements Trace {
  readonly #folder: EpisodeFolder | undefined;
  readonly #numbers: Set<number>;
  /** Earlier attempts that brought a reply and are not yet used, by what they asked. */
  readonly #unused: Map<string, RecordedAttempt[]>;
  #next = 0;

  /** With no folder, nothing is written. */
  constructor(folder?: EpisodeFolder, earlier: readonly RecordedAttempt[] = []) {
    this.#folder = folder;
    this.#numbers = new Set(earlier.map(({ number }) => number));
    const answered = earlier.filter(({ outcome }) => "status" in outcome && outcome.status < 300);
    this.#unused = Map.groupBy(answered, ({ request }) => gistOf(request));
  }

  get count(): number {
    return this.#numbers.size;
  }

  /** The reply that this episode has already paid for, if it asked just this before. Each serves once. */
  recall(request: ModelRequest, model: string): Call | undefined {
    const same = this.#unused.size > 0 && this.#unused.get(gistOf(request));
    const pictures = Object.values(request.images ?? {});
    while (
      same && same.length > 0 && pictures.every((png) => JSON.stringify(same[0].request).includes(png.toBase64()))
    ) {
      const { number, outcome } = same.shift()!, verdict = judge(outcome, request.questions, model);
      if ("reply" in verdict) return { ...verdict.reply, attempt: number, latencyS: outcome.latencyS };
    }
    return undefined;
  }

  sent(body: string, { images }: ModelRequest): number {
    while (this.#numbers.has(this.#next)) this.#next++;
    this.#folder?.writeRequest(this.#next, body, Object.values(images ?? {}));
    this.#numbers.add(this.#next);
    return this.#next;
  }

  received(attempt: number, outcome: Outcome): void {
    this.#folder?.writeResponse(attempt, outcome);
  }
}
