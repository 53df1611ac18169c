import { hasOwnProcess } from "../../agent_host/mod.ts";
import { messageOf } from "../../input/mod.ts";
import type { ModelClient } from "../../model/backends/mod.ts";
import { byScene, type EpisodeKey, isBundled, type RunFolder } from "../../recording/mod.ts";
import { yieldToEventLoop } from "../../runner/mod.ts";
import type { RunStop } from "./stop.ts";

/** Episodes that wait on the same thing: one server, an agent's processes, or this thread. */
export interface Lane {
  readonly episodes: readonly EpisodeKey[];
  /** How many are under way at once. */
  readonly width: number;
  /** Once only this many are left to start, they all start. A small last wave would leave a server idle. */
  readonly tail?: number;
  /** Called when they are all over. */
  readonly onEnd?: () => void;
}

/** What limits how many episodes may be under way. */
export interface Capacity {
  readonly clientOf: (key: EpisodeKey) => ModelClient | undefined;
  readonly isCapped: boolean;
  /** How many copies of an agent in another process may drive at once. */
  readonly processes: number;
  /** A watcher or a robot takes one episode at a time. */
  readonly takesTurns: boolean;
}

/** Spare episodes have their next request ready, so that the server does not wait while a state is built. */
const EPISODES_PER_CALL = 1.25;
/** Sorting mixes scenes, and more than this would not stay indexed in memory. */
const SCENES_SORTED = 12;
const TAIL_WAVES = 2;

/** Puts the last scenes' longest episodes first, so that a run does not end on one long episode with the server idle. */
function longestFirst(run: RunFolder, episodes: readonly EpisodeKey[]): EpisodeKey[] {
  const scenes = byScene(episodes);
  const last = scenes.splice(-SCENES_SORTED).flat();
  const limitsS = new Map(last.map((key) => [key, run.taskOf(key).timeLimitS()]));
  return [...scenes.flat(), ...last.sort((a, b) => limitsS.get(b)! - limitsS.get(a)!)];
}

function serverLane(run: RunFolder, episodes: EpisodeKey[], client: ModelClient, capacity: Capacity): Lane {
  const onEnd = (): void => client.checkAnswers();
  if (capacity.takesTurns || client.concurrency === 1) return { episodes, width: 1, onEnd };
  // A cap that is spread over more episodes finishes fewer of them.
  const width = capacity.isCapped ? client.concurrency : Math.floor(client.concurrency * EPISODES_PER_CALL);
  // Each episode of a user's own agent takes a thread or a process.
  const mayWiden = !capacity.isCapped && episodes.every(({ arm }) => isBundled(run.arm(arm)));
  return { episodes: longestFirst(run, episodes), width, tail: mayWiden ? TAIL_WAVES * width : 0, onEnd };
}

/** Models on this machine follow one another, so that each is loaded once and none competes for memory or cores. */
function localLane(episodesByClient: readonly [ModelClient, EpisodeKey[]][]): Lane {
  return {
    episodes: episodesByClient.flatMap(([, episodes]) => episodes),
    width: 1,
    onEnd: () => episodesByClient.forEach(([client]) => client.checkAnswers()),
  };
}

/**
 * Sorts episodes into stages that follow one another, each of lanes that run side by side. Each server has its own
 * lane, so that a slow one holds up no other. They come first, as other arms may copy their measured latency.
 */
export function planStages(run: RunFolder, episodes: readonly EpisodeKey[], capacity: Capacity): Lane[][] {
  const byClient = Map.groupBy(byScene(episodes).flat(), capacity.clientOf);
  const asking = [...byClient].filter((group): group is [ModelClient, EpisodeKey[]] => group[0] !== undefined);
  const { local, remote = [] } = Object.groupBy(asking, ([client]) => client.isLocal ? "local" : "remote");
  const servers = remote.map(([client, own]) => serverLane(run, own, client, capacity));
  if (local) servers.push(localLane(local));
  const { inProcesses = [], onThread = [] } = Object.groupBy(
    byClient.get(undefined) ?? [],
    ({ arm }) => hasOwnProcess(run.arm(arm)) && !capacity.takesTurns ? "inProcesses" : "onThread",
  );
  return [
    ...capacity.takesTurns ? servers.map((lane) => [lane]) : [servers],
    [{ episodes: inProcesses, width: capacity.processes }],
    [{ episodes: onThread, width: 1 }],
  ];
}

/** Does a job for each episode. The first that throws stops the run, and is thrown once the others are over. */
export async function runStages(
  stages: readonly (readonly Lane[])[],
  job: (key: EpisodeKey) => Promise<void>,
  stop: RunStop,
): Promise<void> {
  const fatal: unknown[] = [];
  const fail = (error: unknown): void => {
    fatal.push(error);
    stop.requestUrgently(messageOf(error));
  };
  const runLane = async ({ episodes, width, tail = 0, onEnd }: Lane): Promise<void> => {
    const running = new Map<EpisodeKey, Promise<void>>();
    const work = async (key: EpisodeKey): Promise<void> => {
      await job(key).catch(fail);
      await yieldToEventLoop();
      running.delete(key);
    };
    for (const [started, key] of episodes.entries()) {
      const isInTail = episodes.length - started < tail;
      if (running.size >= width && !isInTail) await Promise.race(running.values());
      running.set(key, work(key));
    }
    await Promise.all(running.values());
    onEnd?.();
  };
  for (const lanes of stages) await Promise.all(lanes.map((lane) => runLane(lane).catch(fail)));
  if (fatal.length > 0) throw fatal[0];
}
