import { quote } from "../../input/mod.ts";
import { type AttemptLog, ModelOutage, type ModelSpec, REFUSES_ALL, WAS_REFUSED } from "../mod.ts";
import { cannotAsk, type Refusal } from "./failures.ts";

/** Until a server has answered, a refusal is taken to hold for every request. Lengths vary, so those get this many tries. */
const MAX_FIRST_TOO_LONG = 3;
/** A server that has answered, and then calls this many episodes' requests invalid, now refuses everything. */
const MAX_INVALID_IN_A_ROW = 8;
/** After this many calls have used up their attempts, the server is taken to be down. */
const MAX_OUTAGES_IN_A_ROW = 3;

/**
 * A call that uses up its attempts makes its episode an `error`, and {@link MAX_OUTAGES_IN_A_ROW} in a row give the
 * server up. A 400, 413 or 422, a model's `refusal` or a content filter makes it an `error` with no second try, and
 * {@link MAX_INVALID_IN_A_ROW} in a row give the server up. Before a server has answered anything, a 400, 413 or 422
 * exits with 2: at once, or after {@link MAX_FIRST_TOO_LONG} episodes if the request was too long.
 *
 * @reference Model calls
 */
export class CircuitBreaker extends AbortController {
  readonly modelsThatAnswered = new Set<string>();
  readonly serverName: string;
  readonly #spec: ModelSpec;
  readonly #firstRefusals: { readonly refusal: string; readonly file?: string }[] = [];
  #outagesInARow = 0;
  #invalidInARow = 0;

  constructor(spec: ModelSpec) {
    super();
    this.#spec = spec;
    this.serverName = spec.entry === undefined ? "the server" : `the server of ${quote(spec.entry)}`;
  }

  trip(behaviour: string): void {
    this.abort(`${this.serverName} ${behaviour}`);
  }

  noteAnswer(model: string): void {
    this.modelsThatAnswered.add(model);
    this.#outagesInARow = 0;
    this.#invalidInARow = 0;
  }

  noteOutage(failure: string): void {
    this.#outagesInARow++;
    if (this.#outagesInARow >= MAX_OUTAGES_IN_A_ROW) this.trip(`keeps failing (${failure})`);
  }

  /** A refused request costs its episode. One from a resumed episode says nothing new about the server. */
  async giveUp(
    { refusal, kind, attempt }: Refusal & { attempt: number },
    log: AttemptLog,
    inFlight: Set<unknown>,
  ): Promise<never> {
    const file = log.requestFile(attempt);
    if (this.modelsThatAnswered.size === 0 && !log.isResumed && kind !== "declined") {
      this.#firstRefusals.push({ refusal, file });
      await Promise.allSettled(inFlight);
      if (kind === "invalid" || this.#firstRefusals.length >= MAX_FIRST_TOO_LONG) this.checkAnswers();
    }
    if (kind !== "too_long" && !log.isResumed) {
      this.#invalidInARow++;
      if (this.#invalidInARow >= MAX_INVALID_IN_A_ROW) this.trip(REFUSES_ALL + refusal);
    }
    throw new ModelOutage((file ?? "The request") + WAS_REFUSED + refusal);
  }

  /** Throws if the server has refused requests and answered none. */
  checkAnswers(): void {
    if (this.modelsThatAnswered.size > 0 || this.#firstRefusals.length === 0) return;
    const [{ refusal, file }, ...others] = this.#firstRefusals;
    const mayBeAlone = file !== undefined && others.length === 0;
    const advice = mayBeAlone ? `. If it refuses only ${file}, a resume goes on with the other episodes` : "";
    throw cannotAsk(this.#spec, refusal + advice);
  }
}
