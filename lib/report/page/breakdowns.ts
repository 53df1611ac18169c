import type { Result } from "../../grade/mod.ts";
import type { Breakdown } from "../web/report_types.ts";

type ByArm = readonly (readonly Result[])[];

interface Binning {
  readonly bins: readonly string[];
  /** -1 for an episode that is in none. */
  readonly binOf: (result: Result) => number;
}

function ranges(edges: readonly number[], unit: string, measure: "shortestM" | "detourRatio"): Binning {
  return {
    bins: [
      `under ${edges[0]}${unit}`,
      ...edges.map((edge, i) => i + 1 < edges.length ? `${edge} to ${edges[i + 1]}${unit}` : `over ${edge}${unit}`),
    ],
    binOf: ({ [measure]: value }) => value === null ? -1 : edges.filter((edge) => value >= edge).length,
  };
}

const BY_LENGTH = ranges([5, 10, 15], " m", "shortestM");
const BY_DETOUR = ranges([1.1, 1.3, 1.8], "×", "detourRatio");

function breakdown(title: string, metric: Breakdown["metric"], byArm: ByArm, { bins, binOf }: Binning): Breakdown {
  const counts = byArm.map((results) => {
    const tallies = bins.map((): [number, number] => [0, 0]);
    for (const result of results) {
      const tally = tallies[binOf(result)];
      if (!tally || result[metric] === null) continue;
      tally[0] += Number(result[metric]);
      tally[1]++;
    }
    return tallies;
  });
  return { title, metric, bins, counts };
}

/** Each arm's leading score, on each of several kinds of case. */
export function breakdownsOf(byArm: ByArm, isSearch: boolean): Breakdown[] {
  const [metric, name] = isSearch ? ["spl", "SPL"] as const : ["success", "Success"] as const;
  const hasItems = isSearch && byArm.flat().some(({ placesSearched }) => placesSearched !== null);
  return [
    breakdown(`${name} by ${hasItems ? "distance to the item" : "route length"}`, metric, byArm, BY_LENGTH),
    breakdown(`${name} by detour (walk over straight line)`, metric, byArm, BY_DETOUR),
  ].filter(({ counts }) => counts.flat().some(([, scored]) => scored > 0));
}
