import { badInput, messageOf } from "../input/mod.ts";
import {
  type Call,
  callModel,
  type EndpointOptions,
  httpTransport,
  type Line,
  readAnswers,
  resolveEndpoint,
  SCRIPTED,
  type Throttle,
  type Trace,
  type Twin,
} from "../model/mod.ts";
import type { Attempts } from "./attempts.ts";
import { AgentFault, type Caller } from "./pilot.ts";

export interface ServerSettings extends EndpointOptions {
  readonly timeoutS: number;
}

export function requireTrace(trace: boolean): void {
  if (!trace) {
    throw badInput(new RangeError("Cannot use --no-trace with a real model, as its replies are needed to resume"));
  }
}

export function openLine(model: string, settings: ServerSettings, throttle: Throttle): Line {
  return { model, throttle, transport: httpTransport(resolveEndpoint(settings), model, settings.timeoutS) };
}

/** Answers from the episode's own earlier replies where it can, and otherwise opens the line. */
export function modelCaller(model: string, attempts: Attempts, open: () => Line): Caller {
  let line: Line | undefined;
  return async (request) => attempts.recall(request, model) ?? await callModel(line ??= open(), request, attempts);
}

/** Has a twin answer from the same text that a server would get. A twin that fails is the agent's fault. */
export function twinCaller(twin: Twin, trace: Trace): Caller {
  // deno-lint-ignore require-await -- a failure must come as a rejection, as a server's does
  return async (request): Promise<Call> => {
    const body = JSON.stringify({ state: request.state, questions: request.questions, model: SCRIPTED });
    const attempt = trace.sent(body, request);
    let answers;
    try {
      answers = readAnswers(twin(JSON.parse(body)), request.questions);
    } catch (error) {
      trace.received(attempt, { error: messageOf(error), latencyS: 0 });
      throw new AgentFault(`The twin failed: ${messageOf(error)}`.slice(0, 1000));
    }
    trace.received(attempt, { status: 200, latencyS: 0, body: { model: SCRIPTED, answers } });
    return { model: SCRIPTED, answers, attempt, latencyS: 0, inputTokens: 0, costUsd: 0 };
  };
}
