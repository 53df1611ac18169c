import { join } from "node:path";
import type { AgentHost } from "../../agent_host/mod.ts";
import { type GradedEpisode, type Grades, gradesOf, present, type Result } from "../../grade/mod.ts";
import { messageOf, quote, refuse } from "../../input/mod.ts";
import { LiveView } from "../../live/mod.ts";
import { joinChanges, type Weights, weightsChange } from "../../model/mod.ts";
import { type EpisodeKey, type RunFolder, unscored } from "../../recording/mod.ts";
import { type PackedReplay, replayBatches, type ReplayOrder, shortPath, writeReports } from "../../report/mod.ts";
import { failedBeforeStart } from "../failed_load.ts";
import { openClients } from "../options/models.ts";
import type { Settings } from "../options/settings.ts";
import { gradeAndReport } from "../regrade.ts";
import { likelyUsage } from "../plan/estimate.ts";
import { isCapTight, spendingNotice } from "../spending.ts";
import { EpisodeDriver } from "./episode_driver.ts";
import { RunStop } from "./stop.ts";
import { batchesOf, chunks, needsMainThread, needsWatchedPool, threadsFor } from "./threads.ts";
import { WorkerPool } from "./worker_pool.ts";

/** What is left to do in a run, beside grading all of it. */
export interface Work {
  readonly toDrive: readonly EpisodeKey[];
  readonly needsShadows: (key: EpisodeKey) => boolean;
}

/** Whoever interrupts is waiting for the command to end. */
const REPLAYS_IF_INTERRUPTED = 24;

export async function packWith(pool: WorkerPool, orders: readonly ReplayOrder[]): Promise<PackedReplay[]> {
  const most = Math.max(1, orders.length / pool.threads / 4);
  return (await pool.map("pack", replayBatches(orders).flatMap((batch) => chunks(batch, most)))).flat();
}

/** Drives some of a run's episodes and grades them all, in the manifest's order. */
export async function evaluateWith(
  pool: WorkerPool,
  { manifest: { episodes } }: RunFolder,
  toDrive: readonly EpisodeKey[],
  needsShadows: Work["needsShadows"],
): Promise<GradedEpisode[]> {
  const batches = batchesOf(episodes, new Set(toDrive), needsShadows, pool.threads);
  const graded = await pool.map("evaluate", batches);
  const byKey = new Map(batches.flatMap((batch, i) => batch.episodes.map((key, j) => [key, graded[i][j]] as const)));
  return episodes.map((key) => byKey.get(key)!);
}

/** The arms of which `some` has every episode. */
function armsWithAll(some: readonly EpisodeKey[], episodes: readonly EpisodeKey[]): string[] {
  const planned = Map.groupBy(episodes, ({ arm }) => arm);
  return [...Map.groupBy(some, ({ arm }) => arm)].filter(([arm, own]) => own.length === planned.get(arm)!.length)
    .map(([arm]) => arm);
}

type Executed = Grades & { readonly stopped?: string; readonly failedToStart?: readonly string[] };

/** Notes in `run.json` what an `hf:` model has loaded, and refuses weights other than those that began the run. */
function recordWeights(run: RunFolder, model: string, loaded: Weights): void {
  const { manifest } = run;
  const earlier = manifest.weights?.[model];
  if (!earlier) return run.update({ ...manifest, weights: { ...manifest.weights, [model]: loaded } });
  const change = weightsChange(earlier, loaded);
  if (change) refuse(`resume ${quote(run.path)} with ${quote(model)}`, change);
}

/** Keeps why a failure cut a run short, and reports on what the run has. */
async function reportFailure(
  run: RunFolder,
  error: unknown,
  { onWarning }: Settings,
): Promise<readonly Result[] | undefined> {
  if (unscored(run).length === 0 || failedBeforeStart(run, error)) return undefined;
  run.update({ ...run.manifest, stopped: messageOf(error) });
  const { results } = await gradeAndReport(run);
  if (results.some(({ success }) => success !== null)) {
    onWarning?.(`The run was cut short. The report of what it has: ${shortPath(join(run.path, "report.html"))}`);
  }
  return results;
}

/** Drives what is left of a run, grades all of it and writes its reports. A live page is told how that ends. */
export async function executeRun(run: RunFolder, host: AgentHost, work: Work, given: Settings): Promise<Executed> {
  await using live = given.render && new LiveView(run, work.toDrive.length, given.render, given.signal);
  try {
    const executed = await execute(run, host, work, given, live);
    live?.finish(executed.results);
    return executed;
  } catch (error) {
    // What ended the run, such as a full disk, may stop its report too, and is the error to tell of.
    const results = await reportFailure(run, error, given).catch(() => undefined);
    live?.fail(error, results);
    throw error;
  }
}

/**
 * Episodes that need a server, a process, a robot or a watcher go first, on this thread, so that a refused key stops
 * the run at once; threads share the rest.
 */
async function execute(
  run: RunFolder,
  host: AgentHost,
  work: Work,
  given: Settings,
  live: LiveView | undefined,
): Promise<Executed> {
  using stop = new RunStop(given.signal);
  const usages = await likelyUsage(run, work.toDrive, host, given);
  await using clients = openClients(given, stop, {
    onSpending: spendingNotice(given, usages),
    onRetry: (failure) => live?.retrying(failure),
    isHeld: () => live?.holdsCalls ?? false,
    parameterChanges: run.manifest.parameterChanges,
    onParameterChanges: (added) =>
      run.update({ ...run.manifest, parameterChanges: joinChanges([run.manifest.parameterChanges, added]) }),
    weights: run.manifest.weights,
    onLoaded: (model, weights) => recordWeights(run, model, weights),
  });
  const { episodes } = run.manifest;
  const { signal, onProgress } = given;
  given.onActivity?.("Driving the first episodes");
  let done = 0;
  const startFaults: EpisodeKey[] = [];
  const onEpisode = (key: EpisodeKey, hasFailedToStart: boolean): void => {
    if (hasFailedToStart) startFaults.push(key);
    done++;
    onProgress?.({ done, planned: work.toDrive.length });
    live?.countUnwatched();
  };
  const settings = { ...given, clients, onEpisode, isCapTight: isCapTight(given, usages) };
  const { here = [], anywhere = [] } = Object.groupBy(
    work.toDrive,
    (key) => needsMainThread(run, key, given) ? "here" : "anywhere",
  );
  // Made now, so that its threads start while the first episodes are driven.
  using pool = new WorkerPool({ run, host, settings, stop }, threadsFor(run, given), needsWatchedPool(run, anywhere));
  {
    await live?.waitForViewer();
    await using driver = new EpisodeDriver({ run, host, settings: { ...settings, observer: live }, stop });
    await driver.drive(here);
    live?.endWatching();
    await clients.localModels.close();
  }
  const graded = await evaluateWith(pool, run, anywhere, work.needsShadows);
  const grades = gradesOf(run.manifest, graded);
  for (const warning of new Set(present(graded.map(({ warning }) => warning)))) given.onWarning?.(warning);
  const stopped = stop.reason ?? clients.problem;
  if (stopped !== run.manifest.stopped) run.update({ ...run.manifest, stopped });
  await writeReports(
    run,
    grades,
    (orders) => packWith(pool, signal?.aborted ? orders.slice(0, REPLAYS_IF_INTERRUPTED) : orders),
  );
  const failedToStart = armsWithAll(startFaults, episodes);
  return { ...grades, stopped, ...failedToStart.length > 0 && { failedToStart } };
}
