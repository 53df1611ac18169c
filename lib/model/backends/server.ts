import type { ModelClient } from "../client/client.ts";
import type { Answered, Exchange } from "../client/exchange.ts";
import type { Connection } from "../client/http.ts";
import {
  type AttemptLog,
  type ChatRequest,
  countPictures,
  greyPart,
  MalformedReply,
  ModelOutage,
  type ModelRequest,
  type ModelSpec,
  parseReply,
  type Questions,
  WAS_REFUSED,
  withPicturesAs,
} from "../mod.ts";
import { billOf, envelope } from "../client/usage.ts";
import { Audit, ChatAudit, type Probe, promptOf, uncachedChat } from "./audit.ts";
import type { Backend, Call, ChatCall } from "./backend.ts";

/** The answers in one reply. */
export type Reading = Pick<Call, "answers" | "withoutProbabilities">;

/** How one kind of server is spoken to. */
export interface WireFormat {
  /** Splits a request into those that are sent, one for each HTTP call. */
  split(request: ModelRequest): ModelRequest[];
  /** Whether the body that is sent holds the agent's request unchanged. */
  isVerbatim(request: ModelRequest): boolean;
  bodyOf(request: ModelRequest): object;
  /** The same text for two bodies that ask the same thing. */
  keyOf(body: object): string;
  send(request: ModelRequest, connection: Connection): Promise<unknown>;
  read(body: object, questions: Questions): Reading;
}

/** One HTTP request: its body, and how to send it and read what is asked for from the reply. */
export type Part<Content> = Pick<Exchange<Content>, "request" | "body" | "send" | "read">;

type Billed<Content> = Content & Pick<Call, "model" | "inputTokens" | "costUsd">;

export function readReply<Content>(spec: ModelSpec, body: unknown, read: (body: object) => Content): Billed<Content> {
  if (typeof body !== "object" || body === null) throw new MalformedReply("the body is not a JSON object");
  const { model } = parseReply(envelope, body, "the body");
  const { input: inputTokens, costUsd } = billOf(body, spec);
  return { model: model || spec.model, ...read(body), inputTokens, costUsd };
}

/** The reply that this episode has already paid for, if it sent just this before. Each serves once. */
function recall<Reply>(
  format: WireFormat,
  body: object,
  read: (body: unknown) => Reply,
  log: AttemptLog,
): Answered<Reply> | undefined {
  for (let earlier; (earlier = log.takeAnswered(() => format.keyOf(body), format.keyOf));) {
    const { number: attempt, response } = earlier;
    try {
      if ("body" in response) return { reply: read(response.body), attempt, response };
    } catch (error) {
      if (!(error instanceof MalformedReply)) throw error;
    }
  }
  return undefined;
}

function sumKnown(values: readonly (number | null)[]): number | null {
  return values.includes(null) ? null : (values as number[]).reduce((sum, value) => sum + value);
}

function pictureEvents(request: ModelRequest | ChatRequest, isUncounted: boolean): string[] {
  return isUncounted && countPictures(request) > 0 ? ["image_unconfirmed"] : [];
}

/** Some servers refuse a message with no parts. */
const NO_PICTURE = { type: "text", text: "." };

interface Audits {
  readonly ofQuestions: Audit;
  readonly ofChats: Audit;
}

/** What each client has learnt of how its models read requests. */
const audits = new WeakMap<ModelClient, Map<string, Audits>>();

function auditsOf(client: ModelClient, { model }: ModelSpec): Audits {
  return audits.getOrInsertComputed(client, () => new Map())
    .getOrInsertComputed(model, () => ({ ofQuestions: new Audit(), ofChats: new ChatAudit() }));
}

/** Answers from the episode's earlier replies where it can. Only otherwise does it call `connect` for a client. */
export function serverBackend(
  format: WireFormat,
  turnFor: (request: ChatRequest) => Part<Pick<ChatCall, "message">>,
  spec: ModelSpec,
  log: AttemptLog,
  connect: () => ModelClient,
): Backend {
  const billed = <Content>(part: Part<Content>): Exchange<Billed<Content>> => ({
    ...part,
    spec,
    read: (reply) => readReply(spec, reply, part.read),
  });
  const partFor = (request: ModelRequest): Part<Reading> => ({
    request,
    body: format.bodyOf(request),
    send: (connection) => format.send(request, connection),
    read: (body) => format.read(body as object, request.questions),
  });
  const countTokens = async (part: Part<unknown>): Promise<number | null> =>
    (await connect().exchange(billed({ ...part, read: () => ({}) }), log)).reply.inputTokens;
  /** A reply is marked until it is cleared, so that a resume cannot take it up unchecked. */
  const sendAndAudit = async <Content>(
    exchange: Exchange<Billed<Content>>,
    audit: Audit,
    request: ModelRequest,
    probe: Probe,
  ): Promise<Answered<Billed<Content>>> => {
    const answered = await connect().exchange(exchange, log);
    const { attempt, response, reply: { inputTokens } } = answered;
    if (spec.isLocal || !audit.doubts(request, inputTokens)) return answered;
    log.received(attempt, { ...response, isDoubted: true });
    const fault = await audit.faultIn(request, inputTokens!, probe);
    if (fault) throw new ModelOutage((log.requestFile(attempt) ?? "The request") + WAS_REFUSED + fault);
    log.received(attempt, response);
    return answered;
  };
  const askAndAudit = (part: Exchange<Billed<Reading>>): Promise<Answered<Billed<Reading>>> =>
    sendAndAudit(part, auditsOf(connect(), spec).ofQuestions, part.request, (other) => countTokens(partFor(other)));
  return {
    async chat(request) {
      const turn = billed(turnFor(request));
      const probe: Probe = ({ images }) =>
        countTokens(turnFor(uncachedChat(withPicturesAs(request, images ? greyPart() : NO_PICTURE))));
      const recalled = recall(format, turn.body, turn.read, log);
      const audit = recalled ? undefined : auditsOf(connect(), spec).ofChats;
      const { reply, attempt, response } = recalled ?? await sendAndAudit(turn, audit!, promptOf(request), probe);
      const events = pictureEvents(request, !reply.inputTokens || Boolean(audit?.hasFixedCount));
      return { ...reply, attempts: [attempt], latencyS: response.latencyS, events };
    },
    async ask(request) {
      const parts = format.split(request).map(partFor).map(billed);
      const answered: Answered<Billed<Reading>>[] = [];
      // One after another, so that the server finds the state in its cache for every question but the first.
      for (const part of parts) answered.push(recall(format, part.body, part.read, log) ?? await askAndAudit(part));
      if (!format.isVerbatim(request)) log.asked(answered[0].attempt, request);
      const replies = answered.map(({ reply }) => reply);
      const isUncounted = replies.some(({ inputTokens }) => !inputTokens);
      return {
        model: replies[0].model,
        answers: Object.fromEntries(replies.flatMap(({ answers }) => Object.entries(answers))),
        withoutProbabilities: replies.flatMap(({ withoutProbabilities }) => withoutProbabilities),
        attempts: answered.map(({ attempt }) => attempt),
        latencyS: sumKnown(answered.map(({ response }) => response.latencyS))!,
        inputTokens: sumKnown(replies.map(({ inputTokens }) => inputTokens)),
        costUsd: sumKnown(replies.map(({ costUsd }) => costUsd)),
        events: pictureEvents(request, isUncounted),
      };
    },
  };
}
