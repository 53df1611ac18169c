import type { AgentHost } from "../../agent_host/mod.ts";
import { sumIfKnown } from "../../grade/mod.ts";
import { likelyCharge, wireFormat } from "../../model/backends/mod.ts";
import {
  armSpec,
  type ChatRequest,
  countPictures,
  isFree,
  likelyTokens,
  type ModelRequest,
  type ModelSpec,
  ofLikeSize,
  priceUsd,
  usesServer,
} from "../../model/mod.ts";
import { type Arm, type EpisodeKey, isBundled, type RunPlan } from "../../recording/mod.ts";
import { type DryRun, dryRun, type EpisodeSetup, episodeSetup } from "../../runner/mod.ts";
import { traitsOf } from "../../task/mod.ts";
import { isShadowed, shadowingArmsOf } from "../execute/shadows.ts";
import type { Settings } from "../options/settings.ts";
import { type ChatBound, chatBound, highestBound } from "./chat_bound.ts";
import { type DiskUse, episodeDiskUse } from "./disk_use.ts";

/** What an arm is likely to use, and what it would if every episode ran to its time limit. */
export interface ArmEstimate extends DiskUse {
  readonly arm: string;
  readonly episodes: number;
  readonly calls: number;
  /** The pictures in those calls. Those of a conversation are counted only among its tokens. */
  readonly pictures: number;
  readonly inputTokens: number;
  /** Null for a model with no price. */
  readonly costUsd: number | null;
  readonly mostCalls: number;
  readonly mostCostUsd: number | null;
  /** Set for an agent that chats. No twin shows how it would drive, so its calls, tokens and cost are upper bounds. */
  readonly isBound?: boolean;
}

/** An arm's estimate, with the first request that it would send to a server, or the first that has a picture. */
export interface Forecast {
  readonly arm: Arm;
  readonly estimate: ArmEstimate;
  readonly firstRequest?: ModelRequest | ChatRequest;
}

/** What a command is likely to use of one model. */
export interface Usage extends Pick<ArmEstimate, "calls" | "inputTokens" | "costUsd" | "isBound"> {
  readonly spec: ModelSpec;
}

/** More would steady the estimate little, and keep the user waiting. */
const MAX_DRY_RUNS = 24;
/** An arm that calls no server has dry runs only for the size of its files. */
const MAX_FREE_DRY_RUNS = 6;
/** Rendering is slow, so an arm with a camera has this many times fewer. */
const CAMERA_SLOWDOWN = 3;
/** Before a real run, a rough figure is enough. */
const QUICK_DRY_RUNS = 3;

async function dryRunOf(arm: Arm, setup: EpisodeSetup, host: AgentHost): Promise<DryRun> {
  if (arm.model !== null || isBundled(arm)) return await dryRun(setup);
  const standIn = await host.configure({ agent: traitsOf(setup.task.name).standIn, options: {} }, setup.task);
  return await dryRun({ ...setup, agent: standIn });
}

/** Adds the most that some episodes' conversations use to both the likely and the highest figures. */
function withChats(estimate: ArmEstimate, spec: ModelSpec, bound: ChatBound): ArmEstimate {
  const { episodes } = estimate;
  const calls = episodes * bound.calls;
  const inputTokens = episodes * bound.inputTokens;
  const costUsd = priceUsd(spec, { input: inputTokens, output: episodes * bound.outputTokens });
  return {
    ...estimate,
    calls: estimate.calls + calls,
    inputTokens: estimate.inputTokens + inputTokens,
    costUsd: sumIfKnown([estimate.costUsd, costUsd]),
    mostCalls: estimate.mostCalls + calls,
    mostCostUsd: sumIfKnown([estimate.mostCostUsd, costUsd]),
    isBound: true,
  };
}

async function forecastArm(
  run: RunPlan,
  arm: Arm,
  episodes: readonly EpisodeKey[],
  host: AgentHost,
  settings: Settings,
  mostSamples: number,
): Promise<Forecast> {
  const { manifest } = run;
  const own = episodes.filter((key) => key.arm === arm.name);
  const samples = Math.min(own.length, mostSamples);
  const shadowingArms = isShadowed(manifest, arm) ? shadowingArmsOf(manifest, arm).length : undefined;
  const spec = armSpec(arm, settings);
  const sums = { calls: 0, pictures: 0, inputTokens: 0, costUsd: 0, mostCalls: 0, files: 0, diskBytes: 0 };
  const chatBounds: ChatBound[] = [];
  if (samples > 0) settings.onActivity?.(`Estimating what ${arm.agent} will use`);
  let firstRequest: Forecast["firstRequest"];
  for (let i = 0; i < samples; i++) {
    const key = own[Math.floor(i * own.length / samples)];
    const setup = await episodeSetup(run, key, host);
    const { requests, chats, recording, stretch } = await dryRunOf(arm, setup, host);
    const weight = own.length / samples;
    const calls = usesServer(arm) ? requests.flatMap(wireFormat(spec).split) : requests;
    // The figures for the disk are a lower limit, and a conversation may end at its first turn.
    const traced = manifest.options.trace ? [...calls, ...chats.slice(0, 1).map(ofLikeSize)] : [];
    const decisions = recording.decisions.slice(0, chats.length > 0 ? 1 : undefined);
    const { files, diskBytes } = episodeDiskUse({ ...recording, decisions }, traced, shadowingArms);
    sums.files += weight * files;
    sums.diskBytes += weight * diskBytes;
    if (!usesServer(arm)) continue;
    firstRequest ??= [...chats, ...requests].find(countPictures) ?? chats[0] ?? requests[0];
    if (chats.length > 0) chatBounds.push(chatBound(setup, chats));
    for (const sent of calls) {
      sums.calls += weight;
      sums.pictures += weight * countPictures(sent);
      sums.mostCalls += weight * stretch;
      sums.inputTokens += weight * likelyTokens(sent);
      sums.costUsd += weight * (likelyCharge(spec, sent).usd ?? NaN);
    }
  }
  const costUsd = Number.isNaN(sums.costUsd) ? null : sums.costUsd;
  const estimate = {
    arm: arm.name,
    episodes: own.length,
    calls: Math.round(sums.calls),
    pictures: Math.round(sums.pictures),
    inputTokens: Math.round(sums.inputTokens),
    costUsd,
    mostCalls: Math.round(sums.mostCalls),
    mostCostUsd: costUsd === null || costUsd === 0 ? costUsd : costUsd * sums.mostCalls / sums.calls,
    files: Math.round(sums.files),
    diskBytes: Math.round(sums.diskBytes),
  };
  if (chatBounds.length === 0) return { arm, estimate, firstRequest };
  return { arm, estimate: withChats(estimate, spec, highestBound(chatBounds)), firstRequest };
}

/**
 * A dry run drives up to {@link MAX_DRY_RUNS} episodes of each model arm with its twin, and the estimate before a real
 * run {@link QUICK_DRY_RUNS}. An agent of your own that asks no model is taken to drive as `heuristic` does. Tokens are
 * estimated from the requests' length, as Jev's tokenizer is not published. Disk space counts the files' contents
 * alone. With `--resume`, it covers the whole of each unscored episode.
 *
 * @reference Caps and costs
 */
export async function forecastArms(
  run: RunPlan,
  episodes: readonly EpisodeKey[],
  host: AgentHost,
  settings: Settings,
): Promise<Forecast[]> {
  const forecasts: Forecast[] = [];
  for (const arm of run.manifest.arms) {
    const mostSamples = (usesServer(arm) ? MAX_DRY_RUNS : MAX_FREE_DRY_RUNS) / (arm.usesCamera ? CAMERA_SLOWDOWN : 1);
    forecasts.push(await forecastArm(run, arm, episodes, host, settings, mostSamples));
  }
  return forecasts;
}

/** The same, roughly, for the arms that cost money. */
export async function likelyUsage(
  run: RunPlan,
  episodes: readonly EpisodeKey[],
  host: AgentHost,
  settings: Settings,
): Promise<Usage[]> {
  const usages: Usage[] = [];
  for (const arm of run.manifest.arms.filter(usesServer)) {
    const spec = armSpec(arm, settings);
    if (isFree(spec)) continue;
    usages.push({ spec, ...(await forecastArm(run, arm, episodes, host, settings, QUICK_DRY_RUNS)).estimate });
  }
  return usages;
}
