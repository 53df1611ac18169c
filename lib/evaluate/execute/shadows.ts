import { type AgentHost, hasOwnProcess } from "../../agent_host/mod.ts";
import type { Twin } from "../../model/mod.ts";
import {
  type Arm,
  canDifferFromTwin,
  type Decision,
  type EpisodeFolder,
  type EpisodeKey,
  type Manifest,
  type RecordedAnswers,
  type RunFolder,
  type Shadow,
  sharesConditions,
} from "../../recording/mod.ts";
import { shadowActions, twinAnswersTo, yieldToEventLoop } from "../../runner/mod.ts";

/** Even with no baselines, a model's answers are set beside its twin's. */
export function isShadowed({ options }: Manifest, arm: Arm): boolean {
  return options.baselines ? !arm.isBaseline : canDifferFromTwin(arm);
}

/** The baselines under an arm's conditions, and its twin. */
export function shadowingArmsOf({ arms }: Manifest, arm: Arm): Arm[] {
  return [
    ...arms.filter((other) => other.isBaseline && sharesConditions(arm, other)),
    ...arms.filter(({ name }) => name === arm.twin),
  ];
}

/** One entry for each call, which is empty where its request is not to be had. */
function twinAnswers(twin: Twin, folder: EpisodeFolder, { calls }: Decision): RecordedAnswers[] | undefined {
  return calls?.map((call) => {
    const request = folder.readRequest(call);
    return (request && twinAnswersTo(twin, request)) ?? {};
  });
}

/** Writes what the baselines, and the arm's twin, would have done at the decisions of a scored episode. */
export async function writeShadows(run: RunFolder, key: EpisodeKey, host: AgentHost): Promise<void> {
  const arm = run.arm(key.arm);
  const folder = run.episode(key);
  const recording = folder.readRecording();
  if (!recording || recording.end.reason === "error") return;
  const hasTwinAnswers = canDifferFromTwin(arm) && !hasOwnProcess(arm);
  const twin = hasTwinAnswers ? (await host.configure(run.agentOf(arm))).definition.twin : undefined;
  const shadows = recording.decisions.map((decision, i): Shadow => ({
    decision: i,
    actions: {},
    twinAnswers: twin && twinAnswers(twin, folder, decision),
  }));
  const task = run.taskOf(key);
  for (const other of shadowingArmsOf(run.manifest, arm)) {
    if (other.tasks && !other.tasks.includes(task.name)) continue;
    const agent = await host.configure(run.agentOf(other), task);
    const actions = await shadowActions({ task, agent, seed: key.seed }, recording);
    for (const shadow of shadows) shadow.actions[other.name] = actions[shadow.decision] ?? null;
  }
  folder.writeShadows(shadows);
  await yieldToEventLoop();
}
