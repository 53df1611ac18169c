import type { ModelClient } from "../client/client.ts";
import { mayBeReply } from "../client/error_body.ts";
import type { Answered, Exchange } from "../client/exchange.ts";
import { asCompletion } from "../client/responses.ts";
import { billOf, envelope } from "../client/usage.ts";
import {
  type AttemptLog,
  type ChatRequest,
  countPictures,
  MalformedReply,
  ModelOutage,
  type ModelRequest,
  type ModelSpec,
  parseReply,
  type RecordedAttempt,
  WAS_REFUSED,
} from "../mod.ts";
import { Audit, ChatAudit, type Fault, type Probe } from "./audit.ts";
import type { CallFacts } from "./backend.ts";

/** One HTTP request: its body, and how to send it and read what is asked for from the reply. */
export type Part<Content> = Pick<Exchange<Content>, "request" | "body" | "send" | "read">;

export type Billed<Content> = Content & Pick<CallFacts, "model" | "inputTokens" | "costUsd">;

export function readReply<Content>(spec: ModelSpec, body: unknown, read: (body: object) => Content): Billed<Content> {
  if (typeof body !== "object" || body === null) throw new MalformedReply("the body is not a JSON object");
  const { model } = parseReply(envelope, body, "the body");
  const { input: inputTokens, costUsd } = billOf(body, spec);
  return { model: model || spec.model, ...read(asCompletion(body) as object), inputTokens, costUsd };
}

export function pictureEvents(request: ModelRequest | ChatRequest, isUncounted: boolean): string[] {
  return isUncounted && countPictures(request) > 0 ? ["image_unconfirmed"] : [];
}

interface Audits {
  readonly ofQuestions: Audit;
  readonly ofChats: Audit;
}

/** What each client has learnt of how its models read requests. */
const audits = new WeakMap<ModelClient, Map<string, Audits>>();

/** One episode's calls to a server: those that it has paid for already, and new ones, which are audited. */
export class EpisodeCalls {
  readonly spec: ModelSpec;
  readonly log: AttemptLog;
  readonly #connect: () => ModelClient;

  /** @param connect Called only once something has to be sent. */
  constructor(spec: ModelSpec, log: AttemptLog, connect: () => ModelClient) {
    this.spec = spec;
    this.log = log;
    this.#connect = connect;
  }

  get audits(): Audits {
    return audits.getOrInsertComputed(this.#connect(), () => new Map())
      .getOrInsertComputed(this.spec.model, () => ({ ofQuestions: new Audit(), ofChats: new ChatAudit() }));
  }

  billed<Content>(part: Part<Content>): Exchange<Billed<Content>> {
    return { ...part, spec: this.spec, read: (reply) => readReply(this.spec, reply, part.read) };
  }

  /** The reply that this episode has already paid for, if it sent just this before. Each serves once. */
  recall<Reply>(
    { body, read }: Exchange<Reply>,
    keyOf: (body: object) => string,
  ): Answered<Reply> & Pick<RecordedAttempt, "sent"> | undefined {
    for (let earlier; (earlier = this.log.takeAnswered(() => keyOf(body), keyOf));) {
      const { number: attempt, sent, response } = earlier;
      try {
        if (mayBeReply(response)) return { reply: read(response.body), attempt, sent, response };
      } catch (error) {
        if (!(error instanceof MalformedReply)) throw error;
      }
    }
    return undefined;
  }

  send<Reply>(exchange: Exchange<Reply>): Promise<Answered<Reply>> {
    return this.#connect().exchange(exchange, this.log);
  }

  async countTokens(exchange: Exchange<Billed<unknown>>): Promise<number | null> {
    return (await this.send(exchange)).reply.inputTokens;
  }

  /** Marks a reply, so that a resume cannot take it up. */
  doubt({ attempt, response }: Answered<unknown>): void {
    this.log.received(attempt, { ...response, isDoubted: true });
  }

  /** What the server left out of a request, if anything. Its reply is doubted until it is cleared. */
  async faultIn(
    answered: Answered<Billed<unknown>>,
    audit: Audit,
    request: ModelRequest,
    probe: Probe,
  ): Promise<Fault | undefined> {
    const { attempt, response, reply: { inputTokens } } = answered;
    if (this.spec.isLocal || !audit.doubts(request, inputTokens)) return undefined;
    this.doubt(answered);
    const fault = await audit.faultIn(request, inputTokens!, probe);
    if (!fault) this.log.received(attempt, response);
    return fault;
  }

  refusal({ attempt }: Answered<unknown>, { reason }: Fault): ModelOutage {
    return new ModelOutage((this.log.requestFile(attempt) ?? "The request") + WAS_REFUSED + reason);
  }
}
