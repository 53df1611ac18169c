import PQueue from "p-queue";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, quote } from "../../input/mod.ts";
import {
  type AttemptLog,
  type AttemptResponse,
  ModelOutage,
  type ModelSpec,
  REFUSES_ALL,
  WAS_REFUSED,
  withChanges,
} from "../mod.ts";
import type { LocalModels } from "../local/local_models.ts";
import type { Budget, Reservation } from "./budget.ts";
import { type Endpoint, resolveEndpoint } from "./endpoint.ts";
import type { Answered, Exchange } from "./exchange.ts";
import { cannotAsk, type Failure, readResponse, type Refusal } from "./failures.ts";
import { attemptHttp } from "./http.ts";
import { Meter, type MeteredCall } from "./meter.ts";
import { type ParameterHooks, ParameterRepairs } from "./parameters.ts";

export interface ClientHooks extends ParameterHooks {
  /** Once it aborts, no new attempt starts. */
  readonly stopped?: AbortSignal;
  /** Once it aborts, attempts in flight are given up. */
  readonly cancelled?: AbortSignal;
  /** Told of each attempt that failed in a way that may pass. */
  readonly onRetry?: (failure: string) => void;
  /** While an operator holds the run, no attempt starts. */
  readonly isHeld?: () => boolean;
  /** Called before each call that has a cost. */
  readonly onSpending?: (spec: ModelSpec) => void;
}

interface Failed extends Failure {
  readonly retryAfterS?: number;
}

interface Refused extends Refusal {
  readonly attempt: number;
}

/** More attempts ride out a longer fault, but take longer to report a dead server. */
const MAX_FAILURES = 4;
/** Until a server has answered, a refusal is taken to hold for every request. Lengths vary, so those get this many tries. */
const MAX_FIRST_TOO_LONG = 3;
/** A server that has answered, and then calls this many episodes' requests invalid, now refuses everything. */
const MAX_INVALID_IN_A_ROW = 8;
const FIRST_BACKOFF_S = 0.25;
const HOLD_POLL_S = 0.02;
/** A busy server gets more tries than a broken one, and more still if it says when to come back. */
const MAX_BUSY = 6;
const MAX_BUSY_WITH_WAIT = 12;
/** A server that asks for a longer wait than this is given up on for now. */
const MAX_PAUSE_S = 900;
/** After this many calls have used up their attempts, the server is taken to be down. */
const MAX_OUTAGES_IN_A_ROW = 3;

/** The way to one server: it bounds the calls in flight, retries, pauses, and gives up on a server that stays down. */
export class ModelClient {
  readonly concurrency: number;
  readonly isLocal: boolean;
  readonly #spec: ModelSpec;
  readonly #budget: Budget;
  readonly #hooks: ClientHooks;
  readonly #localModels: LocalModels;
  readonly #queue: PQueue;
  readonly #repairs: ParameterRepairs;
  readonly #closed = new AbortController();
  readonly #noMoreAttempts: AbortSignal;
  #endpoint: Endpoint | undefined;
  #resumeAtMs = 0;
  #heldAtMs = -Infinity;
  #outagesInARow = 0;
  #invalidInARow = 0;
  #isPauseAnnounced = false;
  readonly #modelsThatAnswered = new Set<string>();
  readonly #firstRefusals: { readonly refusal: string; readonly file?: string }[] = [];
  readonly #inFlight = new Set<Promise<unknown>>();
  readonly #meter: Meter;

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
    this.#noMoreAttempts = AbortSignal.any([this.#closed.signal, ...hooks.stopped ? [hooks.stopped] : []]);
  }

  /** Why it has given up on its server, if it has. */
  get closedReason(): string | undefined {
    return this.#closed.signal.reason;
  }

  /** Asks until a reply is valid, a failure is final, or the attempts run out. */
  exchange<Reply>(exchange: Exchange<Reply>, log: AttemptLog): Promise<Answered<Reply>> {
    return this.#queue.add(() =>
      this.#retry(exchange, log).catch((error) => {
        // A refused key must close the way before the next call in the queue goes.
        if (!(error instanceof ModelOutage)) this.#closed.abort(messageOf(error));
        throw error;
      }), { priority: log.priority });
  }

  /** Throws if the server has refused requests and answered none. */
  checkAnswers(): void {
    if (this.#modelsThatAnswered.size > 0 || this.#firstRefusals.length === 0) return;
    const [{ refusal, file }, ...others] = this.#firstRefusals;
    const mayBeAlone = file !== undefined && others.length === 0;
    const advice = mayBeAlone ? `. If it refuses only ${file}, a resume goes on with the other episodes` : "";
    throw cannotAsk(this.#spec, refusal + advice);
  }

  /** A refused request costs its episode. One from a resumed episode says nothing new about the server. */
  async #giveUp({ refusal, kind, attempt }: Refused, log: AttemptLog): Promise<never> {
    const file = log.requestFile(attempt);
    if (this.#modelsThatAnswered.size === 0 && !log.isResumed && kind !== "declined") {
      this.#firstRefusals.push({ refusal, file });
      await Promise.allSettled(this.#inFlight);
      if (kind === "invalid" || this.#firstRefusals.length >= MAX_FIRST_TOO_LONG) this.checkAnswers();
    }
    if (kind !== "too_long" && !log.isResumed) {
      this.#invalidInARow++;
      if (this.#invalidInARow >= MAX_INVALID_IN_A_ROW) this.#close(REFUSES_ALL + refusal);
    }
    throw new ModelOutage((file ?? "The request") + WAS_REFUSED + refusal);
  }

  get #serverName(): string {
    return this.#spec.entry === undefined ? "the server" : `the server of ${quote(this.#spec.entry)}`;
  }

  async #retry<Reply>(exchange: Exchange<Reply>, log: AttemptLog): Promise<Answered<Reply>> {
    const { spec } = exchange;
    let failures = 0;
    let unsupportedReplies = 0;
    let busyReplies = 0;
    while (true) {
      const startMs = performance.now();
      const attempting = this.#attempt(exchange, log);
      this.#inFlight.add(attempting);
      const tried = await attempting.finally(() => this.#inFlight.delete(attempting));
      if (tried === "repaired") continue;
      if ("refusal" in tried) return await this.#giveUp(tried, log);
      if ("reply" in tried) {
        this.#outagesInARow = 0;
        this.#invalidInARow = 0;
        if (this.#resumeAtMs <= performance.now()) this.#isPauseAnnounced = false;
        return tried;
      }
      const { failure, kind, retryAfterS } = tried;
      this.#hooks.onRetry?.(failure);
      // The operator may have held the run to mend the server, so the call gets all its attempts again.
      if (this.#hooks.isHeld?.() || this.#heldAtMs >= startMs) {
        failures = 0;
        unsupportedReplies = 0;
        busyReplies = 0;
      }
      if (kind === "busy") {
        busyReplies++;
        const isHopeless = busyReplies >= (retryAfterS === undefined ? MAX_BUSY : MAX_BUSY_WITH_WAIT);
        if (isHopeless) this.#close(`stays busy (${failure})`);
        else this.#pause(retryAfterS ?? FIRST_BACKOFF_S * 2 ** (busyReplies - 1), failure);
        continue;
      }
      failures++;
      if (kind === "unsupported") unsupportedReplies++;
      if (unsupportedReplies === MAX_FAILURES && !this.#modelsThatAnswered.has(spec.model)) {
        throw cannotAsk(spec, failure);
      }
      if (failures === MAX_FAILURES) {
        this.#outagesInARow++;
        if (this.#outagesInARow >= MAX_OUTAGES_IN_A_ROW) this.#close(`keeps failing (${failure})`);
        throw new ModelOutage(`No reply after ${failures + busyReplies} attempts: ${failure}`);
      }
      if (retryAfterS) this.#pause(retryAfterS, failure);
      else await this.#wait(retryAfterS ?? FIRST_BACKOFF_S * 2 ** (failures - 1));
    }
  }

  async #attempt<Reply>(
    exchange: Exchange<Reply>,
    log: AttemptLog,
  ): Promise<Answered<Reply> | Failed | Refused | "repaired"> {
    const { spec, request } = exchange;
    const { cancelled: signal } = this.#hooks;
    const endpoint = this.isLocal ? await this.#localEndpoint() : this.#remoteEndpoint();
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
      });
      // Left without a response, as after a kill, so that a resumed run sends it under the same number.
      if ("error" in response && signal?.aborted) this.#throwIfStopped();
      log.received(attempt, response);
      const verdict = readResponse(sent, response, exchange.read, spec, endpoint);
      if ("reply" in verdict) this.#modelsThatAnswered.add(spec.model);
      if ("change" in verdict && this.#repairs.adopt(spec, verdict.change!, changes)) return "repaired";
      return { ...response, ...verdict, attempt, response };
    } finally {
      this.#meter.settle(metered, reservation, response);
    }
  }

  #remoteEndpoint(): Endpoint {
    this.#endpoint ??= resolveEndpoint(this.#spec);
    return this.#endpoint;
  }

  async #localEndpoint(): Promise<Endpoint> {
    this.#throwIfStopped();
    try {
      return await this.#localModels.endpointOf(this.#spec.model);
    } catch (error) {
      this.#throwIfStopped();
      this.#closed.abort(messageOf(error));
      throw error;
    }
  }

  /** What a call has to wait for before it may go, if anything. */
  #obstacleTo(call: MeteredCall): Promise<void> | undefined {
    if (this.#noMoreAttempts.aborted) return undefined;
    if (this.#hooks.isHeld?.()) {
      this.#heldAtMs = performance.now();
      return this.#wait(HOLD_POLL_S);
    }
    const pauseMs = this.#resumeAtMs - performance.now();
    if (pauseMs > 0) return this.#wait(pauseMs / 1000);
    return this.#meter.obstacleTo(call);
  }

  /** Waits until the call may go, and reserves its likely cost. */
  async #admit(call: MeteredCall): Promise<Reservation> {
    for (let obstacle = this.#obstacleTo(call); obstacle; obstacle = this.#obstacleTo(call)) await obstacle;
    this.#throwIfStopped();
    const reservation = this.#meter.reserve(call);
    if (!reservation) throw new ModelOutage(`Stopped: ${this.#budget.exhausted}`);
    return reservation;
  }

  #throwIfStopped(): void {
    const reason = this.#noMoreAttempts.reason ?? this.#budget.exhausted;
    if (reason !== undefined) throw new ModelOutage(`Stopped: ${reason}`);
  }

  async #wait(durationS: number): Promise<void> {
    await sleep(Math.max(0, durationS) * 1000, undefined, { signal: this.#noMoreAttempts }).catch(() => {});
  }

  #close(behaviour: string): void {
    this.#closed.abort(`${this.#serverName} ${behaviour}`);
  }

  /** Holds back every call to this server. Pauses with no answer between them are announced as one. */
  #pause(durationS: number, why: string): void {
    if (durationS > MAX_PAUSE_S) return this.#close(`asks for a wait of ${Math.ceil(durationS / 60)} minutes (${why})`);
    const nowMs = performance.now();
    if (!this.#isPauseAnnounced) {
      this.#isPauseAnnounced = true;
      const calls = this.#spec.entry === undefined ? "all calls" : `calls to ${this.#serverName}`;
      this.#hooks.onWarning?.(
        `Pausing ${calls} for ${Number(durationS.toFixed(2))} s, and again if it is still busy (${why})`,
      );
    }
    this.#resumeAtMs = Math.max(this.#resumeAtMs, nowMs + durationS * 1000);
  }
}
