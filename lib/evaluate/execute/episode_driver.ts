import type { AgentHost, ConfiguredAgent } from "../../agent_host/mod.ts";
import { type Backend, defaultModel, type ModelClient, type ModelClients } from "../../model/backends/mod.ts";
import { armSpec, isTwin, type ModelSpec, type ServerSettings, usesServer } from "../../model/mod.ts";
import {
  type Arm,
  Attempts,
  type EpisodeKey,
  isExternal,
  type Recording,
  type RunFolder,
} from "../../recording/mod.ts";
import {
  backendFor,
  driveEpisode,
  type EpisodeSetup,
  episodeSetup,
  type Observer,
  requireTrace,
} from "../../runner/mod.ts";
import type { Task } from "../../task/mod.ts";
import { ExternalWorld, openLink, type RobotLink, type World, WorldLost } from "../../world/mod.ts";
import { linkKindOf } from "../../world/settings/mod.ts";
import { startOf, startProblem } from "./external_robot.ts";
import { latencyOf } from "./latency.ts";
import { planStages, runStages } from "./scheduler.ts";
import type { RunStop } from "./stop.ts";

export interface DriverSettings extends ServerSettings {
  /** How many copies of an agent in another process may drive at once; one by default. */
  readonly workers?: number;
  /** Watches one episode at a time. */
  readonly observer?: Observer;
  /** Without them, an agent that asks a model throws {@linkcode NeedsServer}. */
  readonly clients?: ModelClients;
  /** Answers in the place of the arm's model. */
  readonly backendOf?: (attempts: Attempts) => Backend;
  /** Whether a cap is likely to stop the run. */
  readonly isCapTight?: boolean;
  readonly onWarning?: (message: string) => void;
  /** Is given each recording once it is written. */
  readonly onRecording?: (key: EpisodeKey, recording: Recording) => void;
  readonly onEpisode?: (key: EpisodeKey, hasFailedToStart: boolean) => void;
}

/** What one thread needs to work on a run. */
export interface RunContext {
  readonly run: RunFolder;
  readonly host: AgentHost;
  readonly settings: DriverSettings;
  readonly stop: RunStop;
}

/** An agent asked a model on a thread that may not. */
export class NeedsServer extends Error {}

/** Drives a run's episodes and writes their files, until they are done or the run is stopped. */
export class EpisodeDriver implements AsyncDisposable {
  readonly #run: RunFolder;
  readonly #host: AgentHost;
  readonly #settings: DriverSettings;
  readonly #stop: RunStop;
  #link: RobotLink | undefined;

  constructor({ run, host, settings, stop }: RunContext) {
    this.#run = run;
    this.#host = host;
    this.#settings = settings;
    this.#stop = stop;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#link?.[Symbol.asyncDispose]();
  }

  async drive(episodes: readonly EpisodeKey[]): Promise<void> {
    const { clients, observer, workers = 1 } = this.#settings;
    const stages = planStages(this.#run, episodes, {
      clientOf: (key) => this.#clientOf(key),
      isCapped: this.#settings.isCapTight ?? false,
      processes: workers,
      takesTurns: Boolean(observer ?? linkKindOf(this.#run.manifest.options)),
    });
    await runStages(stages, async (key) => {
      if (this.#stop.reason === undefined && !this.#clientOf(key)?.closedReason) await this.driveOne(key);
      if (clients?.areAllUnavailable) this.#stop.request(clients.problem!);
    }, this.#stop);
  }

  /** An agent may ask without having said that it would, and then gets the default model. */
  #specOf({ model, api }: Arm): ModelSpec {
    return armSpec({ model: model ?? defaultModel(), api }, this.#settings);
  }

  #clientOf(key: EpisodeKey): ModelClient | undefined {
    const arm = this.#run.arm(key.arm);
    return usesServer(arm) ? this.#settings.clients?.clientFor(this.#specOf(arm)) : undefined;
  }

  #backend(arm: Arm, { definition }: ConfiguredAgent, attempts: Attempts, seed: number): Backend {
    const spec = this.#specOf(arm);
    const connect = (): ModelClient => {
      if (!this.#settings.clients) throw new NeedsServer();
      requireTrace(this.#run.manifest.options.trace);
      return this.#settings.clients.clientFor(spec);
    };
    return backendFor(spec, definition, attempts, connect, arm, seed);
  }

  /** Undefined where the robot cannot be had; the run then stops, since no later episode would fare better. */
  async #openExternalWorld(task: Task): Promise<World | undefined> {
    const warn = this.#settings.onWarning ?? (() => {});
    this.#link ??= await openLink(this.#run.manifest.options, { signal: this.#stop.stopped, warn });
    try {
      const world = await ExternalWorld.open(this.#link, task.scene, task.testCase);
      const problem = startProblem(task, world, this.#link.flag);
      if (problem) throw new WorldLost(problem);
      return world;
    } catch (error) {
      if (!(error instanceof WorldLost)) throw error;
      this.#stop.request(error.message);
      return undefined;
    }
  }

  /** Undefined while an episode that this one takes its start or its latency from has no score. */
  async #simulatedSetup(key: EpisodeKey): Promise<EpisodeSetup | undefined> {
    const latencyS = latencyOf(this.#run, key);
    const start = startOf(this.#run, key);
    if (latencyS === undefined || !start) return undefined;
    return { ...await episodeSetup(this.#run, key, this.#host, start), latencyS };
  }

  async #externalSetup(key: EpisodeKey): Promise<EpisodeSetup | undefined> {
    const setup = await episodeSetup(this.#run, key, this.#host);
    const world = await this.#openExternalWorld(setup.task);
    return world && { ...setup, world, latencyS: usesServer(this.#run.arm(key.arm)) ? "measured" : 0 };
  }

  /** @param standInFor Gives what drives in the place of the arm's agent. */
  async driveOne(key: EpisodeKey, standInFor?: (agent: ConfiguredAgent) => ConfiguredAgent): Promise<void> {
    const run = this.#run;
    const { observer, onEpisode } = this.#settings;
    const arm = run.arm(key.arm);
    const setup = await (isExternal(arm) ? this.#externalSetup(key) : this.#simulatedSetup(key));
    if (!setup) return;
    const folder = run.episode(key);
    folder.create();
    const earlier = isTwin(arm) ? [] : folder.readAttempts();
    const attempts = new Attempts(run.manifest.options.trace ? folder : undefined, earlier);
    const writer = folder.recordingWriter();
    let hasFailedToStart = false;
    const recording = await driveEpisode({
      ...setup,
      agent: standInFor?.(setup.agent) ?? setup.agent,
      backend: this.#settings.backendOf?.(attempts) ?? this.#backend(arm, setup.agent, attempts, key.seed),
      attempts,
      schedule: () => run.scheduleOf(key),
      watch: observer && { observer, key, arm },
      writer,
      stopped: this.#stop.stopped,
      cancelled: this.#stop.cancelled,
      key,
      onStartFault: () => hasFailedToStart = true,
    });
    writer.finish(recording);
    this.#settings.onRecording?.(key, recording);
    const isError = recording.end.reason === "error";
    if (isError && isExternal(arm)) this.#stop.request(recording.end.message!);
    if (!isError || this.#stop.reason === undefined) onEpisode?.(key, hasFailedToStart);
    await observer?.ended(recording);
  }
}
