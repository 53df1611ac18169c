import PQueue from "p-queue";
import { messageOf } from "../input/mod.ts";
import { defaultModel, SCRIPTED, type Throttle } from "../model/mod.ts";
import { type Arm, byScene, type EpisodeKey, type RunFolder, usesServer } from "../recording/mod.ts";
import type { Case, Scene } from "../scene/mod.ts";
import { type Bridge, loadRos, type World, WorldLost } from "../world/mod.ts";
import { type Driver, loadDriver } from "./agents.ts";
import { Attempts } from "./attempts.ts";
import { breathe } from "./breathe.ts";
import { modelCaller, openLine, requireTrace, type ServerSettings, twinCaller } from "./caller.ts";
import { latencyOf } from "./latency.ts";
import { startOf, startProblem } from "./outside.ts";
import type { Caller } from "./pilot.ts";
import { shadowEpisode } from "./shadows.ts";
import type { Spectator } from "./spectator.ts";
import { timeLimitS } from "./tape.ts";
import { driveTrial } from "./trial.ts";

export interface RunnerSettings extends ServerSettings {
  readonly concurrency: number;
  readonly agentTimeoutS: number;
  /** Watches one episode at a time. */
  readonly spectator?: Spectator;
  /** Throws {@linkcode NeedsServer} rather than call one. */
  readonly isOffline?: boolean;
  readonly onEpisode?: (key: EpisodeKey) => void;
}

/** An agent asked a model on a thread that may not. */
export class NeedsServer extends Error {}

/** Spare episodes have their next request ready, so that the server does not wait while a state is built. */
const EPISODES_PER_CALL = 1.25;
const SCENES_SORTED = 12;

/** Puts the last scenes' longest episodes first, so that a run does not end on one long episode with the server idle. */
function longestFirst(run: RunFolder, episodes: readonly EpisodeKey[]): EpisodeKey[] {
  const scenes = byScene(episodes), last = scenes.splice(-SCENES_SORTED).flat();
  const limitsS = new Map(last.map((key) => [key, timeLimitS(run.scene(key.scene), run.task(key))]));
  return [...scenes.flat(), ...last.sort((a, b) => limitsS.get(b)! - limitsS.get(a)!)];
}

/** Drives a run's episodes and writes their files, until they are done or the throttle stops. */
export class Runner implements AsyncDisposable {
  readonly #run: RunFolder;
  readonly #settings: RunnerSettings;
  readonly #throttle: Throttle;
  #bridge: Bridge | undefined;

  constructor(run: RunFolder, settings: RunnerSettings, throttle: Throttle) {
    this.#run = run;
    this.#settings = settings;
    this.#throttle = throttle;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#bridge?.[Symbol.asyncDispose]();
  }

  /** Episodes that wait on a server overlap; the rest take turns. The first fatal error stops them all. */
  async drive(episodes: readonly EpisodeKey[]): Promise<void> {
    const queue = new PQueue({ concurrency: this.#episodesAtOnce() }),
      fatal: unknown[] = [];
    const ordered = byScene(episodes).flat(),
      isRemote = (key: EpisodeKey): boolean => usesServer(this.#run.arm(key.arm));
    const drive = async (key: EpisodeKey): Promise<void> => {
      try {
        if (this.#throttle.reason === undefined) await this.#driveOne(key);
      } catch (error) {
        fatal.push(error);
        this.#throttle.stop(messageOf(error), true);
      }
    };
    const remote = ordered.filter(isRemote);
    await queue.addAll(
      (queue.concurrency > 1 ? longestFirst(this.#run, remote) : remote).map((key) => () => drive(key)),
    );
    for (const key of ordered.filter((key) => !isRemote(key))) await drive(key).then(() => breathe());
    if (fatal.length > 0) throw fatal[0];
  }

  /** Writes what the baselines, and each arm's twin, would have done at the decisions of every other arm. */
  async shadow(episodes: readonly EpisodeKey[]): Promise<void> {
    const run = this.#run, baselines = run.manifest.arms.filter(({ isBaseline }) => isBaseline);
    for (const key of byScene(episodes).flat()) {
      const arm = run.arm(key.arm), folder = run.episode(key);
      const recording = this.#throttle.reason === undefined ? folder.readRecording() : undefined;
      if (!recording || recording.end.reason === "error") continue;
      const drivers = new Map<string, Driver>();
      for (const other of arm.twin ? [...baselines, run.arm(arm.twin)] : baselines) {
        drivers.set(other.name, await loadDriver(other));
      }
      folder.writeShadows(await shadowEpisode(run, key, recording, drivers, this.#settings.agentTimeoutS));
      await breathe();
    }
  }

  #episodesAtOnce(): number {
    const { spectator, concurrency } = this.#settings;
    if (spectator || this.#run.manifest.options.ros) return 1;
    // A cap that is spread over more episodes finishes fewer of them.
    return this.#throttle.isCapped ? concurrency : Math.floor(concurrency * EPISODES_PER_CALL);
  }

  #caller({ model }: Arm, { agent }: Driver, attempts: Attempts): Caller {
    if (model === SCRIPTED) return twinCaller(agent.twin!, attempts);
    // An agent may ask without having said that it would, so the endpoint is settled only when it does.
    return modelCaller(model ?? defaultModel(), attempts, () => {
      if (this.#settings.isOffline) throw new NeedsServer();
      requireTrace(this.#run.manifest.options.trace);
      return openLine(model ?? defaultModel(), this.#settings, this.#throttle);
    });
  }

  /** Undefined where the robot cannot be had; the run then stops, since no later episode would fare better. */
  async #openOutside(scene: Scene, task: Case): Promise<World | undefined> {
    const { Bridge, RosWorld } = await loadRos();
    this.#bridge ??= new Bridge(this.#run.manifest.options.ros!, this.#throttle.stopped);
    try {
      const world = await RosWorld.open(this.#bridge, scene), problem = startProblem(scene, task, world);
      if (problem) throw new WorldLost(problem);
      return world;
    } catch (error) {
      if (!(error instanceof WorldLost)) throw error;
      this.#throttle.stop(error.message);
      return undefined;
    }
  }

  async #driveOne(key: EpisodeKey): Promise<void> {
    const run = this.#run,
      arm = run.arm(key.arm),
      driver = await loadDriver(arm),
      { trace, instructions } = run.manifest.options;
    const scene = run.scene(key.scene),
      task = run.task(key),
      folder = run.episode(key),
      isOutside = arm.world === "ros";
    const latencyS = isOutside ? usesServer(arm) ? "measured" : 0 : latencyOf(run, key),
      start = isOutside ? task.start : startOf(run, key);
    const world = isOutside ? await this.#openOutside(scene, task) : undefined;
    if (latencyS === undefined || !start || (isOutside && !world)) return;
    folder.create();
    const attempts = new Attempts(trace ? folder : undefined, arm.model === SCRIPTED ? [] : folder.readAttempts());
    const { agentTimeoutS: patienceS, spectator } = this.#settings, call = this.#caller(arm, driver, attempts);
    const recording = await driveTrial({
      key,
      arm,
      driver,
      scene,
      task: { ...task, start },
      call,
      attempts,
      latencyS,
      instructions,
      patienceS,
      spectator,
      world,
    });
    folder.writeRecording(recording);
    if (isOutside && recording.end.reason === "error") this.#throttle.stop(recording.end.message!);
    this.#settings.onEpisode?.(key);
  }
}
