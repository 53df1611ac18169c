import { USD_PER_INPUT_TOKEN } from "../model/mod.ts";
import { type EpisodeKey, type Manifest, usesServer } from "../recording/mod.ts";
import { type Rehearsal, rehearse } from "../runner/mod.ts";
import { type Scene, sceneFromText } from "../scene/mod.ts";
import { openToResume, unscored } from "./evaluate.ts";
import { type EvaluateOptions, parseOptions } from "./options.ts";
import { planRun } from "./plan.ts";
import { checkResume } from "./resume.ts";

/** What an arm is likely to use, and what it would if every episode ran to its time limit. */
export interface ArmEstimate {
  readonly arm: string;
  readonly episodes: number;
  readonly calls: number;
  readonly inputTokens: number;
  readonly costUsd: number;
  readonly mostCalls: number;
  readonly mostCostUsd: number;
}

const MAX_REHEARSALS = 24;

async function estimateArms(
  manifest: Manifest,
  episodes: readonly EpisodeKey[],
  sceneOf: (id: string) => Scene,
  patienceS: number,
): Promise<ArmEstimate[]> {
  const estimates: ArmEstimate[] = [];
  for (const arm of manifest.arms) {
    const own = episodes.filter((key) => key.arm === arm.name),
      samples = usesServer(arm) ? Math.min(own.length, MAX_REHEARSALS) : 0;
    const rehearsals: Rehearsal[] = [];
    for (let i = 0; i < samples; i++) {
      const key = own[Math.floor(i * own.length / samples)];
      rehearsals.push(await rehearse(arm, key, sceneOf(key.scene), manifest.options, patienceS));
    }
    const scaled = (field: keyof Rehearsal): number =>
      Math.round(rehearsals.reduce((sum, one) => sum + one[field] * own.length / samples, 0));
    const calls = scaled("calls"),
      inputTokens = scaled("tokens"),
      mostCalls = scaled("mostCalls"),
      costUsd = inputTokens * USD_PER_INPUT_TOKEN;
    estimates.push({
      arm: arm.name,
      episodes: own.length,
      calls,
      inputTokens,
      costUsd,
      mostCalls,
      mostCostUsd: calls && costUsd * mostCalls / calls,
    });
  }
  return estimates;
}

/** Plans a run and rehearses a sample of it. It needs no key, calls no server and writes nothing. */
export async function estimate(options: EvaluateOptions): Promise<ArmEstimate[]> {
  const settings = parseOptions(options);
  if (settings.resume) {
    const run = openToResume(settings);
    await checkResume(run, options, settings);
    return await estimateArms(run.manifest, unscored(run), (id) => run.scene(id), settings.agentTimeoutS);
  }
  const { manifest, sceneTexts } = await planRun(settings);
  const sceneOf = (id: string): Scene =>
    sceneFromText(sceneTexts[manifest.scenes.findIndex((entry) => entry.id === id)], id);
  return await estimateArms(manifest, manifest.episodes, sceneOf, settings.agentTimeoutS);
}
