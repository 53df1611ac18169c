import type { Agent } from "../agent/mod.ts";
import { badInput } from "../input/mod.ts";
import { type Backend, modelBackend, type ModelClient, twinBackend } from "../model/backends/mod.ts";
import { type AttemptLog, isTwin, type ModelSpec, type Twin } from "../model/mod.ts";
import { type Answerer, Attempts } from "../recording/mod.ts";
import { fallibleTwin } from "./fallible_twin.ts";

export function requireTrace(trace: boolean): void {
  if (!trace) {
    throw badInput(new RangeError("Cannot use --no-trace with a real model, as its replies are needed to resume"));
  }
}

/** Has the twin answer some questions. The other backend is still asked them all, so that its requests are unchanged. */
export function withTwinAnswers(backend: Backend, twin: Twin | undefined, { twinAnswers }: Answerer): Backend {
  if (!twinAnswers) return backend;
  const standIn = twinBackend(twin!, new Attempts());
  return {
    ...backend,
    async ask(request) {
      const { answers } = await standIn.ask(request);
      const call = await backend.ask(request);
      const taken = Object.entries(answers).filter(([id]) => twinAnswers.includes(id));
      return {
        ...call,
        answers: { ...call.answers, ...Object.fromEntries(taken) },
        twinAnswered: taken.map(([id]) => id),
        withoutProbabilities: call.withoutProbabilities.filter((id) => !twinAnswers.includes(id)),
      };
    },
  };
}

/** What answers an agent's questions for one episode. */
export function backendFor(
  spec: ModelSpec,
  agent: Pick<Agent, "twin" | "twinFollows">,
  log: AttemptLog,
  connect: () => ModelClient,
  answerer: Answerer = {},
  seed = 0,
): Backend {
  const backend = isTwin(spec)
    ? twinBackend(fallibleTwin(agent.twin!, answerer.errorRate ?? 0, seed), log, agent.twinFollows)
    : modelBackend(spec, log, connect);
  return withTwinAnswers(backend, agent.twin, answerer);
}

const refuseCall = (): Promise<never> => Promise.reject(new Error("No model can be asked here"));

export const NO_MODEL: Backend = { ask: refuseCall, chat: refuseCall };
