import { mean } from "./descriptive.ts";
import { type Clusters, type Estimate, rateEstimate } from "./intervals.ts";
import type { EpisodeKey } from "../../recording/mod.ts";

/** What pairs an episode of one arm with an episode of another. */
export type EpisodeId = Omit<EpisodeKey, "arm"> & Pick<CaseValue, "startGroup">;

export type Measure<Episode> = (episode: Episode) => number | boolean | null;

/** A value for one case: the mean over its seeds. */
export interface CaseValue {
  readonly scene: string;
  readonly case: string;
  /** The same for the cases of a scene that are one cluster even where scenes are not. */
  readonly startGroup?: string | null;
  readonly value: number;
}

/**
 * With fewer scenes than this, units are the clusters, and a result holds for those scenes only. A unit is a case, or
 * all the cases that share a `startGroup`.
 * @reference Statistics
 */
export const LEAST_SCENES = 6;

/** A case's full name, as SCENE/CASE. */
export function caseKey({ scene, case: id }: Pick<EpisodeId, "scene" | "case">): string {
  return `${scene}/${id}`;
}

export function caseValues<Episode extends EpisodeId>(
  results: readonly Episode[],
  measure: Measure<Episode>,
): CaseValue[] {
  const measured = results.filter((result) => measure(result) !== null);
  return [...Map.groupBy(measured, caseKey).values()].map((seeds) => ({
    scene: seeds[0].scene,
    case: seeds[0].case,
    ...seeds[0].startGroup && { startGroup: seeds[0].startGroup },
    value: mean(seeds.map((result) => Number(measure(result))))!,
  }));
}

export function clusteredBy(values: readonly Pick<CaseValue, "scene">[]): "scene" | "case" {
  return new Set(values.map(({ scene }) => scene)).size >= LEAST_SCENES ? "scene" : "case";
}

function groupedBy(values: readonly CaseValue[], keyOf: (value: CaseValue, i: number) => string | number): Clusters {
  return [...Map.groupBy(values, keyOf).values()].map((cases) => cases.map(({ value }) => value));
}

/** A unit is a case, or all the cases that share a start. */
export function unitsOf(values: readonly CaseValue[]): Clusters {
  return groupedBy(values, ({ scene, startGroup }, i) => startGroup ? caseKey({ scene, case: startGroup }) : i);
}

export function cluster(values: readonly CaseValue[]): Clusters {
  return clusteredBy(values) === "scene" ? groupedBy(values, ({ scene }) => scene) : unitsOf(values);
}

/** A share of cases with its interval, where cases that share a start count as one. */
export function rateOf(values: readonly CaseValue[]): Estimate {
  return rateEstimate(cluster(values), values.length / unitsOf(values).length);
}

export function caseDifferences<Episode extends EpisodeId>(
  first: readonly Episode[],
  second: readonly Episode[],
  measure: Measure<Episode>,
): CaseValue[] {
  const others = new Map(second.map((result) => [`${caseKey(result)}/${result.seed}`, measure(result)]));
  return caseValues(first, (result) => {
    const own = measure(result);
    const other = others.get(`${caseKey(result)}/${result.seed}`) ?? null;
    return own === null || other === null ? null : Number(own) - Number(other);
  });
}
