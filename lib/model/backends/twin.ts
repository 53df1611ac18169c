import { badInput, messageOf } from "../../input/mod.ts";
import { type AttemptLog, readAnswers, SCRIPTED, type Twin } from "../mod.ts";
import type { Backend } from "./backend.ts";

/** A twin threw, or gave an answer that was not on offer. That is the agent's fault, and no outage. */
export class TwinFault extends Error {}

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
        answers = readAnswers(twin(JSON.parse(body)), request.questions);
      } catch (error) {
        log.received(attempt, { error: messageOf(error), latencyS: 0 });
        throw new TwinFault(`The twin failed: ${messageOf(error)}`.slice(0, 1000));
      }
      log.received(attempt, { status: 200, latencyS: 0, body: { model: SCRIPTED, answers } });
      const usage = { latencyS: 0, inputTokens: 0, costUsd: 0 };
      return { model: SCRIPTED, answers, withoutProbabilities: [], attempts: [attempt], events: [], ...usage };
    },
  };
}
