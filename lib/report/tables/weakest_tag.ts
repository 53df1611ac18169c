import { type ArmSummary, type Result, weakestTags } from "../../grade/mod.ts";
import { count, decimal, percent } from "./format.ts";

const ALL_OF = new Intl.ListFormat("en-GB");

/** The kind of request, or else the tag, on which an arm scores lowest, in a sentence. `results` are its own. */
export function weakestTagSentences({ name, leadMetric }: ArmSummary, results: readonly Result[]): string[] {
  const weakest = weakestTags(results, leadMetric);
  if (!weakest) return [];
  const { tags, areKinds, cases, score, otherCases, otherScore, isClear } = weakest;
  if (tags.length === 0) return areKinds ? [`${name} scores about the same on each kind of request.`] : [];
  const quoted = ALL_OF.format(tags.map((tag) => `"${tag}"`));
  const subject = areKinds ? `${quoted} requests` : `cases tagged ${quoted}`;
  const show = leadMetric === "spl" ? decimal : percent;
  const figures = `${leadMetric === "spl" ? "SPL" : "success"} is ${show(score)} in ${count(cases, "case")}, ` +
    `against ${show(otherScore)} in the other ${otherCases}`;
  return [
    isClear
      ? `${name} is worst at ${subject}: ${figures}.`
      : `${name} scores lowest on ${subject}, though that may be chance: ${figures}.`,
  ];
}
