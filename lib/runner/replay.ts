import { type Backend, modelBackend, twinBackend } from "../model/backends/mod.ts";
import { isTwin, ModelOutage, modelSpec, type Twin } from "../model/mod.ts";
import {
  type EpisodeKey,
  instructionsOf,
  latencyOfArm,
  liveInstructionsOf,
  type Recording,
  type RunFolder,
} from "../recording/mod.ts";
import type { ConfiguredAgent } from "../agent_host/agent_types.ts";
import { loadConfiguredAgent } from "../agent_host/agents.ts";
import { Attempts } from "../recording/attempts.ts";
import { backendFor, withTwinAnswers } from "./backend.ts";
import { driveEpisode } from "./episode.ts";
import { latencyOf, medianLatencyS } from "../evaluate/execute/latency.ts";

/** Machines differ in the last bits of a sine. */
const SAME_WITHIN = 1e-6;

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a === "number" && typeof b === "number") return Math.abs(a - b) <= SAME_WITHIN;
  if (!(a instanceof Object && b instanceof Object)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => isSame(a[key as keyof object], b[key as keyof object]));
}

function firstDifference(before: Recording, after: Recording): string | undefined {
  const step = before.steps.findIndex((one, i) => i < after.steps.length && !isSame(one, after.steps[i]));
  const at = after.decisions.findIndex(({ action }, i) => !isSame(action, before.decisions[i]?.action));
  const show = (value: unknown): string => JSON.stringify(value) ?? "nothing";
  if (at >= 0 && (step < 0 || after.decisions[at].step < step)) {
    const { action } = after.decisions[at];
    return action
      ? `decision ${at} was ${show(before.decisions[at]?.action)}, and is now ${show(action)}`
      : `at decision ${at}: ${after.end.message}`;
  }
  if (step >= 0) return `step ${step} was ${show(before.steps[step])}, and is now ${show(after.steps[step])}`;
  const [was, is] = [before, after].map(({ end, steps }) => `${end.reason} after ${steps.length - 1} steps`);
  return was === is ? undefined : `it ended with ${was}, and now with ${is}`;
}

/** Answers from the recorded replies alone. Only in a run without traces is the twin asked again. */
function recordedBackend(run: RunFolder, key: EpisodeKey, { agent }: ConfiguredAgent, attempts: Attempts): Backend {
  const arm = run.arm(key.arm);
  const spec = modelSpec(arm.model ?? "", run.manifest.options);
  const connect = (): never => {
    throw new ModelOutage("it sends a request that was not recorded");
  };
  if (!isTwin(spec) || attempts.count === 0) return backendFor(spec, agent, attempts, connect, arm, key.seed);
  const recorded = modelBackend(spec, attempts, connect);
  // A twin's files have the form of System One's, without the pictures.
  return withTwinAnswers({ ask: ({ state, questions }) => recorded.ask({ state, questions }) }, agent.twin, arm);
}

/** Drives an episode again from its recorded replies, with no network and no writing. Says where it first differs. */
export async function replayEpisode(
  run: RunFolder,
  key: EpisodeKey,
  recording: Recording,
  agentTimeoutS: number,
): Promise<string | undefined> {
  const arm = run.arm(key.arm);
  const configured = await loadConfiguredAgent(arm);
  const earlier = run.episode(key).readAttempts();
  const attempts = new Attempts(undefined, earlier);
  const backend = recordedBackend(run, key, configured, attempts);
  const instructions = instructionsOf(recording);
  const setup = {
    key,
    arm,
    configured,
    scene: run.sceneOf(key),
    testCase: { ...run.testCase(key), start: recording.steps[0].pose },
    backend,
    attempts,
    schedule: () => instructions,
    agentTimeoutS,
  };
  return firstDifference(recording, await driveEpisode({ ...setup, latencyS: latencyOf(run, key) ?? 0 }));
}

/** Drives a recorded episode's case in memory, from the same start and as late, with another twin answering. */
export async function driveWithTwin(
  run: RunFolder,
  key: EpisodeKey,
  recording: Recording,
  twin: Twin,
  agentTimeoutS: number,
): Promise<Recording> {
  const arm = run.arm(key.arm);
  const attempts = new Attempts();
  const planned = run.manifest.options.instructions;
  const instructions = liveInstructionsOf(recording, planned) ?? planned;
  const latency = latencyOfArm(arm, run.manifest.options);
  return await driveEpisode({
    key,
    arm,
    configured: await loadConfiguredAgent(arm),
    scene: run.sceneOf(key),
    testCase: { ...run.testCase(key), start: recording.steps[0].pose },
    backend: twinBackend(twin, attempts),
    attempts,
    schedule: () => instructions,
    agentTimeoutS,
    latencyS: latency === "measured" ? medianLatencyS([recording]) : latency,
  });
}
