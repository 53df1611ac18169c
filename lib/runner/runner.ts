import PQueue from "p-queue";
import { setImmediate as breathe } from "node:timers/promises";
import { badInput } from "../input/mod.ts";
import { defaultModel, type EndpointOptions, httpTransport, resolveEndpoint, SCRIPTED } from "../model/mod.ts";
import { type Arm, byScene, type EpisodeKey, type Recording, type RunFolder, usesServer } from "../recording/mod.ts";
import { randomStream } from "../scene/mod.ts";
import { Simulator } from "../world/mod.ts";
import { type Driver, loadDriver } from "./agents.ts";
import { Attempts, modelCaller, twinCaller } from "./caller.ts";
import { driveEpisode } from "./episode.ts";
import { latencyOf } from "./latency.ts";
import { type Caller, Pilot } from "./pilot.ts";
import { Senses } from "./senses.ts";
import { shadowEpisode } from "./shadows.ts";

export interface RunnerSettings extends EndpointOptions {
  readonly concurrency: number;
  readonly timeoutS: number;
  readonly agentTimeoutS: number;
  readonly onEpisode?: (key: EpisodeKey) => void;
}

export function requireTrace(trace: boolean): void {
  if (!trace) {
    throw badInput(new RangeError("Cannot use --no-trace with a real model, as its replies are needed to resume"));
  }
}

/** Drives a run's episodes and writes their files. */
export class Runner {
  readonly #run: RunFolder;
  readonly #settings: RunnerSettings;
  readonly #drivers = new Map<string, Promise<Driver>>();
  readonly #stop = new AbortController();

  constructor(run: RunFolder, settings: RunnerSettings) {
    this.#run = run;
    this.#settings = settings;
  }

  /** Episodes that wait on a server overlap; the rest take turns. The first fatal error stops them all. */
  async drive(episodes: readonly EpisodeKey[]): Promise<void> {
    const { signal } = this.#stop, queue = new PQueue({ concurrency: this.#settings.concurrency });
    const ordered = byScene(episodes).flat(),
      isRemote = (key: EpisodeKey): boolean => usesServer(this.#run.arm(key.arm));
    const drive = async (key: EpisodeKey): Promise<void> => {
      if (!signal.aborted) await this.#driveOne(key).catch((error) => this.#stop.abort(error));
    };
    await queue.addAll(ordered.filter(isRemote).map((key) => () => drive(key)));
    for (const key of ordered.filter((key) => !isRemote(key))) await drive(key).then(() => breathe());
    signal.throwIfAborted();
  }

  /** Writes what the baselines, and each arm's twin, would have done at the decisions of every other arm. */
  async shadow(episodes: readonly EpisodeKey[]): Promise<void> {
    const run = this.#run, baselines = run.manifest.arms.filter(({ isBaseline }) => isBaseline);
    for (const key of byScene(episodes).flat()) {
      const arm = run.arm(key.arm), folder = run.episode(key);
      const recording = arm.isBaseline ? undefined : folder.readRecording();
      if (!recording) continue;
      const drivers = new Map<string, Driver>();
      for (const other of arm.twin ? [...baselines, run.arm(arm.twin)] : baselines) {
        drivers.set(other.name, await this.#driver(other));
      }
      folder.writeShadows(await shadowEpisode(run, key, recording, drivers, this.#settings.agentTimeoutS));
    }
  }

  #driver(arm: Arm): Promise<Driver> {
    return this.#drivers.getOrInsertComputed(arm.name, () => loadDriver(arm));
  }

  #caller(arm: Arm, { agent }: Driver, attempts: Attempts): Caller {
    if (arm.model === SCRIPTED) return twinCaller(agent.twin!, attempts);
    // An agent may ask without having said that it would, so the endpoint is settled only when it does.
    return async (request) => {
      requireTrace(this.#run.manifest.options.trace);
      const model = arm.model ?? defaultModel();
      const transport = httpTransport(resolveEndpoint(this.#settings), model, this.#settings.timeoutS);
      return await modelCaller(transport, model, attempts, this.#stop.signal)(request);
    };
  }

  async #driveOne(key: EpisodeKey): Promise<Recording> {
    const run = this.#run, arm = run.arm(key.arm), driver = await this.#driver(arm);
    const scene = run.scene(key.scene), task = run.task(key), folder = run.episode(key);
    const attempts = new Attempts(run.manifest.options.trace ? folder : undefined);
    const random = randomStream(key.seed, key.scene, key.case, "agent"), call = this.#caller(arm, driver, attempts);
    const { instructions = [] } = run.manifest.options, patienceS = this.#settings.agentTimeoutS;
    const instructionAt = (timeS: number): string => instructions.findLast(({ atS }) => atS <= timeS)?.text ?? "";
    const pilot = new Pilot({
      driver,
      scene,
      random,
      call,
      patienceS,
      instructionAt,
      latencyS: latencyOf(run, key),
      isAlwaysLate: arm.model === null,
    });
    const world = new Simulator(scene, task, key.seed), senses = new Senses(scene, task, driver.needs);
    folder.create();
    const recording = await driveEpisode({ scene, task, world, senses, pilot, attempts });
    folder.writeRecording(recording);
    this.#settings.onEpisode?.(key);
    return recording;
  }
}
