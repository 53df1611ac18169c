import {
  type ArmSummary,
  type Board,
  CASES_PER_FRESH_HOME,
  type Comparison,
  type Difference,
  type Judgement,
  MAX_MORE_SCENES,
} from "../../grade/mod.ts";
import { isExternal } from "../../recording/mod.ts";
import { count, points, signed, withInterval } from "./format.ts";
import { ranked } from "./ranking.ts";

/** A judgement whose differences may come from `compare`, where they are optional. */
type Judged =
  & Pick<Judgement, "verdict" | "verdictOn">
  & Record<"success" | "spl", Difference & { moreScenes?: number | null }>;

const LABELS = { success: "success", spl: "SPL" };

function sizeText(metric: Judgement["verdictOn"], difference: Difference): string {
  return metric === "spl"
    ? withInterval(difference, signed)
    : withInterval(difference, points).replace(/( \[|$)/, " points$1");
}

function advice({ moreScenes, wins, ties, losses }: Judged["spl"], canGenerate: boolean): string {
  if (!moreScenes) return `Settling it would take over ${count(MAX_MORE_SCENES, "more scene")}.`;
  if (!canGenerate) return `About ${count(moreScenes, "more scene")} would settle it.`;
  const flags = `--suite fresh_homes --limit ${wins + ties + losses + moreScenes * CASES_PER_FRESH_HOME}`;
  return `About ${count(moreScenes, "more scene")} would settle it: add ${flags}.`;
}

/** A verdict on one thing against another, in words. */
export function verdictSentence(
  own: string,
  other: string,
  judged: Judged,
  margin: number,
  canGenerate = true,
): string {
  const { verdict, verdictOn } = judged;
  const deciding = judged[verdictOn];
  const size = sizeText(verdictOn, deciding);
  if (verdict === "same") return `${own} and ${other} are the same on success and SPL, to within ${margin}.`;
  if (verdict === "undecided") {
    const isCorrectedAway = deciding.low! * deciding.high! > 0 && Math.abs(deciding.mean) > margin;
    const proviso = isCorrectedAway ? ", once the number of comparisons is allowed for" : "";
    const nextStep = advice(deciding, canGenerate);
    return `${own} against ${other} is undecided on ${LABELS[verdictOn]}${proviso}: ${size}. ${nextStep}`;
  }
  const alsoSpl = verdictOn === "success" ? `; SPL differs by ${sizeText("spl", judged.spl)}` : "";
  return `${own} is ${verdict} than ${other} on ${LABELS[verdictOn]}: ${size}${alsoSpl}.`;
}

/** An arm with one of its comparisons. */
export type Match = readonly [ArmSummary, Comparison];

/** Each pair of requested arms once, from the side of the one that scored higher. */
export function requestedMatches({ arms }: Board): Match[] {
  const order = ranked(arms).map(({ name }) => name);
  return arms.flatMap((arm) =>
    arm.comparisons.filter(({ isRequested, against }) =>
      isRequested && order.indexOf(arm.name) < order.indexOf(against)
    )
      .map((comparison): Match => [arm, comparison])
  );
}

export function matchSentence([arm, comparison]: Match, margin: number): string {
  return verdictSentence(
    arm.name,
    comparison.against,
    comparison,
    margin,
    !isExternal(arm) && arm.leadMetric !== "spl",
  );
}
