import { type SceneEntry, tasksOf } from "../../recording/mod.ts";
import { sceneFromText } from "../../scene/mod.ts";
import { traitsOf } from "../../task/mod.ts";

/** The simplest model agent, with a ceiling, a naive rule and a floor to read its score by. Their rows come first. */
export const PINNED_AGENTS: readonly string[] = ["typesafe_policy", "planner", "greedy_bearing", "random"];

/** The bundled agents of a run that names none: at most six for each task. One that asks a model runs as its twin. */
export function lineupFor(scenes: readonly SceneEntry[], sceneTexts: readonly string[]): string[] {
  const isCrowded = scenes.every(({ id }, i) => sceneFromText(sceneTexts[i], id).movers.length > 0);
  const usual = [...PINNED_AGENTS, ...isCrowded ? ["dwa", "orca"] : ["heuristic", "typesafe_drive"]];
  return [...new Set(tasksOf(scenes).flatMap((task) => traitsOf(task).lineup ?? usual))];
}
