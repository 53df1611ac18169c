import { existsSync } from "node:fs";
import { join } from "node:path";
import { type AgentHost, hasOwnProcess } from "../agent_host/mod.ts";
import { badInput } from "../input/mod.ts";
import { usesServer } from "../model/mod.ts";
import { canDifferFromTwin, type EpisodeKey, planEpisodes, relativeTo, RunFolder, unscored } from "../recording/mod.ts";
import { planCopies, writeCopies } from "./agent_copies.ts";
import { executeRun } from "./execute/execute.ts";
import { isShadowed } from "./execute/shadows.ts";
import { checkModels } from "./options/models.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { openHost, openWithAgents, parseOptions, type Settings, withStoredSettings } from "./options/settings.ts";
import { withBaselines } from "./plan/arms.ts";
import { planRun } from "./plan/plan.ts";
import { fitToTasks } from "./plan/tasks.ts";
import type { Evaluation } from "./regrade.ts";
import { lacksShadows } from "./repair.ts";
import { checkResume } from "./resume.ts";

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

export function openToResume(settings: Settings): RunFolder {
  const { out } = settings;
  if (out === undefined) {
    throw badInput(new TypeError("Cannot resume as --out must name the run's folder: it is missing"));
  }
  return openWithAgents(out, settings);
}

async function resume(options: EvaluateOptions, given: Settings): Promise<Evaluation> {
  using run = openToResume(given).claim();
  const settings = withStoredSettings(run.manifest, given);
  await using host = openHost(settings);
  await checkResume(run, host, options, given);
  const episodes = unscored(run);
  checkModels(episodes.map(({ arm }) => run.arm(arm)).filter(usesServer), settings);
  return await driveAndGrade(run, host, episodes, settings);
}

/** Runs agents through cases, adds the baselines, grades the recordings and writes the reports. */
export async function evaluate(options: EvaluateOptions = {}): Promise<Evaluation> {
  const settings = parseOptions(options);
  if (settings.resume) return await resume(options, settings);
  await using host = openHost(settings);
  const { manifest, sceneTexts } = await planRun(settings, host);
  checkModels(manifest.arms.filter(usesServer), settings);
  const { agentFiles, copies } = await planCopies(manifest.arms, host, settings.onWarning);
  const fill = agentFiles && ((run: RunFolder): void => writeCopies(run, copies));
  using run = RunFolder.create(settings.out ?? freshFolder(), { ...manifest, agentFiles }, sceneTexts, fill);
  return await driveAndGrade(run, host, run.manifest.episodes, settings);
}

/** Drives the baselines and twins that a run lacks, on the run's own copies of its scenes. */
export async function addBaselines(
  dir: string,
  hooks: Pick<EvaluateOptions, "agents" | "onProgress" | "onWarning" | "signal">,
): Promise<Evaluation> {
  const settings = parseOptions(hooks);
  await using host = openHost(settings);
  using run = openWithAgents(dir, settings).claim();
  // Its twin is needed for the shadows, so a refusal must come before the run is changed.
  const refused = run.locatedArms.find((arm) => arm.refusal && canDifferFromTwin(arm) && !hasOwnProcess(arm));
  if (refused) throw badInput(new RangeError(refused.refusal));
  const { arms: before, scenes, options, episodes } = run.manifest;
  const candidates = await withBaselines(run.locatedArms, host, hooks.onWarning ?? (() => {}));
  const addedArms = await fitToTasks(candidates.slice(before.length), scenes, host);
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
    unscored(run).filter(({ arm }) => !run.arm(arm).isRequested),
    settings,
    added.length > 0,
  );
}
