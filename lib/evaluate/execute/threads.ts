import { hasOwnProcess } from "../../agent_host/mod.ts";
import { usesServer } from "../../model/mod.ts";
import { byScene, type EpisodeKey, isBundled, type RunFolder } from "../../recording/mod.ts";
import { linkKindOf } from "../../world/settings/mod.ts";
import type { Settings } from "../options/settings.ts";
import type { Batch } from "./jobs.ts";

/**
 * By default a run has one thread for this many episodes, as one takes about that long to start and warm up. An episode
 * of a model or a twin counts as {@link ASKING_WEIGHT}.
 *
 * @reference Runs
 */
const EPISODES_PER_THREAD = 120;
/** An episode that asks a model or a twin counts as this many, for its states, call files and shadows. */
const ASKING_WEIGHT = 8;
/** Each thread has its own heap, so more than this would cost much memory by default. */
export const MAX_DEFAULT_THREADS = 4;
const MAX_BATCH_EPISODES = 100;
const BATCHES_PER_THREAD = 12;
/** Short of this many episodes, or of one this long, a worker takes longer to start than it saves a user's agent. */
const WATCHED_FROM_EPISODES = 8;
const WATCHED_FROM_LIMIT_S = 600;

/** Only the main thread has the servers' caps, the agents' processes, the robot and the live page. */
export function needsMainThread(run: RunFolder, key: EpisodeKey, { render }: Settings): boolean {
  const arm = run.arm(key.arm);
  const isWatchedOrExternal = arm.isRequested && Boolean(render ?? linkKindOf(run.manifest.options));
  return usesServer(arm) || hasOwnProcess(arm) || isWatchedOrExternal;
}

/** Whether users' TypeScript agents should drive on the pool's workers, with no message for each decision. */
export function needsWatchedPool(run: RunFolder, toDrive: readonly EpisodeKey[]): boolean {
  const own = toDrive.filter(({ arm }) => !isBundled(run.arm(arm)));
  const isLong = (key: EpisodeKey): boolean => (run.taskOf(key).testCase.timeLimitS ?? 0) >= WATCHED_FROM_LIMIT_S;
  return own.length >= WATCHED_FROM_EPISODES || own.some(isLong);
}

export function threadsFor(run: RunFolder, { workers }: Settings): number {
  const { episodes } = run.manifest;
  const load = episodes.reduce((sum, { arm }) => sum + (run.arm(arm).model === null ? 1 : ASKING_WEIGHT), 0);
  const useful = Math.min(MAX_DEFAULT_THREADS, navigator.hardwareConcurrency, Math.floor(load / EPISODES_PER_THREAD));
  return Math.max(1, Math.min(workers ?? useful, episodes.length));
}

export function chunks<T>(items: readonly T[], most: number): T[][] {
  const size = Math.ceil(items.length / Math.ceil(items.length / most));
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** Batches keep to one scene and hold a case's episodes side by side, so that its distance field is built once. */
export function batchesOf(
  episodes: readonly EpisodeKey[],
  toDrive: ReadonlySet<EpisodeKey>,
  needsShadows: (key: EpisodeKey) => boolean,
  threads: number,
): Batch[] {
  const most = Math.max(1, Math.min(MAX_BATCH_EPISODES, episodes.length / threads / BATCHES_PER_THREAD));
  return byScene(episodes).flatMap((own) => chunks([...Map.groupBy(own, (key) => key.case).values()].flat(), most))
    .map((batch) => ({
      episodes: batch,
      toDrive: batch.filter((key) => toDrive.has(key)),
      toShadow: batch.filter(needsShadows),
    }));
}
