import { type Backend, twinBackend } from "../model/backends/mod.ts";
import { type Answers, type ModelRequest, sureChoice, sureNoul } from "../model/mod.ts";
import {
  type Arm,
  type EpisodeKey,
  latencyOfArm,
  type Recording,
  type RunSettings,
  sceneForArm,
} from "../recording/mod.ts";
import type { Case, Scene } from "../scene/mod.ts";
import { loadConfiguredAgent } from "../agent_host/agents.ts";
import { Attempts } from "../recording/attempts.ts";
import { NO_MODEL } from "./backend.ts";
import { driveEpisode } from "./episode.ts";
import { timeLimitS } from "./recorder.ts";

/** What an episode would ask of a model. */
export interface DryRun {
  readonly requests: readonly ModelRequest[];
  readonly recording: Recording;
  /** How many times as long the episode would be if it ran to its time limit. */
  readonly stretch: number;
}

/** For an agent with no twin, any valid answer shows how often it asks and how much it sends. */
function firstOptions({ questions }: ModelRequest): Answers {
  return Object.fromEntries(
    Object.entries(questions).map(([id, { type, criteria = {} }]) => {
      const offered = Object.keys(criteria);
      return [
        id,
        type === "choice" ? sureChoice(offered[0], offered) : type === "noul" ? sureNoul(false) : { type, score: 0 },
      ];
    }),
  );
}

/** Drives an episode in memory with the twin in the model's place, and keeps what it asks. */
export async function dryRun(
  arm: Arm,
  key: EpisodeKey,
  given: Scene,
  settings: RunSettings,
  agentTimeoutS: number,
): Promise<DryRun> {
  const configured = await loadConfiguredAgent(arm);
  const scene = sceneForArm(given, arm, settings);
  const attempts = new Attempts();
  const twin = twinBackend(configured.agent.twin ?? firstOptions, attempts);
  const testCase = scene.cases.find(({ id }) => id === key.case)!;
  const { instructions } = settings;
  const latency = latencyOfArm(arm, settings);
  const latencyS = latency === "measured" ? 0 : latency;
  const requests: ModelRequest[] = [];
  const backend: Backend = {
    ask(request) {
      requests.push(request);
      return twin.ask(request);
    },
  };
  const recording = await driveEpisode({
    key,
    arm,
    configured,
    scene,
    testCase,
    backend,
    attempts,
    latencyS,
    schedule: () => instructions,
    agentTimeoutS,
  });
  const drivenS = recording.steps.at(-1)!.timeS;
  return { requests, recording, stretch: drivenS > 0 ? Math.max(1, timeLimitS(scene, testCase) / drivenS) : 1 };
}

/** Drives a case in memory with a bundled agent that asks no model. */
export async function driveBaseline(name: string, scene: Scene, testCase: Case): Promise<Recording> {
  const roles = { isRequested: true, isBaseline: true, isPrivileged: false };
  const arm = { name, agent: name, sourceHash: "", model: null, options: {}, ...roles };
  return await driveEpisode({
    key: { arm: name, scene: scene.id, case: testCase.id, seed: 0 },
    arm,
    configured: await loadConfiguredAgent(arm),
    scene,
    testCase,
    backend: NO_MODEL,
    attempts: new Attempts(),
    latencyS: 0,
    schedule: () => [],
    agentTimeoutS: Infinity,
  });
}
