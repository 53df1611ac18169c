import type { AgentHost } from "../../agent_host/mod.ts";
import { quote } from "../../input/mod.ts";
import { countPictures, usesServer } from "../../model/mod.ts";
import { type Arm, planEpisodes, type RunPlan } from "../../recording/mod.ts";
import { dryRun, episodeSetup } from "../../runner/mod.ts";
import { refuse, type Settings } from "../options/settings.ts";

const MAX_CASES_TRIED = 3;

/** It tries the whole run's first cases, so that every shard has the same arms. */
async function sendsPictures(run: RunPlan, arm: Arm, host: AgentHost): Promise<boolean> {
  const { scenes, options: { robots } } = run.manifest;
  for (const key of planEpisodes([arm], scenes, { seeds: [0], robots }).slice(0, MAX_CASES_TRIED)) {
    const { requests, chats } = await dryRun(await episodeSetup(run, key, host));
    // In a conversation, it may be the model that asks for a picture.
    if (chats.length > 0 && arm.usesCamera) return true;
    if ([...requests, ...chats].some(countPictures)) return true;
  }
  return false;
}

/** A run's arms, with its blind control after each model that is sent pictures. */
export async function withBlindArms(run: RunPlan, host: AgentHost, { onWarning }: Settings): Promise<Arm[]> {
  const { arms } = run.manifest;
  const models = arms.filter(usesServer);
  if (models.length === 0) refuse("--blind withholds pictures from a model, and the run has none: add --model");
  const seeing = new Set<Arm>();
  for (const arm of models) if (await sendsPictures(run, arm, host)) seeing.add(arm);
  const others = models.filter((arm) => !seeing.has(arm)).map(({ name }) => quote(name));
  if (seeing.size === 0) refuse(`--blind needs an agent that sends pictures: ${others[0]} sends none`);
  for (const name of others) onWarning?.(`--blind adds no arm for ${name}, as it sends no picture`);
  return arms.flatMap((arm) =>
    seeing.has(arm) ? [arm, { ...arm, name: `${arm.name}+blind`, blindOf: arm.name, isRequested: false }] : [arm]
  );
}
