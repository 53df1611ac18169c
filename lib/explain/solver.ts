import { recordAnswers } from "../agent_host/mod.ts";
import { pickOf } from "../grade/mod.ts";
import { type Backend, twinAnswers, twinCall } from "../model/backends/mod.ts";
import type { Answers, ModelRequest, Twin } from "../model/mod.ts";
import type { RandomState } from "../random/mod.ts";
import { NO_MODEL, requestKey, requestStream } from "../runner/mod.ts";
import { type Sample, stateFields } from "./findings/mod.ts";

/** A request with the twin's answers. What only some flaws need is worked out when it is first read. */
export class SolvedRequest {
  readonly key: string;
  readonly request: ModelRequest;
  readonly right: Answers;
  readonly #seed: number;
  #picks: Map<string, string> | undefined;
  #fields: Sample["fields"] | undefined;
  #stream: RandomState | undefined;

  constructor(key: string, twin: Twin, seed: number) {
    const [state, questions] = JSON.parse(key);
    this.key = key;
    this.request = { state, questions };
    this.right = twinAnswers(twin, this.request);
    this.#seed = seed;
  }

  get picks(): ReadonlyMap<string, string> {
    this.#picks ??= new Map(
      Object.entries(recordAnswers({ answers: this.right, withoutProbabilities: [] }))
        .map(([id, answer]) => [id, pickOf(answer)]),
    );
    return this.#picks;
  }

  get fields(): Sample["fields"] {
    this.#fields ??= stateFields(this.request.state);
    return this.#fields;
  }

  get stream(): RandomState {
    this.#stream ??= requestStream(this.#seed, this.key);
    return this.#stream;
  }
}

/** Asks the twin each request of an episode once. Its flawed copies set off alike, and a stuck robot repeats itself. */
export class Solver {
  readonly #twin: Twin;
  readonly #seed: number;
  readonly #solved = new Map<string, SolvedRequest>();

  constructor(twin: Twin, seed: number) {
    this.#twin = twin;
    this.#seed = seed;
  }

  backend(answer: (solved: SolvedRequest) => Answers): Backend {
    const solve = (key: string): SolvedRequest => new SolvedRequest(key, this.#twin, this.#seed);
    return {
      ...NO_MODEL,
      // deno-lint-ignore require-await -- a failure must come as a rejection, as a server's does
      ask: async (request) => twinCall(answer(this.#solved.getOrInsertComputed(requestKey(request), solve)), 0),
    };
  }
}
