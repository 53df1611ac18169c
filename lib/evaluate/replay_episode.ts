import { type AgentHost, type ConfiguredAgent, ignoredStrayFields } from "../agent_host/mod.ts";
import { type Backend, modelBackend } from "../model/backends/mod.ts";
import { armSpec, isTwin, ModelOutage, type RecordedAttempt } from "../model/mod.ts";
import { Attempts, type EpisodeKey, instructionsOf, type Recording, type RunFolder } from "../recording/mod.ts";
import { backendFor, driveEpisode, episodeSetup, withTwinAnswers } from "../runner/mod.ts";
import { latencyOf } from "./execute/latency.ts";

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
  if (!isSame(before.end.measures, after.end.measures)) {
    return `its measures were ${show(before.end.measures)}, and are now ${show(after.end.measures)}`;
  }
  const [was, is] = [before, after].map(({ end, steps }) => `${end.reason} after ${steps.length - 1} steps`);
  return was === is ? undefined : `it ended with ${was}, and now with ${is}`;
}

/** Answers from the recorded replies alone. Only in a run without traces is the twin asked again. */
function recordedBackend(
  run: RunFolder,
  key: EpisodeKey,
  { definition: agent }: ConfiguredAgent,
  attempts: Attempts,
): Backend {
  const arm = run.arm(key.arm);
  const spec = armSpec(arm, run.manifest.options);
  const connect = (): never => {
    throw new ModelOutage("it sends a request that was not recorded");
  };
  if (!isTwin(spec) || attempts.count === 0) return backendFor(spec, agent, attempts, connect, arm, key.seed);
  const recorded = modelBackend(spec, attempts, connect);
  // A twin's files have the form of System One's, without the pictures.
  return withTwinAnswers(
    { ...recorded, ask: ({ state, questions }) => recorded.ask({ state, questions }) },
    agent.twin,
    arm,
  );
}

/** A reply that the run passed over as malformed may be readable by now, and must not replace the one that it used. */
function usedFirst(attempts: readonly RecordedAttempt[], { decisions }: Recording): RecordedAttempt[] {
  const calls = decisions.flatMap(({ calls = [] }) => calls);
  const used = new Set(calls.flatMap(({ attempt, laterAttempts = [] }) => [attempt, ...laterAttempts]));
  return attempts.toSorted((a, b) => Number(used.has(b.number)) - Number(used.has(a.number)));
}

/** Drives an episode again from its recorded replies, with no network and no writing. Says where it first differs. */
export async function replayEpisode(
  run: RunFolder,
  key: EpisodeKey,
  recording: Recording,
  host: AgentHost,
): Promise<string | undefined> {
  const setup = await episodeSetup(run, key, host, recording.steps[0].pose);
  const attempts = new Attempts(undefined, usedFirst(run.episode(key).readAttempts(), recording));
  const instructions = instructionsOf(recording);
  const again = await driveEpisode({
    ...setup,
    backend: recordedBackend(run, key, setup.agent, attempts),
    attempts,
    schedule: () => instructions,
    ignoresStrayFields: ignoredStrayFields(recording.end),
    latencyS: latencyOf(run, key) ?? 0,
  });
  return firstDifference(recording, again);
}
