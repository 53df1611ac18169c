import PQueue from "p-queue";
import { setImmediate as breathe } from "node:timers/promises";
import { messageOf } from "../input/mod.ts";
import { defaultModel, SCRIPTED, type Throttle } from "../model/mod.ts";
import { type Arm, byScene, type EpisodeKey, type RunFolder, usesServer } from "../recording/mod.ts";
import { type Driver, loadDriver } from "./agents.ts";
import { Attempts } from "./attempts.ts";
import { modelCaller, openLine, requireTrace, type ServerSettings, twinCaller } from "./caller.ts";
import { latencyOf } from "./latency.ts";
import type { Caller } from "./pilot.ts";
import { shadowEpisode } from "./shadows.ts";
import type { Spectator } from "./spectator.ts";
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

/** Drives a run's episodes and writes their files, until they are done or the throttle stops. */
export class Runner {
  readonly #run: RunFolder;
  readonly #settings: RunnerSettings;
  readonly #throttle: Throttle;

  constructor(run: RunFolder, settings: RunnerSettings, throttle: Throttle) {
    this.#run = run;
    this.#settings = settings;
    this.#throttle = throttle;
  }

  /** Episodes that wait on a server overlap; the rest take turns. The first fatal error stops them all. */
  async drive(episodes: readonly EpisodeKey[]): Promise<void> {
    const queue = new PQueue({ concurrency: this.#settings.spectator ? 1 : this.#settings.concurrency }),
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
    await queue.addAll(ordered.filter(isRemote).map((key) => () => drive(key)));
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

  #caller({ model }: Arm, { agent }: Driver, attempts: Attempts): Caller {
    if (model === SCRIPTED) return twinCaller(agent.twin!, attempts);
    // An agent may ask without having said that it would, so the endpoint is settled only when it does.
    return modelCaller(model ?? defaultModel(), attempts, () => {
      if (this.#settings.isOffline) throw new NeedsServer();
      requireTrace(this.#run.manifest.options.trace);
      return openLine(model ?? defaultModel(), this.#settings, this.#throttle);
    });
  }

  async #driveOne(key: EpisodeKey): Promise<void> {
    const run = this.#run,
      arm = run.arm(key.arm),
      driver = await loadDriver(arm),
      { trace, instructions } = run.manifest.options;
    const folder = run.episode(key), latencyS = latencyOf(run, key);
    if (latencyS === undefined) return;
    folder.create();
    const attempts = new Attempts(trace ? folder : undefined, arm.model === SCRIPTED ? [] : folder.readAttempts());
    const recording = await driveTrial({
      key,
      arm,
      driver,
      scene: run.scene(key.scene),
      task: run.task(key),
      call: this.#caller(arm, driver, attempts),
      attempts,
      latencyS,
      instructions,
      patienceS: this.#settings.agentTimeoutS,
      spectator: this.#settings.spectator,
    });
    folder.writeRecording(recording);
    this.#settings.onEpisode?.(key);
  }
}
