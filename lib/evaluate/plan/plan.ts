import { dirname } from "node:path";
import { VERSION as SDK_VERSION } from "@typesafe-ai/sdk";
import type { AgentHost } from "../../agent_host/mod.ts";
import { usesServer } from "../../model/mod.ts";
import {
  type AgentLocation,
  type AgentSpec,
  type Arm,
  type ImportWarning,
  type Manifest,
  planEpisodes,
  RUN_FORMAT,
  RunPlan,
  type RunSettings,
  type SceneEntry,
  type TaskEntry,
} from "../../recording/mod.ts";
import { requireTrace } from "../../runner/mod.ts";
import { type Scene, sceneFromText } from "../../scene/mod.ts";
import { linkKindOf } from "../../world/settings/mod.ts";
import { refuse, type Settings, storedSettings } from "../options/settings.ts";
import { checkModelNames, lineupArms, requestedArms, withBaselines } from "./arms.ts";
import { withBlindArms } from "./blind.ts";
import { selectCases } from "./cases.ts";
import { codeHash } from "./code_hash.ts";
import { gitRevision, projectRevision } from "./git.ts";
import { lineupFor } from "./lineup.ts";
import { selectionOf } from "./selection.ts";
import { defaultSuite, fitToTasks } from "./tasks.ts";
import { checkTwinAnswers } from "./twin_answers.ts";
import config from "../../../deno.json" with { type: "json" };

export const VERSION: string = config.version;

/**
 * The most episodes in a run.
 *
 * @reference Runs
 */
const MAX_EPISODES = 1_000_000;

/** Everything that a run will do, checked before any of it is done or written. */
export class UnsavedRun extends RunPlan {
  /** In the manifest's order. */
  readonly sceneTexts: readonly string[];

  constructor(manifest: Manifest, sceneTexts: readonly string[]) {
    super(manifest);
    this.sceneTexts = sceneTexts;
  }

  override scene(id: string): Scene {
    return sceneFromText(this.sceneTexts[this.manifest.scenes.findIndex((entry) => entry.id === id)], id);
  }

  override locateTask({ file }: TaskEntry): AgentLocation {
    return { file };
  }

  override agentOf(arm: Arm): AgentSpec {
    return arm;
  }
}

export function newManifest(
  options: RunSettings,
  arms: readonly Arm[],
  scenes: readonly SceneEntry[],
  importWarnings: readonly ImportWarning[] = [],
): Manifest {
  const ownAgent = arms.find(({ file }) => file !== undefined)?.file;
  return {
    format: RUN_FORMAT,
    createdAt: new Date().toISOString(),
    versions: { naveval: VERSION, deno: Deno.version.deno, sdk: SDK_VERSION },
    gitRevision: gitRevision(),
    codeHash: codeHash(),
    projectRevision: projectRevision(ownAgent === undefined ? Deno.cwd() : dirname(ownAgent)),
    options,
    importWarnings: importWarnings.length > 0 ? importWarnings : undefined,
    arms,
    scenes,
    episodes: planEpisodes(arms, scenes, options),
  };
}

/** A reset puts the robot in one place, and an anchor would call that place the start of every case. */
function checkAnchor({ ros }: RunSettings, entries: readonly SceneEntry[], texts: readonly string[]): void {
  if (!ros?.anchor || ros.reset === undefined) return;
  const starts = new Set(
    entries.flatMap(({ id: sceneId, cases }, i) =>
      sceneFromText(texts[i], sceneId).cases.filter(({ id }) => cases.includes(id)).map(({ start }) => start.join())
    ),
  );
  if (starts.size === 1) return;
  refuse(
    `--ros-reset with --ros-anchor needs cases that share one start: these have ${starts.size}; choose some with --case`,
  );
}

export async function planRun(settings: Settings, host: AgentHost): Promise<UnsavedRun> {
  const options = storedSettings(settings);
  const world = linkKindOf(options);
  checkModelNames(settings);
  const hasNamedAgents = settings.agents.length > 0;
  const named = hasNamedAgents ? (await requestedArms(settings, host)).map((arm) => ({ ...arm, world })) : [];
  if (named.some(usesServer)) requireTrace(options.trace);
  const suite = await defaultSuite(named, host, settings.tasks);
  const { entries, texts, importWarnings, tasks } = await selectCases(settings, suite);
  const requested = hasNamedAgents ? named : await lineupArms(lineupFor(entries, texts), settings, host);
  // A lineup has its own baselines.
  const candidates = options.baselines
    ? await withBaselines(requested, host, settings.onWarning ?? (() => {}), hasNamedAgents)
    : requested;
  const arms = await fitToTasks(candidates, { scenes: entries, tasks }, host, hasNamedAgents);
  checkAnchor(options, entries, texts);
  const selection = selectionOf(settings, suite);
  const runOf = (arms: readonly Arm[]): UnsavedRun => {
    const planned = arms.length * options.seeds.length * entries.reduce((sum, { cases }) => sum + cases.length, 0);
    if (planned > MAX_EPISODES) refuse(`it may have at most ${MAX_EPISODES} episodes: it has ${planned}`);
    return new UnsavedRun({ ...newManifest(options, arms, entries, importWarnings), selection, tasks }, texts);
  };
  const run = runOf(arms);
  await checkTwinAnswers(run, host, settings);
  return options.blind ? runOf(await withBlindArms(run, host, settings)) : run;
}
