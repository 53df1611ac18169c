import { isPlace } from "../../scene/mod.ts";
import type { Decision, Recording } from "../../recording/mod.ts";
import { SearchedPlaces, type Task } from "../../task/mod.ts";
import { sum } from "../statistics/descriptive.ts";

/** An agent's first chances, set against where the item was. */
export interface Guess {
  /** The rank of the best place that holds a fitting item, from 1. Among ties, what a random order would give. */
  readonly rank: number;
  /** The chance of its likeliest place. */
  readonly topChance: number;
  /** Whether that place holds a fitting item; among ties, the share that do. */
  readonly topHit: number;
}

/** The step at which each piece was searched, by its id, in order of time. */
export function searchSteps(task: Task, { steps }: Pick<Recording, "steps">): Map<string, number> {
  const places = new SearchedPlaces(task);
  const searched = new Map<string, number>();
  steps.forEach(({ pose }, step) => {
    for (const id of places.visit(pose[0], pose[1])) searched.set(id, step);
  });
  return searched;
}

export function chancesOf({ action }: Decision): Readonly<Record<string, number>> | undefined {
  return action?.kind === "drive" ? action.chances : undefined;
}

/** A bare pick is no ranking, and its certainty is not the model's. */
function lacksProbabilities({ calls = [] }: Decision): boolean {
  return calls.some(({ answers }) => Object.values(answers).some((one) => "choice" in one && !one.probabilities));
}

/**
 * An agent's first `chances` are graded against where the item was, as `placeRank`, `topPlaceChance` and `topPlaceHit`.
 * Ties count as a random order would. `placeCalibration`, in an arm's summary, sets the last two against each other.
 * There is no grade for an agent that states no chances, or for a reply with no probabilities.
 *
 * @reference Search
 */
export function firstGuess(task: Task, decisions: readonly Decision[]): Guess | undefined {
  const decision = decisions.find(chancesOf);
  if (!decision || lacksProbabilities(decision)) return undefined;
  const stated = new Map(Object.entries(chancesOf(decision)!));
  const places = task.scene.obstacles.filter(isPlace)
    .map((piece) => ({ weight: stated.get(piece.id) ?? 0, isRight: task.targets.includes(piece) }));
  const total = sum(places.map(({ weight }) => weight));
  if (total === 0) return undefined;
  const tiedAt = (weight: number): { all: number; right: number } => {
    const tied = places.filter((place) => place.weight === weight);
    return { all: tied.length, right: tied.filter(({ isRight }) => isRight).length };
  };
  const topWeight = Math.max(...places.map(({ weight }) => weight));
  const rightWeight = Math.max(...places.filter(({ isRight }) => isRight).map(({ weight }) => weight));
  const [top, best] = [tiedAt(topWeight), tiedAt(rightWeight)];
  return {
    rank: places.filter(({ weight }) => weight > rightWeight).length + (best.all + 1) / (best.right + 1),
    topChance: topWeight / total,
    topHit: top.right / top.all,
  };
}
