import type { AgentHost } from "../../agent_host/mod.ts";
import { quote, suggest } from "../../input/mod.ts";
import { planEpisodes, type RunPlan } from "../../recording/mod.ts";
import { dryRun, episodeSetup } from "../../runner/mod.ts";
import { refuse, type Settings } from "../options/settings.ts";

const MAX_CASES_TRIED = 6;

/** Refuses, before anything is spent, a question for the twin that no agent asks. */
export async function checkTwinAnswers(run: RunPlan, host: AgentHost, settings: Settings): Promise<void> {
  const { twinAnswers, robots, onWarning } = settings;
  if (!twinAnswers) return;
  const asked = new Set<string>();
  for (const arm of run.manifest.arms.filter((arm) => arm.twinAnswers)) {
    const episodes = planEpisodes([arm], run.manifest.scenes, { seeds: [0], robots });
    for (const key of episodes.slice(0, MAX_CASES_TRIED)) {
      const { requests } = await dryRun(await episodeSetup(run, key, host));
      for (const id of requests.flatMap(({ questions }) => Object.keys(questions))) asked.add(id);
      if (twinAnswers.every((id) => asked.has(id))) break;
    }
  }
  const unknown = twinAnswers.find((id) => !asked.has(id));
  if (unknown !== undefined) {
    refuse(`--twin-answers must name questions that are asked: got ${quote(unknown)}; ${suggest(unknown, [...asked])}`);
  }
  if (asked.size === twinAnswers.length) {
    onWarning?.("--twin-answers names every question, so no answer of the model's is used");
  }
}
