import PQueue from "p-queue";
import { messageOf } from "../../input/mod.ts";
import {
  type AttemptLog,
  type AttemptResponse,
  countPictures,
  ModelOutage,
  type ModelSpec,
  withChanges,
} from "../mod.ts";
import type { LocalModels } from "../local/local_models.ts";
import type { Budget, Reservation } from "./budget.ts";
import { CircuitBreaker } from "./circuit_breaker.ts";
import { type Endpoint, resolveEndpoint } from "./endpoint.ts";
import type { Answered, Exchange } from "./exchange.ts";
import { checkSight, type Failure, readResponse, type Refusal } from "./failures.ts";
import { attemptHttp } from "./http.ts";
import { Meter, type MeteredCall } from "./meter.ts";
import { type ParameterHooks, ParameterRepairs } from "./parameters.ts";
import { type PauseHooks, Pauses } from "./pauses.ts";
import { backOff } from "./retries.ts";

export interface ClientHooks extends ParameterHooks, PauseHooks {
  /** Once it aborts, no new attempt starts. */
  readonly stopped?: AbortSignal;
  /** Once it aborts, attempts in flight are given up. */
  readonly cancelled?: AbortSignal;
  /** Told of each attempt that failed in a way that may pass. */
  readonly onRetry?: (failure: string) => void;
  /** Called before each call that has a cost. */
  readonly onSpending?: (spec: ModelSpec) => void;
}

/** The way to one server: it bounds the calls in flight, and makes their attempts. */
export class ModelClient {
  readonly concurrency: number;
  readonly isLocal: boolean;
  readonly #spec: ModelSpec;
  readonly #budget: Budget;
  readonly #hooks: ClientHooks;
  readonly #localModels: LocalModels;
  readonly #queue: PQueue;
  readonly #repairs: ParameterRepairs;
  readonly #breaker: CircuitBreaker;
  readonly #pauses: Pauses;
  readonly #noMoreAttempts: AbortSignal;
  #endpoint: Endpoint | undefined;
  readonly #inFlight = new Set<Promise<unknown>>();
  readonly #meter: Meter;
  readonly #modelsThatTookPictures = new Set<string>();

  constructor(spec: ModelSpec, budget: Budget, hooks: ClientHooks, localModels: LocalModels) {
    this.isLocal = spec.isLocal ?? false;
    this.#localModels = localModels;
    this.concurrency = spec.concurrency;
    this.#spec = spec;
    this.#budget = budget;
    this.#meter = new Meter(budget, hooks.onSpending);
    this.#hooks = hooks;
    this.#repairs = new ParameterRepairs(hooks);
    this.#queue = new PQueue({ concurrency: spec.concurrency });
    this.#breaker = new CircuitBreaker(spec);
    this.#noMoreAttempts = AbortSignal.any([this.#breaker.signal, ...hooks.stopped ? [hooks.stopped] : []]);
    this.#pauses = new Pauses(hooks, this.#noMoreAttempts);
  }

  /** Why it has given up on its server, if it has. */
  get closedReason(): string | undefined {
    return this.#breaker.signal.reason;
  }

  /** Asks until a reply is valid, a failure is final, or the attempts run out. */
  exchange<Reply>(exchange: Exchange<Reply>, log: AttemptLog): Promise<Answered<Reply>> {
    return this.#queue.add(() =>
      this.#retry(exchange, log).catch((error) => {
        // A refused key must close the way before the next call in the queue goes.
        if (!(error instanceof ModelOutage)) this.#breaker.abort(messageOf(error));
        throw error;
      }), { priority: log.priority });
  }

  /** Throws if the server has refused requests and answered none. */
  checkAnswers(): void {
    this.#breaker.checkAnswers();
  }

  async #retry<Reply>(exchange: Exchange<Reply>, log: AttemptLog): Promise<Answered<Reply>> {
    let failed: Failure[] = [];
    while (true) {
      const startMs = performance.now();
      const attempting = this.#attempt(exchange, log);
      this.#inFlight.add(attempting);
      const tried = await attempting.finally(() => this.#inFlight.delete(attempting));
      if (tried === "repaired") continue;
      const mended = "refusal" in tried && exchange.mended?.(tried);
      if (mended) return await this.#retry(mended, log);
      if ("refusal" in tried) return await this.#breaker.giveUp(tried, log, this.#inFlight);
      if ("reply" in tried) return tried;
      this.#hooks.onRetry?.(tried.failure);
      // The operator may have held the run to mend the server, so the call gets all its attempts again.
      if (this.#pauses.wasHeldSince(startMs)) failed = [];
      failed.push(tried);
      await backOff(exchange.spec, failed, this.#breaker, this.#pauses);
    }
  }

  async #attempt<Reply>(
    exchange: Exchange<Reply>,
    log: AttemptLog,
  ): Promise<Answered<Reply> | Failure | Refusal & { attempt: number } | "repaired"> {
    const { spec, request, asked } = exchange;
    const { cancelled: signal } = this.#hooks;
    if (!this.isLocal) this.#endpoint ??= resolveEndpoint(this.#spec);
    const endpoint = this.#endpoint ?? await this.#localEndpoint();
    const metered = { spec, request, body: withChanges(exchange.body, this.#repairs.changesOf(spec)) };
    const reservation = await this.#admit(metered);
    let attempt = -1;
    let sent = "";
    let response: AttemptResponse | undefined;
    try {
      const changes = this.#repairs.changesOf(spec);
      const connection = { endpoint, timeoutMs: spec.timeoutS * 1000, signal, changes };
      response = await attemptHttp(exchange.send, connection, (body) => {
        sent = body;
        attempt = log.sent(body, request);
        if (asked && !body.includes(`"messages":${JSON.stringify(asked.messages)}`)) log.asked(attempt, asked);
      });
      // Left without a response, as after a kill, so that a resumed run sends it under the same number.
      if ("error" in response && signal?.aborted) this.#throwIfStopped();
      log.received(attempt, response);
      const verdict = readResponse(sent, response, exchange.read, spec, endpoint);
      if ("reply" in verdict) {
        this.#breaker.noteAnswer(spec.model);
        this.#pauses.noteAnswer();
        // A call that the server could not read comes with no bill.
        if ("status" in response && response.status < 300) this.#meter.noteAnswer();
      }
      if ("change" in verdict && this.#repairs.adopt(spec, verdict.change!, changes)) return "repaired";
      const hasPictures = countPictures(request) > 0 || Boolean(request.pictureTokens);
      if (hasPictures && !this.#modelsThatTookPictures.has(spec.model)) {
        checkSight(verdict, spec, log.isResumed);
        if ("reply" in verdict) this.#modelsThatTookPictures.add(spec.model);
      }
      return { ...response, ...verdict, attempt, response };
    } finally {
      this.#meter.settle(metered, reservation, response);
    }
  }

  async #localEndpoint(): Promise<Endpoint> {
    this.#throwIfStopped();
    try {
      return await this.#localModels.endpointOf(this.#spec.model);
    } catch (error) {
      this.#throwIfStopped();
      this.#breaker.abort(messageOf(error));
      throw error;
    }
  }

  /** Waits until the call may go, and reserves its likely cost. */
  async #admit(call: MeteredCall): Promise<Reservation> {
    while (!this.#noMoreAttempts.aborted) {
      const obstacle = this.#pauses.obstacle() ?? this.#meter.obstacleTo(call);
      if (!obstacle) break;
      await obstacle;
    }
    this.#throwIfStopped();
    const reservation = this.#meter.reserve(call);
    if (!reservation) throw new ModelOutage(`Stopped: ${this.#budget.exhausted}`);
    return reservation;
  }

  #throwIfStopped(): void {
    const reason = this.#noMoreAttempts.reason ?? this.#budget.exhausted;
    if (reason !== undefined) throw new ModelOutage(`Stopped: ${reason}`);
  }
}
