import { messageOf } from "../input/mod.ts";
import {
  type Call,
  callModel,
  type ModelRequest,
  readAnswers,
  SCRIPTED,
  type Trace,
  type Transport,
  type Twin,
} from "../model/mod.ts";
import type { EpisodeFolder } from "../recording/mod.ts";
import { AgentFault, type Caller } from "./pilot.ts";

/** Numbers an episode's attempts, and writes their files unless there is no folder for them. */
export class Attempts implements Trace {
  count = 0;
  readonly #folder: EpisodeFolder | undefined;

  constructor(folder?: EpisodeFolder) {
    this.#folder = folder;
  }

  sent(body: string, { images }: ModelRequest): number {
    this.#folder?.writeRequest(this.count, body, Object.values(images ?? {}));
    return this.count++;
  }

  received(...[attempt, outcome]: Parameters<Trace["received"]>): void {
    this.#folder?.writeResponse(attempt, outcome);
  }
}

export function modelCaller(transport: Transport, model: string, trace: Trace, signal: AbortSignal): Caller {
  return (request) => callModel(transport, model, request, trace, signal);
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
