import type { AgentHost } from "../../agent_host/mod.ts";
import { quote } from "../../input/mod.ts";
import { countPictures, usesServer } from "../../model/mod.ts";
import { type Arm, planEpisodes, privilegedIn, type RunPlan, tasksOf } from "../../recording/mod.ts";
import { printedNames } from "../../report/mod.ts";
import { dryRun, episodeSetup } from "../../runner/mod.ts";
import { traitsOf } from "../../task/mod.ts";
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

async function readsRequest(run: RunPlan, arm: Arm, host: AgentHost, name: string): Promise<boolean> {
  const { needs } = await host.configure(arm, { name, privileged: privilegedIn(name, run.manifest.tasks) });
  return needs.includes("request") && !needs.includes("goal");
}

/** An arm's blind control, for the tasks in which it has something to go without. */
async function blindArmOf(run: RunPlan, arm: Arm, host: AgentHost): Promise<Arm | undefined> {
  const own = arm.tasks ?? tasksOf(run.manifest.scenes);
  const seen = own.filter((task) => traitsOf(task).evidence === "pictures");
  const sees = usesServer(arm) && await sendsPictures(run, { ...arm, tasks: seen }, host);
  const tasks: string[] = [];
  for (const task of own) if (seen.includes(task) ? sees : await readsRequest(run, arm, host, task)) tasks.push(task);
  if (tasks.length === 0) return undefined;
  const blind = { ...arm, name: `${arm.name}+blind`, blindOf: arm.name, isRequested: false };
  return tasks.length < own.length ? { ...blind, tasks } : blind;
}

/**
 * `--blind` adds a control after each model's arm. An arm that sends no picture in a dry run of its first
 * {@link MAX_CASES_TRIED} cases gets none, unless it searches, or chats and has the camera. Gates and `export` pass
 * over blind arms.
 *
 * @reference Runs
 */
export async function withBlindArms(run: RunPlan, host: AgentHost, { onWarning }: Settings): Promise<Arm[]> {
  const { arms, scenes } = run.manifest;
  const hasSearches = tasksOf(scenes).some((task) => traitsOf(task).evidence === "request");
  // A request is withheld by its channel, so that works for an agent that brings a model of its own too.
  const subjects = arms.filter((arm) => usesServer(arm) || (hasSearches && arm.isRequested && !arm.isBaseline));
  if (subjects.length === 0) refuse("--blind withholds evidence from a model, and the run has none: add --model");
  const controls = new Map<Arm, Arm | undefined>();
  for (const arm of subjects) controls.set(arm, await blindArmOf(run, arm, host));
  const names = printedNames(arms);
  const others = subjects.filter((arm) => !controls.get(arm)).map(({ name }) => quote(names.get(name)!));
  if (others.length === subjects.length) {
    refuse(
      hasSearches
        ? `--blind needs an agent that searches by the request: ${others[0]} does not`
        : `--blind needs an agent that sends pictures: ${others[0]} sends none`,
    );
  }
  const reason = hasSearches ? "does not search by the request" : "sends no picture";
  for (const name of others) onWarning?.(`--blind adds no arm for ${name}, as it ${reason}`);
  return arms.flatMap((arm) => [arm, controls.get(arm) ?? []].flat());
}
