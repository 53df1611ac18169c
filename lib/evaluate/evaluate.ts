import { existsSync } from "node:fs";
import { join } from "node:path";
import { type AgentHost, hasOwnProcess } from "../agent_host/mod.ts";
import { badInput } from "../input/mod.ts";
import { usesServer } from "../model/mod.ts";
import { canDifferFromTwin, type EpisodeKey, planEpisodes, relativeTo, RunFolder, unscored } from "../recording/mod.ts";
import { loadRunTasks } from "../runner/mod.ts";
import { planCopies, writeCopies } from "./agent_copies.ts";
import { executeRun } from "./execute/execute.ts";
import { isShadowed } from "./execute/shadows.ts";
import { failedBeforeStart, prepareUndo } from "./failed_load.ts";
import { checkModels, checkPrices, keyVariablesOf } from "./options/models.ts";
import type { EvaluateOptions } from "./options/options.ts";
import {
  openHost,
  openWithAgents,
  parseOptions,
  refuse,
  type Settings,
  withChangedOptions,
} from "./options/settings.ts";
import { withBaselines } from "./plan/arms.ts";
import { type Forecast, forecastArms } from "./plan/estimate.ts";
import { planRun } from "./plan/plan.ts";
import { fitToTasks } from "./plan/tasks.ts";
import type { Evaluation } from "./regrade.ts";
import { lacksShadows } from "./repair.ts";
import { checkResume } from "./resume.ts";
import { holdsKnownKey } from "./secrets.ts";
import { beganHere, checkKeys, checkRobot, resumedSettings, seal } from "./trust.ts";

export function freshFolder(prefix = ""): string {
  const stem = join("runs", prefix + new Date().toISOString().replace(/[:.]/g, "-"));
  return existsSync(stem) ? `${stem}-${crypto.randomUUID().slice(0, 4)}` : stem;
}

async function driveAndGrade(
  run: RunFolder,
  host: AgentHost,
  toDrive: readonly EpisodeKey[],
  settings: Settings,
  hasNewShadows = false,
): Promise<Evaluation> {
  const driven = new Set(toDrive);
  const needsShadows = (key: EpisodeKey): boolean =>
    isShadowed(run.manifest, run.arm(key.arm)) &&
    (hasNewShadows || driven.has(key) || lacksShadows(run.episode(key), run.episode(key).readRecording()));
  return { dir: run.path, ...await executeRun(run, host, { toDrive, needsShadows }, settings) };
}

function openToResume(settings: Settings): RunFolder {
  const { out } = settings;
  if (out === undefined) {
    throw badInput(new TypeError("Cannot resume as --out must name the run's folder: it is missing"));
  }
  return openWithAgents(out, settings);
}

async function resume(given: Settings): Promise<Evaluation> {
  using run = openToResume(given).claim();
  const settings = resumedSettings(run, given);
  await using host = openHost(settings);
  await checkResume(run, host, given, settings);
  const episodes = unscored(run);
  const arms = [...new Set(episodes.map(({ arm }) => run.arm(arm)))];
  checkKeys(run, arms, given, settings);
  if (episodes.length > 0) checkRobot(run, given);
  checkModels(arms.filter(usesServer), settings);
  const isOwn = beganHere(run);
  run.update({ ...run.manifest, options: withChangedOptions(run.manifest, settings) });
  if (isOwn) seal(run);
  return await driveAndGrade(run, host, episodes, settings);
}

/** Runs agents through cases, adds the baselines, grades the recordings and writes the reports. */
export async function evaluate(options: EvaluateOptions = {}): Promise<Evaluation> {
  const settings = parseOptions(options);
  if (settings.resume) return await resume(settings);
  await using host = openHost(settings);
  const { manifest, sceneTexts } = await planRun(settings, host);
  checkModels(manifest.arms.filter(usesServer), settings);
  if (holdsKnownKey(JSON.stringify([manifest.options, manifest.arms]), keyVariablesOf(settings))) {
    refuse("run.json would hold a key: keep it out of commands, options and models files, and in the environment");
  }
  const { agentFiles, copies } = await planCopies(manifest.arms, host, settings.onWarning);
  const fill = agentFiles && ((run: RunFolder): void => writeCopies(run, copies));
  const out = settings.out ?? freshFolder();
  const undo = prepareUndo(out);
  using run = RunFolder.create(out, { ...manifest, agentFiles }, sceneTexts, fill);
  seal(run);
  try {
    return await driveAndGrade(run, host, run.manifest.episodes, settings);
  } catch (error) {
    if (failedBeforeStart(run, error)) {
      run[Symbol.dispose]();
      undo();
    }
    throw error;
  }
}

/** Plans a run and drives a sample of it with the twins. It needs no key, calls no server and writes nothing. */
export async function forecast(options: EvaluateOptions): Promise<{ settings: Settings; arms: Forecast[] }> {
  const given = parseOptions(options);
  const stored = given.resume ? openToResume(given) : undefined;
  const settings = stored ? resumedSettings(stored, given) : given;
  await using host = openHost(settings);
  if (stored) await checkResume(stored, host, given, settings);
  const run = stored ?? await planRun(settings, host);
  checkPrices(run.manifest.arms.filter(usesServer), settings);
  return { settings, arms: await forecastArms(run, stored ? unscored(stored) : run.manifest.episodes, host, settings) };
}

/** Drives the baselines and twins that a run lacks, on the run's own copies of its scenes. */
export async function addBaselines(
  dir: string,
  hooks: Pick<EvaluateOptions, "agents" | "tasks" | "onProgress" | "onWarning" | "signal">,
): Promise<Evaluation> {
  const settings = parseOptions(hooks);
  await using host = openHost(settings);
  using run = openWithAgents(dir, settings).claim();
  // Its twin is needed for the shadows, so a refusal must come before the run is changed.
  const refused = run.locatedArms.find((arm) => arm.refusal && canDifferFromTwin(arm) && !hasOwnProcess(arm));
  if (refused) throw badInput(new RangeError(refused.refusal));
  await loadRunTasks(run);
  const { arms: before, scenes, options, episodes } = run.manifest;
  const candidates = await withBaselines(run.locatedArms, host, hooks.onWarning ?? (() => {}));
  const addedArms = await fitToTasks(candidates.slice(before.length), run.manifest, host);
  const arms = [...candidates.slice(0, before.length), ...addedArms];
  const added = planEpisodes(addedArms, scenes, options);
  run.update(
    relativeTo(run.path, {
      ...run.manifest,
      options: { ...options, baselines: true },
      arms,
      episodes: [...episodes, ...added],
    }),
  );
  return await driveAndGrade(
    run,
    host,
    unscored(run).filter(({ arm }) => !run.arm(arm).isRequested && !usesServer(run.arm(arm))),
    settings,
    added.length > 0,
  );
}
