import type { ModelClient } from "../client/client.ts";
import type { Answered, Exchange } from "../client/exchange.ts";
import type { Connection } from "../client/http.ts";
import {
  type AttemptLog,
  type ChatRequest,
  MalformedReply,
  mayHaveDroppedImages,
  type ModelRequest,
  type ModelSpec,
  parseReply,
  type Questions,
  wasTruncated,
} from "../mod.ts";
import type { Backend, Call, ChatCall } from "./backend.ts";
import { envelope, usageOf } from "./usage.ts";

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
  return { model: model || spec.model, ...read(body), ...usageOf(body, spec) };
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
      if ("body" in response) return { reply: read(response.body), attempt, latencyS: response.latencyS };
    } catch (error) {
      if (!(error instanceof MalformedReply)) throw error;
    }
  }
  return undefined;
}

function sumKnown(values: readonly (number | null)[]): number | null {
  return values.includes(null) ? null : (values as number[]).reduce((sum, value) => sum + value);
}

function eventsOf(request: ModelRequest, inputTokens: number | null): string[] {
  return [
    ...mayHaveDroppedImages(request, inputTokens) ? ["image_unconfirmed"] : [],
    ...wasTruncated(request, inputTokens) ? ["request_truncated"] : [],
  ];
}

/** Answers from the episode's earlier replies where it can. Only otherwise does it call `connect` for a client. */
export function serverBackend(
  format: WireFormat,
  turnFor: (request: ChatRequest) => Part<Pick<ChatCall, "message">>,
  spec: ModelSpec,
  log: AttemptLog,
  connect: () => ModelClient,
): Backend {
  const call = async <Content>(part: Part<Content>): Promise<Answered<Billed<Content>>> => {
    const read = (reply: unknown): Billed<Content> => readReply(spec, reply, part.read);
    const costUsd = (reply: unknown): number | null => usageOf(reply, spec).costUsd;
    return recall(format, part.body, read, log) ?? await connect().exchange({ ...part, spec, read, costUsd }, log);
  };
  const partFor = (request: ModelRequest): Part<Reading> => ({
    request,
    body: format.bodyOf(request),
    send: (connection) => format.send(request, connection),
    read: (body) => format.read(body as object, request.questions),
  });
  return {
    async chat(request) {
      const { reply, attempt, latencyS } = await call(turnFor(request));
      return { ...reply, attempts: [attempt], latencyS, events: [] };
    },
    async ask(request) {
      const parts = format.split(request).map(partFor);
      const answered: Answered<Billed<Reading>>[] = [];
      // One after another, so that the server finds the state in its cache for every question but the first.
      for (const part of parts) answered.push(await call(part));
      if (!format.isVerbatim(request)) log.asked(answered[0].attempt, request);
      const replies = answered.map(({ reply }) => reply);
      return {
        model: replies[0].model,
        answers: Object.fromEntries(replies.flatMap(({ answers }) => Object.entries(answers))),
        withoutProbabilities: replies.flatMap(({ withoutProbabilities }) => withoutProbabilities),
        attempts: answered.map(({ attempt }) => attempt),
        latencyS: sumKnown(answered.map(({ latencyS }) => latencyS))!,
        inputTokens: sumKnown(replies.map(({ inputTokens }) => inputTokens)),
        costUsd: sumKnown(replies.map(({ costUsd }) => costUsd)),
        events: [...new Set(parts.flatMap((one, i) => eventsOf(one.request, replies[i].inputTokens)))],
      };
    },
  };
}
