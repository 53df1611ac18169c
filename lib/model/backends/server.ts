import type { Answered, Exchange, ModelClient } from "../client/client.ts";
import type { Connection } from "../client/http.ts";
import {
  type AttemptLog,
  MalformedReply,
  mayHaveDroppedImages,
  type ModelRequest,
  type ModelSpec,
  parseReply,
  type Questions,
  wasTruncated,
} from "../mod.ts";
import type { Backend, Call } from "./backend.ts";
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

type PartReply = Reading & Pick<Call, "model" | "inputTokens" | "costUsd">;

/** Checks a reply's body against the questions that were asked. */
export function readReply(format: WireFormat, spec: ModelSpec, body: unknown, questions: Questions): PartReply {
  if (typeof body !== "object" || body === null) throw new MalformedReply("the body is not a JSON object");
  const { model } = parseReply(envelope, body, "the body");
  return { model: model || spec.model, ...format.read(body, questions), ...usageOf(body, spec) };
}

/** The reply that this episode has already paid for, if it asked just this before. Each serves once. */
function recall(format: WireFormat, exchange: Exchange<PartReply>, log: AttemptLog): Answered<PartReply> | undefined {
  const key = (): string => format.keyOf(format.bodyOf(exchange.request));
  for (let earlier; (earlier = log.takeAnswered(key, format.keyOf));) {
    const { number: attempt, response } = earlier;
    try {
      if ("body" in response) return { reply: exchange.read(response.body), attempt, latencyS: response.latencyS };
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
  spec: ModelSpec,
  log: AttemptLog,
  connect: () => ModelClient,
): Backend {
  const exchangeFor = (request: ModelRequest): Exchange<PartReply> => ({
    spec,
    request,
    send: (connection) => format.send(request, connection),
    read: (body) => readReply(format, spec, body, request.questions),
    costUsd: (body) => usageOf(body, spec).costUsd,
  });
  return {
    async ask(request) {
      const exchanges = format.split(request).map(exchangeFor);
      const answered: Answered<PartReply>[] = [];
      // One after another, so that the server finds the state in its cache for every question but the first.
      for (const exchange of exchanges) {
        answered.push(recall(format, exchange, log) ?? await connect().exchange(exchange, log));
      }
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
        events: [...new Set(exchanges.flatMap((one, i) => eventsOf(one.request, replies[i].inputTokens)))],
      };
    },
  };
}
