import { caseValues, type Grades, mean, type Result, SET_TAGS } from "../../grade/mod.ts";
import { decimal, NO_VALUE, percent } from "./format.ts";
import { inRowOrder, isSearch } from "./ranking.ts";
import type { Table } from "./table.ts";

/** A column's heading, with the test of its episodes. */
type Bin = readonly [heading: string, has: (result: Result) => boolean];

const MAX_TAGS = 12;

function ranges(edges: readonly number[], unit: string, measure: "shortestM" | "detourRatio"): Bin[] {
  const headings = [
    `under ${edges[0]}${unit}`,
    ...edges.map((edge, i) => i + 1 < edges.length ? `${edge} to ${edges[i + 1]}${unit}` : `over ${edge}${unit}`),
  ];
  return headings.map((heading, i) => [
    heading,
    ({ [measure]: value }) => value !== null && edges.filter((edge) => value >= edge).length === i,
  ]);
}

/** The commonest tags. Tuning and held-out cases have leaderboards of their own. */
function tagBins(results: readonly Result[]): Bin[] {
  const uses = Map.groupBy(results.flatMap(({ tags }) => tags), (tag) => tag);
  for (const tag of SET_TAGS) uses.delete(tag);
  return [...uses.values()].sort((a, b) => b.length - a.length).slice(0, MAX_TAGS)
    .map(([tag]) => [tag, ({ tags }) => tags.includes(tag)]);
}

/** Each arm's leading score, on each of several kinds of case. */
export function breakdownTables({ summary: { arms }, results }: Grades): Table[] {
  const [metric, name, show] = isSearch(arms)
    ? ["spl", "SPL", decimal] as const
    : ["success", "Success", percent] as const;
  const scored = results.filter((result) => result[metric] !== null);
  const byArm = Map.groupBy(scored, ({ arm }) => arm);
  const cell = (own: readonly Result[]): string => {
    const values = caseValues(own, (result) => result[metric]).map(({ value }) => value);
    return values.length > 0 ? `${show(mean(values))} of ${values.length}` : NO_VALUE;
  };
  const table = (by: string, bins: readonly Bin[]): Table => {
    const used = bins.filter(([, has]) => scored.some(has));
    return {
      title: `${name} by ${by}`,
      header: ["arm", ...used.map(([heading]) => heading)],
      rows: inRowOrder(arms).map((
        { name },
      ) => [name, ...used.map(([, has]) => cell(byArm.get(name)?.filter(has) ?? []))]),
      notes: ["Each score is followed by its number of cases."],
    };
  };
  const hasItems = scored.some(({ placesSearched }) => placesSearched !== null);
  return [
    table("tag", tagBins(scored)),
    table(isSearch(arms) && hasItems ? "distance to the item" : "route length", ranges([5, 10, 15], " m", "shortestM")),
    table("detour (walk over straight line)", ranges([1.1, 1.3, 1.8], "×", "detourRatio")),
  ].filter(({ header }) => header.length > 1);
}
