import type { Answered, Exchange } from "../client/exchange.ts";
import type { Connection } from "../client/http.ts";
import type { ModelRequest, Questions } from "../mod.ts";
import type { Probe } from "./audit.ts";
import type { Call } from "./backend.ts";
import { type Billed, type EpisodeCalls, type Part, pictureEvents } from "./episode_calls.ts";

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

function sumKnown(values: readonly (number | null)[]): number | null {
  return values.includes(null) ? null : (values as number[]).reduce((sum, value) => sum + value);
}

/** Puts a request's questions to a server, unless the episode's earlier replies answer them. */
export async function askServer(calls: EpisodeCalls, format: WireFormat, request: ModelRequest): Promise<Call> {
  const partFor = (request: ModelRequest): Part<Reading> => ({
    request,
    body: format.bodyOf(request),
    send: (connection) => format.send(request, connection),
    read: (body) => format.read(body as object, request.questions),
  });
  const probe: Probe = (other) => calls.countTokens(calls.billed({ ...partFor(other), read: () => ({}) }));
  const askAndAudit = async (part: Exchange<Billed<Reading>>): Promise<Answered<Billed<Reading>>> => {
    const answered = await calls.send(part);
    const fault = await calls.faultIn(answered, calls.audits.ofQuestions, part.request, probe);
    if (fault) throw calls.refusal(answered, fault);
    return answered;
  };
  const parts = format.split(request).map((part) => calls.billed(partFor(part)));
  const answered: Answered<Billed<Reading>>[] = [];
  // One after another, so that the server finds the state in its cache for every question but the first.
  for (const part of parts) answered.push(calls.recall(part, format.keyOf) ?? await askAndAudit(part));
  if (!format.isVerbatim(request)) calls.log.asked(answered[0].attempt, request);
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
}
