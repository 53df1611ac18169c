import type { Explanation } from "../../explain/findings/mod.ts";
import { explanationViews } from "../../explain/findings/words.ts";
import type { Board } from "../../grade/mod.ts";
import { type Labels, printedNames } from "../tables/names.ts";
import { seriesOf } from "../tables/series.ts";
import type { ExplanationView, Sweep } from "../web/report_types.ts";
import { looksOf } from "./looks.ts";

/** A sweep for each setting of which some agent was run with several values. */
export function sweepsOf({ arms }: Board, labels: Labels): Sweep[] {
  const looks = looksOf(arms, labels);
  const names = printedNames(arms, labels);
  return Array.from(Map.groupBy(seriesOf(arms), ({ setting }) => setting), ([setting, series]) => ({
    setting,
    series: series.map(({ name, members }) => ({
      name: names.get(name)!,
      dashes: looks.get(members[0].arm.name)!.dashes,
      points: members.map(({ arm: { name, success, spl }, value }) => ({
        x: value,
        success,
        spl,
        colour: looks.get(name)!.colour,
      })),
    })),
  }));
}

/** What `explain` found, with each arm drawn in its chart as it is elsewhere. */
export function explanationsOf(
  explanation: Explanation | undefined,
  { arms }: Board,
  labels: Labels,
): ExplanationView[] {
  const looks = looksOf(arms, labels);
  return explanationViews(explanation).map((view) => {
    const series = view.curve.series.map(({ name, points }) => {
      const { label = name, colour } = looks.get(name) ?? {};
      return { name: label, points: points.map((point) => ({ ...point, colour })) };
    });
    return { ...view, curve: { ...view.curve, series } };
  });
}
