import { badInput, messageOf } from "../../input/mod.ts";
import { type Answers, type AttemptLog, type ModelRequest, readAnswers, SCRIPTED, type Twin } from "../mod.ts";
import type { Backend, Call } from "./backend.ts";

/** A twin threw, or gave an answer that was not on offer. That is the agent's fault, and no outage. */
export class TwinFault extends Error {}

/** A twin's checked answers. */
export function twinAnswers(twin: Twin, request: ModelRequest, questions = request.questions): Answers {
  try {
    return readAnswers(twin(request), questions);
  } catch (cause) {
    throw new TwinFault(`The twin failed: ${messageOf(cause)}`.slice(0, 1000), { cause });
  }
}

export function twinCall(answers: Answers, attempt: number): Call {
  const usage = { latencyS: 0, inputTokens: 0, costUsd: 0 };
  return { model: SCRIPTED, answers, withoutProbabilities: [], attempts: [attempt], events: [], ...usage };
}

/** Has a twin answer from the request's JSON, as a server would. */
export function twinBackend(twin: Twin, log: AttemptLog, follows?: (instruction: string) => boolean): Backend {
  return {
    ignores: (instruction) => !follows?.(instruction),
    chat: () => Promise.reject(badInput(new RangeError("Cannot chat with --model scripted as a chat has no twin"))),
    // deno-lint-ignore require-await -- a failure must come as a rejection, as a server's does
    async ask(request) {
      const body = JSON.stringify({ state: request.state, questions: request.questions, model: SCRIPTED });
      const attempt = log.sent(body, request);
      let answers;
      try {
        answers = twinAnswers(twin, JSON.parse(body), request.questions);
      } catch (error) {
        log.received(attempt, { error: messageOf((error as Error).cause), latencyS: 0 });
        throw error;
      }
      log.received(attempt, { status: 200, latencyS: 0, body: { model: SCRIPTED, answers } });
      return twinCall(answers, attempt);
    },
  };
}
