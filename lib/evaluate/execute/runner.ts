import PQueue from "p-queue";
import type { ConfiguredAgent } from "../../agent_host/agent_types.ts";
import { loadConfiguredAgent, runsInProcess } from "../../agent_host/agents.ts";
import { messageOf } from "../../input/mod.ts";
import { type Backend, defaultModel, type ModelClient, type ModelClients } from "../../model/backends/mod.ts";
import { isTwin, type ModelSpec, modelSpec, type ServerSettings, usesServer } from "../../model/mod.ts";
import { Attempts } from "../../recording/attempts.ts";
import {
  type Arm,
  byScene,
  type EpisodeKey,
  isBundled,
  isExternal,
  mayErr,
  type RunFolder,
} from "../../recording/mod.ts";
import { backendFor, requireTrace } from "../../runner/backend.ts";
import { driveEpisode } from "../../runner/episode.ts";
import { yieldToEventLoop } from "../../runner/event_loop.ts";
import type { Observer } from "../../runner/observer.ts";
import { timeLimitS } from "../../runner/recorder.ts";
import { shadowEpisode, shadowingArmsOf } from "../../runner/shadows.ts";
import type { Case, Scene } from "../../scene/mod.ts";
import { ExternalWorld, openLink, type RobotLink, type World, WorldLost } from "../../world/mod.ts";
import { linkKindOf } from "../../world/settings/mod.ts";
import { startOf, startProblem } from "./external_robot.ts";
import { latencyOf } from "./latency.ts";
import type { RunStop } from "./stop.ts";

export interface RunnerSettings extends ServerSettings {
  readonly agentTimeoutS: number;
  /** How many copies of an agent in another process may drive at once; one by default. */
  readonly workers?: number;
  /** Watches one episode at a time. */
  readonly observer?: Observer;
  /** Without them, an agent that asks a model throws {@linkcode NeedsServer}. */
  readonly clients?: ModelClients;
  readonly onWarning?: (message: string) => void;
  readonly onEpisode?: (key: EpisodeKey) => void;
}

/** An agent asked a model on a thread that may not. */
export class NeedsServer extends Error {}

/** Spare episodes have their next request ready, so that the server does not wait while a state is built. */
const EPISODES_PER_CALL = 1.25;
const SCENES_SORTED = 12;
/** The last episodes all start together, once no more than this many waves of them are left. */
const TAIL_WAVES = 2;

/** Puts the last scenes' longest episodes first, so that a run does not end on one long episode with the server idle. */
function longestFirst(run: RunFolder, episodes: readonly EpisodeKey[]): EpisodeKey[] {
  const scenes = byScene(episodes);
  const last = scenes.splice(-SCENES_SORTED).flat();
  const limitsS = new Map(last.map((key) => [key, timeLimitS(run.sceneOf(key), run.testCase(key))]));
  return [...scenes.flat(), ...last.sort((a, b) => limitsS.get(b)! - limitsS.get(a)!)];
}

/** Drives a run's episodes and writes their files, until they are done or the run is stopped. */
export class Runner implements AsyncDisposable {
  readonly #run: RunFolder;
  readonly #settings: RunnerSettings;
  readonly #stop: RunStop;
  #link: RobotLink | undefined;

  constructor(run: RunFolder, settings: RunnerSettings, stop: RunStop) {
    this.#run = run;
    this.#settings = settings;
    this.#stop = stop;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#link?.[Symbol.asyncDispose]();
  }

  /** Episodes that wait on a server overlap; the rest take turns. The first fatal error stops them all. */
  async drive(episodes: readonly EpisodeKey[]): Promise<void> {
    const { clients, observer } = this.#settings;
    const fatal: unknown[] = [];
    const drive = async (key: EpisodeKey): Promise<void> => {
      try {
        if (this.#stop.reason === undefined && !this.#clientOf(key)?.closedReason) await this.#driveOne(key);
        if (clients?.areAllUnavailable) this.#stop.request(clients.problem!);
      } catch (error) {
        fatal.push(error);
        this.#stop.requestUrgently(messageOf(error));
      }
    };
    const ordered = byScene(episodes).flat();
    const takesTurns = Boolean(observer ?? linkKindOf(this.#run.manifest.options));
    // Each server has a queue of its own, so that one which is slow or down does not hold up another.
    const byClient = [...Map.groupBy(ordered, (key) => this.#clientOf(key))];
    const driveOn = async ([client, own]: typeof byClient[number]): Promise<void> => {
      if (!client) return;
      const queue = new PQueue({ concurrency: takesTurns ? 1 : this.#episodesAtOnce(client) });
      const tail = !takesTurns && this.#mayOverlapMore(own) ? TAIL_WAVES * queue.concurrency : 0;
      await queue.addAll((queue.concurrency > 1 ? longestFirst(this.#run, own) : own).map((key, i) => async () => {
        // In waves, the last wave would be too small to keep the server busy.
        if (own.length - i === Math.min(tail, own.length)) queueMicrotask(() => queue.concurrency = Infinity);
        await drive(key);
      }));
      client.checkAnswers();
    };
    await new PQueue({ concurrency: takesTurns ? 1 : Infinity }).addAll(byClient.map((group) => () => driveOn(group)));
    const rest = Map.groupBy(
      ordered.filter((key) => !this.#clientOf(key)),
      (key) => !takesTurns && runsInProcess(this.#run.arm(key.arm)),
    );
    await new PQueue({ concurrency: this.#settings.workers ?? 1 }).addAll(
      (rest.get(true) ?? []).map((key) => () => drive(key)),
    );
    for (const key of rest.get(false) ?? []) await drive(key).then(() => yieldToEventLoop());
    if (fatal.length > 0) throw fatal[0];
  }

  /** Writes what the baselines, and each arm's twin, would have done at the decisions of every other arm. */
  async shadow(episodes: readonly EpisodeKey[]): Promise<void> {
    const run = this.#run;
    for (const key of byScene(episodes).flat()) {
      const arm = run.arm(key.arm);
      const folder = run.episode(key);
      const recording = this.#stop.reason === undefined ? folder.readRecording() : undefined;
      if (!recording || recording.end.reason === "error") continue;
      const configuredAgents = new Map<string, ConfiguredAgent>();
      for (const other of shadowingArmsOf(run.manifest, arm)) {
        configuredAgents.set(other.name, await loadConfiguredAgent(other));
      }
      const twin = mayErr(arm) && !runsInProcess(arm) ? (await loadConfiguredAgent(arm)).agent.twin : undefined;
      folder.writeShadows(
        await shadowEpisode(run, key, recording, configuredAgents, twin, this.#settings.agentTimeoutS),
      );
      await yieldToEventLoop();
    }
  }

  /** Each episode of a user's own agent takes a thread or a process, and with one call at a time there is no tail. */
  #mayOverlapMore(episodes: readonly EpisodeKey[]): boolean {
    return !this.#settings.clients?.budget.isCapped && this.#clientOf(episodes[0])!.concurrency > 1 &&
      episodes.every(({ arm }) => isBundled(this.#run.arm(arm)));
  }

  #episodesAtOnce({ concurrency }: ModelClient): number {
    // A cap that is spread over more episodes finishes fewer of them.
    return this.#settings.clients?.budget.isCapped ? concurrency : Math.floor(concurrency * EPISODES_PER_CALL);
  }

  /** An agent may ask without having said that it would, and then gets the default model. */
  #specOf({ model }: Arm): ModelSpec {
    return modelSpec(model ?? defaultModel(), this.#settings);
  }

  #clientOf(key: EpisodeKey): ModelClient | undefined {
    const arm = this.#run.arm(key.arm);
    return usesServer(arm) ? this.#settings.clients?.clientFor(this.#specOf(arm)) : undefined;
  }

  #backend(arm: Arm, { agent }: ConfiguredAgent, attempts: Attempts, seed: number): Backend {
    const spec = this.#specOf(arm);
    const connect = (): ModelClient => {
      if (!this.#settings.clients) throw new NeedsServer();
      requireTrace(this.#run.manifest.options.trace);
      return this.#settings.clients.clientFor(spec);
    };
    return backendFor(spec, agent, attempts, connect, arm, seed);
  }

  /** Undefined where the robot cannot be had; the run then stops, since no later episode would fare better. */
  async #openExternalWorld(scene: Scene, testCase: Case): Promise<World | undefined> {
    const warn = this.#settings.onWarning ?? (() => {});
    this.#link ??= await openLink(this.#run.manifest.options, { signal: this.#stop.stopped, warn });
    try {
      const world = await ExternalWorld.open(this.#link, scene, testCase);
      const problem = startProblem(scene, testCase, world, this.#link.flag);
      if (problem) throw new WorldLost(problem);
      return world;
    } catch (error) {
      if (!(error instanceof WorldLost)) throw error;
      this.#stop.request(error.message);
      return undefined;
    }
  }

  async #driveOne(key: EpisodeKey): Promise<void> {
    const run = this.#run;
    const arm = run.arm(key.arm);
    const configured = await loadConfiguredAgent(arm);
    const { trace } = run.manifest.options;
    const scene = run.sceneOf(key);
    const testCase = run.testCase(key);
    const folder = run.episode(key);
    const isLive = isExternal(arm);
    const latencyS = isLive ? usesServer(arm) ? "measured" : 0 : latencyOf(run, key);
    const start = isLive ? testCase.start : startOf(run, key);
    const world = isLive ? await this.#openExternalWorld(scene, testCase) : undefined;
    if (latencyS === undefined || !start || (isLive && !world)) return;
    folder.create();
    const attempts = new Attempts(trace ? folder : undefined, isTwin(arm) ? [] : folder.readAttempts());
    const { agentTimeoutS, observer } = this.#settings;
    const backend = this.#backend(arm, configured, attempts, key.seed);
    const writer = folder.recordingWriter();
    const recording = await driveEpisode({
      key,
      arm,
      configured,
      scene,
      testCase: { ...testCase, start },
      backend,
      attempts,
      latencyS,
      schedule: () => run.scheduleOf(key),
      agentTimeoutS,
      observer,
      world,
      writer,
      stopped: this.#stop.stopped,
    });
    writer.finish(recording);
    if (isLive && recording.end.reason === "error") this.#stop.request(recording.end.message!);
    if (recording.end.reason !== "error" || this.#stop.reason === undefined) this.#settings.onEpisode?.(key);
    await observer?.ended(recording);
  }
}
