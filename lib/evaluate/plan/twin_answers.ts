import { quote, suggest } from "../../input/mod.ts";
import { type Manifest, planEpisodes } from "../../recording/mod.ts";
import { dryRun } from "../../runner/mod.ts";
import { sceneFromText } from "../../scene/mod.ts";
import { refuse, type Settings } from "../options/settings.ts";

const MAX_CASES_TRIED = 6;

/** Refuses, before anything is spent, a question for the twin that no agent asks. */
export async function checkTwinAnswers(
  manifest: Manifest,
  sceneTexts: readonly string[],
  settings: Settings,
): Promise<void> {
  const { twinAnswers, agentTimeoutS, onWarning } = settings;
  if (!twinAnswers) return;
  const asked = new Set<string>();
  for (const arm of manifest.arms.filter((arm) => arm.twinAnswers)) {
    for (
      const key of planEpisodes([arm], manifest.scenes, { seeds: [0], robots: settings.robots }).slice(
        0,
        MAX_CASES_TRIED,
      )
    ) {
      const scene = sceneFromText(sceneTexts[manifest.scenes.findIndex(({ id }) => id === key.scene)], key.scene);
      const { requests } = await dryRun(arm, key, scene, manifest.options, agentTimeoutS);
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
