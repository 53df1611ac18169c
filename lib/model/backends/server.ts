import type { ModelClient } from "../client/client.ts";
import { mayBeReply } from "../client/error_body.ts";
import type { Answered, Exchange } from "../client/exchange.ts";
import type { Connection } from "../client/http.ts";
import { asCompletion } from "../client/responses.ts";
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
  type RecordedAttempt,
  WAS_REFUSED,
  withPicturesAs,
} from "../mod.ts";
import { billOf, envelope } from "../client/usage.ts";
import { Audit, ChatAudit, type Fault, type Probe, promptOf, uncachedChat } from "./audit.ts";
import type { Backend, Call, ChatCall } from "./backend.ts";
import { ChatFit } from "./chat_fit.ts";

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

type Turn = Pick<ChatCall, "message">;

type Billed<Content> = Content & Pick<Call, "model" | "inputTokens" | "costUsd">;

export function readReply<Content>(spec: ModelSpec, body: unknown, read: (body: object) => Content): Billed<Content> {
  if (typeof body !== "object" || body === null) throw new MalformedReply("the body is not a JSON object");
  const { model } = parseReply(envelope, body, "the body");
  const { input: inputTokens, costUsd } = billOf(body, spec);
  return { model: model || spec.model, ...read(asCompletion(body) as object), inputTokens, costUsd };
}

/** The reply that this episode has already paid for, if it sent just this before. Each serves once. */
function recall<Reply>(
  format: WireFormat,
  body: object,
  read: (body: unknown) => Reply,
  log: AttemptLog,
): Answered<Reply> & Pick<RecordedAttempt, "sent"> | undefined {
  for (let earlier; (earlier = log.takeAnswered(() => format.keyOf(body), format.keyOf));) {
    const { number: attempt, sent, response } = earlier;
    try {
      if (mayBeReply(response)) return { reply: read(response.body), attempt, sent, response };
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
  turnFor: (request: ChatRequest, sent: ChatRequest) => Part<Turn>,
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
  const countTokens = async (exchange: Exchange<Billed<unknown>>): Promise<number | null> =>
    (await connect().exchange(exchange, log)).reply.inputTokens;
  /** What the server left out of a request, if anything. A reply is marked until it is cleared, so that a resume cannot take it up unchecked. */
  const faultIn = async (
    { attempt, response, reply: { inputTokens } }: Answered<Billed<unknown>>,
    audit: Audit,
    request: ModelRequest,
    probe: Probe,
  ): Promise<Fault | undefined> => {
    if (spec.isLocal || !audit.doubts(request, inputTokens)) return undefined;
    log.received(attempt, { ...response, isDoubted: true });
    const fault = await audit.faultIn(request, inputTokens!, probe);
    if (!fault) log.received(attempt, response);
    return fault;
  };
  const refused = ({ attempt }: Answered<unknown>, { reason }: Fault): ModelOutage =>
    new ModelOutage((log.requestFile(attempt) ?? "The request") + WAS_REFUSED + reason);
  const askAndAudit = async (part: Exchange<Billed<Reading>>): Promise<Answered<Billed<Reading>>> => {
    const answered = await connect().exchange(part, log);
    const probe: Probe = (other) => countTokens(billed({ ...partFor(other), read: () => ({}) }));
    const fault = await faultIn(answered, auditsOf(connect(), spec).ofQuestions, part.request, probe);
    if (fault) throw refused(answered, fault);
    return answered;
  };
  const episodeFit = new ChatFit();
  const fittedTurn = <Content>(
    request: ChatRequest,
    fit: ChatFit,
    read?: () => Content,
  ): Exchange<Billed<Turn | Content>> => {
    const { request: sent, isTrimmed } = fit.fitted(request);
    const part = turnFor(request, sent);
    return {
      ...billed<Turn | Content>({ ...part, read: read ?? part.read }),
      asked: { ...request, ...isTrimmed && { isTrimmed } },
      mended: (refusal) => fit.mend(request, refusal.kind) ? fittedTurn(request, fit, read) : undefined,
    };
  };
  const chatAndAudit = async (request: ChatRequest): Promise<Answered<Billed<Turn>> & { isTrimmed: boolean }> => {
    const answered = await connect().exchange(fittedTurn<Turn>(request, episodeFit), log);
    const { request: sent, isTrimmed } = episodeFit.fitted(request);
    const probe: Probe = ({ images }) => {
      const other = uncachedChat(withPicturesAs(sent, images ? greyPart() : NO_PICTURE));
      return countTokens(fittedTurn(other, new ChatFit(), () => ({})));
    };
    const fault = await faultIn(answered, auditsOf(connect(), spec).ofChats, promptOf(sent), probe);
    if (fault?.isCut && episodeFit.mend(request, "too_long")) return await chatAndAudit(request);
    if (fault) throw refused(answered, fault);
    return { ...answered, isTrimmed };
  };
  return {
    async chat(request) {
      const turn = billed(turnFor(request, request));
      const recalled = recall(format, turn.body, turn.read, log);
      const { reply, attempt, response, isTrimmed } = recalled
        ? { ...recalled, isTrimmed: "isTrimmed" in recalled.sent }
        : await chatAndAudit(request);
      const events = isTrimmed ? ["history_trimmed"] : [];
      const call = { ...reply, attempts: [attempt], latencyS: response.latencyS, events };
      // An error comes with no bill, which must not hide the episode's others.
      if (reply.message.unread_call) {
        return { ...call, inputTokens: reply.inputTokens ?? 0, costUsd: reply.costUsd ?? 0 };
      }
      const hasFixedCount = !recalled && auditsOf(connect(), spec).ofChats.hasFixedCount;
      return { ...call, events: [...events, ...pictureEvents(request, !reply.inputTokens || hasFixedCount)] };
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
