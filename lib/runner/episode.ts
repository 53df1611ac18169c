import type { Context } from "../agent/mod.ts";
import { AgentSession } from "../agent_host/agent_session.ts";
import type { ConfiguredAgent } from "../agent_host/agent_types.ts";
import { ObservationBuilder } from "../environment/senses.ts";
import type { Backend } from "../model/backends/mod.ts";
import { randomStateOf } from "../random/mod.ts";
import type { Attempts } from "../recording/attempts.ts";
import {
  type Arm,
  type EpisodeKey,
  instructionAt,
  type Recording,
  type RecordingWriter,
  type Schedule,
} from "../recording/mod.ts";
import type { Case, Scene } from "../scene/mod.ts";
import { Simulator, type World } from "../world/mod.ts";
import { runEpisodeLoop } from "./episode_loop.ts";
import type { Observer } from "./observer.ts";

/** All that settles an episode, with no folder behind it. */
export interface EpisodeSetup {
  readonly key: EpisodeKey;
  readonly arm: Arm;
  readonly configured: ConfiguredAgent;
  readonly scene: Scene;
  readonly testCase: Case;
  readonly backend: Backend;
  readonly attempts: Attempts;
  readonly latencyS: Context["latencyS"];
  /** Asked for at each request, since the live page can change it. */
  readonly schedule: () => Schedule | undefined;
  readonly agentTimeoutS: number;
  readonly observer?: Observer;
  readonly writer?: RecordingWriter;
  /** Once it aborts, a long episode is left with no score. */
  readonly stopped?: AbortSignal;
  /** By default, our simulator. */
  readonly world?: World;
}

export async function driveEpisode(setup: EpisodeSetup): Promise<Recording> {
  const { key, arm, configured, scene, testCase, latencyS, schedule, agentTimeoutS, observer } = setup;
  const randomState = randomStateOf(key.seed, key.scene, key.case, "agent");
  const backend: Backend = {
    ...setup.backend,
    ask(request) {
      observer?.asked(request);
      return setup.backend.ask(request);
    },
  };
  const session = new AgentSession({
    configured,
    scene,
    randomState,
    backend,
    agentTimeoutS,
    instructionAt: (timeS) => instructionAt(schedule() ?? [], timeS),
    latencyS,
    isAlwaysLate: arm.model === null,
  });
  const world = setup.world ?? new Simulator(scene, testCase, key.seed);
  const observations = new ObservationBuilder(scene, testCase, configured.needs, key.seed);
  observer?.begin(key, arm, scene, testCase, world.state);
  return await runEpisodeLoop({ ...setup, world, observations, session });
}
