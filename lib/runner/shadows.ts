import { AgentSession, ignoredStrayFields, recordAnswers } from "../agent_host/mod.ts";
import { standStill } from "../control/mod.ts";
import { Environment, RecordedWorld } from "../environment/mod.ts";
import { twinBackend } from "../model/backends/mod.ts";
import { type ModelRequest, readAnswers, type Twin } from "../model/mod.ts";
import {
  appliedStepOf,
  Attempts,
  type RecordedAction,
  type RecordedAnswers,
  type Recording,
} from "../recording/mod.ts";
import { loadCamera, needsCamera } from "../sensors/mod.ts";
import { NO_MODEL } from "./backend.ts";
import type { EpisodeSetup } from "./episode.ts";

/** Undefined where the twin fails, which its own arm reports. */
export function twinAnswersTo(twin: Twin, request: ModelRequest): RecordedAnswers | undefined {
  try {
    return recordAnswers({ answers: readAnswers(twin(request), request.questions), withoutProbabilities: [] });
  } catch {
    return undefined;
  }
}

/**
 * What another agent would have done at each decision of a recording, had it been there and seen what led up to it.
 * The list stops where that agent fails.
 */
export async function shadowActions(
  { task, agent, seed }: EpisodeSetup,
  { steps, decisions, end }: Recording,
): Promise<RecordedAction[]> {
  const { twin } = agent.definition;
  const backend = twin ? twinBackend(twin, new Attempts()) : NO_MODEL;
  const session = new AgentSession({ task, agent, seed, backend, ignoresStrayFields: ignoredStrayFields(end) });
  if (needsCamera(agent.needs)) await loadCamera();
  const world = new RecordedWorld(task.scene, steps);
  const environment = new Environment({ task, needs: agent.needs, seed, world });
  environment.begin();
  // The recording has already been held to the time limit, less what was excused then.
  environment.excuse(Infinity);
  const actions: RecordedAction[] = [];
  for (const decision of decisions) {
    // A recorded world ignores the command.
    environment.advance(standStill(), appliedStepOf(decision) - (environment.steps.length - 1));
    const { action } = await session.decide(environment.observe());
    if (!action) break;
    actions.push(action);
  }
  session.end();
  return actions;
}
