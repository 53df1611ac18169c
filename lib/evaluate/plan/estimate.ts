import { agentScope } from "../../agent_host/mod.ts";
import { likelyCostUsd, wireFormat } from "../../model/backends/mod.ts";
import { likelyTokens, type ModelRequest, modelSpec, usesServer } from "../../model/mod.ts";
import { type Arm, type EpisodeKey, isBundled, type Manifest, unscored } from "../../recording/mod.ts";
import { driveBaseline, type DryRun, dryRun, isShadowed, shadowingArmsOf } from "../../runner/mod.ts";
import { type Scene, sceneFromText } from "../../scene/mod.ts";
import { openToResume } from "../evaluate.ts";
import { checkPrices } from "../options/models.ts";
import type { EvaluateOptions } from "../options/options.ts";
import { parseOptions, type Settings, withStoredSettings } from "../options/settings.ts";
import { checkResume } from "../resume.ts";
import { type DiskUse, episodeDiskUse } from "./disk_use.ts";
import { planRun } from "./plan.ts";

/** What an arm is likely to use, and what it would if every episode ran to its time limit. */
export interface ArmEstimate extends DiskUse {
  readonly arm: string;
  readonly episodes: number;
  readonly calls: number;
  readonly inputTokens: number;
  /** Null for a model with no price. */
  readonly costUsd: number | null;
  readonly mostCalls: number;
  readonly mostCostUsd: number | null;
}

/** An arm's estimate, with the first request that it would send to a server. */
export interface Forecast {
  readonly arm: Arm;
  readonly estimate: ArmEstimate;
  readonly firstRequest?: ModelRequest;
}

interface Planned {
  readonly manifest: Manifest;
  readonly episodes: readonly EpisodeKey[];
  readonly sceneOf: (id: string) => Scene;
  readonly settings: Settings;
}

const MAX_DRY_RUNS = 24;
/** An arm that calls no server is rehearsed only for the size of its files. */
const MAX_FREE_DRY_RUNS = 6;

/** A user's own agent may be slow, so one that asks no model is taken to drive like `heuristic`. */
async function rehearse(arm: Arm, key: EpisodeKey, { manifest, sceneOf, settings }: Planned): Promise<DryRun> {
  const scene = sceneOf(key.scene);
  if (arm.model !== null || isBundled(arm)) {
    return await dryRun(arm, key, scene, manifest.options, settings.agentTimeoutS);
  }
  const testCase = scene.cases.find(({ id }) => id === key.case)!;
  return { requests: [], recording: await driveBaseline("heuristic", scene, testCase), stretch: 1 };
}

async function forecastArm(arm: Arm, planned: Planned): Promise<Forecast> {
  const { manifest, episodes, settings } = planned;
  const own = episodes.filter((key) => key.arm === arm.name);
  const samples = Math.min(own.length, usesServer(arm) ? MAX_DRY_RUNS : MAX_FREE_DRY_RUNS);
  const shadowingArms = isShadowed(manifest, arm) ? shadowingArmsOf(manifest, arm).length : undefined;
  const spec = modelSpec(arm.model ?? "", settings);
  const sums = { calls: 0, inputTokens: 0, costUsd: 0, mostCalls: 0, files: 0, diskBytes: 0 };
  let firstRequest: ModelRequest | undefined;
  for (let i = 0; i < samples; i++) {
    const key = own[Math.floor(i * own.length / samples)];
    const { requests, recording, stretch } = await rehearse(arm, key, planned);
    const weight = own.length / samples;
    const traced = manifest.options.trace ? requests : [];
    const { files, diskBytes } = episodeDiskUse(recording, traced, usesServer(arm) ? spec : undefined, shadowingArms);
    sums.files += weight * files;
    sums.diskBytes += weight * diskBytes;
    if (!usesServer(arm)) continue;
    firstRequest ??= requests[0];
    for (const sent of requests.flatMap(wireFormat(spec).split)) {
      sums.calls += weight;
      sums.mostCalls += weight * stretch;
      sums.inputTokens += weight * likelyTokens(sent);
      sums.costUsd += weight * (likelyCostUsd(spec, sent) ?? NaN);
    }
  }
  const costUsd = Number.isNaN(sums.costUsd) ? null : sums.costUsd;
  const estimate = {
    arm: arm.name,
    episodes: own.length,
    calls: Math.round(sums.calls),
    inputTokens: Math.round(sums.inputTokens),
    costUsd,
    mostCalls: Math.round(sums.mostCalls),
    mostCostUsd: costUsd && costUsd * sums.mostCalls / sums.calls,
    files: Math.round(sums.files),
    diskBytes: Math.round(sums.diskBytes),
  };
  return { arm, estimate, firstRequest };
}

async function plan(options: EvaluateOptions): Promise<Planned> {
  const settings = parseOptions(options);
  if (settings.resume) {
    const run = openToResume(settings);
    const { manifest } = run;
    await checkResume(run, options, settings);
    return {
      manifest,
      episodes: unscored(run),
      sceneOf: (id) => run.scene(id),
      settings: withStoredSettings(manifest, settings),
    };
  }
  const { manifest, sceneTexts } = await planRun(settings);
  const sceneOf = (id: string): Scene =>
    sceneFromText(sceneTexts[manifest.scenes.findIndex((entry) => entry.id === id)], id);
  return { manifest, episodes: manifest.episodes, sceneOf, settings };
}

/** Plans a run and drives a sample of it with the twins. It needs no key, calls no server and writes nothing. */
export async function forecast(options: EvaluateOptions): Promise<{ settings: Settings; arms: Forecast[] }> {
  await using _agents = agentScope();
  const planned = await plan(options);
  checkPrices(planned.manifest.arms.filter(usesServer).map(({ model }) => model!), planned.settings);
  const arms: Forecast[] = [];
  for (const arm of planned.manifest.arms) arms.push(await forecastArm(arm, planned));
  return { settings: planned.settings, arms };
}
