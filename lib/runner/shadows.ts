import { AgentSession, recordAnswers } from "../agent_host/agent_session.ts";
import type { ConfiguredAgent } from "../agent_host/agent_types.ts";
import { type Moment, ObservationBuilder } from "../environment/senses.ts";
import { type MovingDisc, type Scan, toPose } from "../geometry/mod.ts";
import { twinBackend } from "../model/backends/mod.ts";
import { type ModelRequest, readAnswers, type Twin } from "../model/mod.ts";
import { randomStateOf } from "../random/mod.ts";
import { Attempts } from "../recording/attempts.ts";
import {
  appliedStepOf,
  type Arm,
  type Decision,
  type EpisodeFolder,
  type EpisodeKey,
  type Manifest,
  mayErr,
  moversOf,
  type RecordedAnswers,
  type Recording,
  type RunFolder,
  type Shadow,
  sharesConditions,
  type Step,
} from "../recording/mod.ts";
import type { Scene } from "../scene/mod.ts";
import { NO_MODEL } from "./backend.ts";

/** Even with no baselines, a model's answers are set beside its twin's. */
export function isShadowed({ options }: Manifest, arm: Arm): boolean {
  return options.baselines ? !arm.isBaseline : mayErr(arm);
}

/** The baselines under an arm's conditions, and its twin. */
export function shadowingArmsOf({ arms }: Manifest, arm: Arm): Arm[] {
  return [
    ...arms.filter((other) => other.isBaseline && sharesConditions(arm, other)),
    ...arms.filter(({ name }) => name === arm.twin),
  ];
}

/** Undefined where the twin fails, which its own arm reports. */
export function twinAnswersTo(twin: Twin, request: ModelRequest): RecordedAnswers | undefined {
  try {
    return recordAnswers({ answers: readAnswers(twin(request), request.questions), withoutProbabilities: [] });
  } catch {
    return undefined;
  }
}

/** One entry for each call, which is empty where its request is not to be had. */
function twinAnswers(twin: Twin, folder: EpisodeFolder, { calls }: Decision): RecordedAnswers[] | undefined {
  return calls?.map(({ attempt }) => {
    const request = folder.readRequest(attempt);
    return (request && twinAnswersTo(twin, request)) ?? {};
  });
}

function momentAt(scene: Scene, steps: readonly Step[], step: number): Moment {
  const { timeS, pose, sensedPose } = steps[step];
  const before = moversOf(steps[Math.max(0, step - 1)]);
  const discs = moversOf(steps[step]).map(([x, y], i): MovingDisc => {
    const [lastX, lastY] = before[i] ?? [x, y];
    return {
      x,
      y,
      radiusM: scene.movers[i].radiusM,
      velocityMps: [(x - lastX) / scene.stepS, (y - lastY) / scene.stepS],
    };
  });
  return { timeS, pose: toPose(pose), sensedPose: sensedPose && toPose(sensedPose), movers: discs };
}

function recordedScans({ robot: { lidar: { mount } } }: Scene, steps: readonly Step[]): (Scan | undefined)[] {
  let anglesRad: readonly number[] = [];
  return steps.map(({ scan }) => {
    anglesRad = scan?.anglesRad ?? anglesRad;
    return scan && { ...scan, anglesRad, mount };
  });
}

/** What other arms would have done at each decision of a recording, had they been there and seen what led up to it. */
export async function shadowEpisode(
  run: RunFolder,
  key: EpisodeKey,
  { steps, decisions }: Recording,
  configuredAgents: ReadonlyMap<string, ConfiguredAgent>,
  twin: Twin | undefined,
  agentTimeoutS: number,
): Promise<Shadow[]> {
  const scene = run.sceneOf(key);
  const testCase = run.testCase(key);
  const folder = run.episode(key);
  const scans = recordedScans(scene, steps);
  const shadows = decisions.map((decision, i): Shadow => ({
    decision: i,
    actions: {},
    twinAnswers: twin && twinAnswers(twin, folder, decision),
  }));
  for (const [name, configured] of configuredAgents) {
    const backend = configured.agent.twin ? twinBackend(configured.agent.twin, new Attempts()) : NO_MODEL;
    const session = new AgentSession({
      configured,
      scene,
      randomState: randomStateOf(key.seed, key.scene, key.case, "agent"),
      backend,
      agentTimeoutS,
      latencyS: 0,
    });
    const observations = new ObservationBuilder(scene, testCase, configured.needs, key.seed);
    for (const shadow of shadows) shadow.actions[name] = null;
    for (const [i, decision] of decisions.entries()) {
      const deciding = session.decide(
        observations.observe(momentAt(scene, steps, appliedStepOf(decision)), scans[appliedStepOf(decision)]),
      );
      const { action } = deciding instanceof Promise ? await deciding : deciding;
      if (!action) break;
      shadows[i].actions[name] = action;
    }
    session.end();
  }
  return shadows;
}
