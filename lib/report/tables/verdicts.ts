import {
  type ArmSummary,
  type Board,
  type Comparison,
  type Difference,
  isDifferent,
  type JudgedDifference,
  type Judgement,
  LEAST_UNITS,
  SATURATED_SUCCESS,
  type Summary,
} from "../../grade/mod.ts";
import { percent, points, signed, withInterval } from "./format.ts";
import { ranked } from "./ranking.ts";

/** A difference that may come from `compare`, where its verdict is optional. */
type Measured = Difference & Partial<Pick<JudgedDifference, "verdict">>;

interface Judged extends Pick<Judgement, "verdict" | "verdictOn" | "isSaturated"> {
  readonly success: Measured;
  readonly spl: Measured;
  readonly twinAgreement?: Measured | null;
  readonly isSearch?: boolean;
}

interface Setting {
  readonly margin: number;
}

const LABELS = { success: "success", spl: "SPL", twinAgreement: "agreement with the twin" };

export const TOO_FEW_CASES = ` A verdict takes at least ${LEAST_UNITS} independent cases.`;

export const SATURATION_NOTE = `Success is saturated: where two arms both arrive in at least ${
  percent(SATURATED_SUCCESS)
} of these cases, it cannot tell them apart. --suite search_large, with typesafe_search or llm_tools, asks more of a model.`;

/** A search is meant to end in success, and is judged by SPL. */
export function isSaturatedReach({ isSaturated, isSearch }: Pick<Judged, "isSaturated" | "isSearch">): boolean {
  return isSaturated === true && !isSearch;
}

function sizeText(metric: keyof typeof LABELS, difference: Difference): string {
  return metric === "spl"
    ? withInterval(difference, signed)
    : withInterval(difference, points).replace(/( \[|$)/, " points$1");
}

function undecidedText(metric: Judgement["verdictOn"], difference: Measured, setting: Setting): string {
  const isCorrectedAway = difference.low! * difference.high! > 0 && Math.abs(difference.mean) > setting.margin;
  const proviso = isCorrectedAway ? ", once the number of comparisons is allowed for" : "";
  const reason = difference.low === null ? TOO_FEW_CASES : "";
  return `undecided on ${LABELS[metric]}${proviso}: ${sizeText(metric, difference)}.${reason}`;
}

function sameText({ verdict }: Judged, { margin }: Setting): string {
  return `the same on ${verdict === "same" ? "success and SPL" : "SPL"}, to within ${margin}.`;
}

/** More scenes would only add ties to a saturated success, so there SPL speaks alone. */
function metricToTell({ isSaturated, verdictOn }: Judged): Judgement["verdictOn"] {
  return isSaturated ? "spl" : verdictOn;
}

function drivingSentence(own: string, other: string, judged: Judged, setting: Setting): string {
  const metric = metricToTell(judged);
  const deciding = judged[metric];
  if (deciding.verdict === "same") return `${own} and ${other} are ${sameText(judged, setting)}`;
  if (!isDifferent(deciding)) return `${own} against ${other} is ${undecidedText(metric, deciding, setting)}`;
  const alsoSpl = metric === "success" ? `; SPL differs by ${sizeText("spl", judged.spl)}` : "";
  return `${own} is ${deciding.verdict} than ${other} on ${LABELS[metric]}: ${sizeText(metric, deciding)}${alsoSpl}.`;
}

/** In a search the twin only guesses, so agreeing with it is no merit. */
function tellingAgreement({ twinAgreement, isSearch }: Judged): Measured | undefined {
  return twinAgreement && isDifferent(twinAgreement) && !isSearch ? twinAgreement : undefined;
}

/** A verdict on one thing against another, in words. It leads with what separates them. */
export function verdictSentence(own: string, other: string, judged: Judged, setting: Setting): string {
  const agreement = tellingAgreement(judged);
  if (!agreement) return drivingSentence(own, other, judged, setting);
  const onAgreement = `on ${LABELS.twinAgreement}: ${sizeText("twinAgreement", agreement)}.`;
  if (isDifferent(judged)) {
    return `${drivingSentence(own, other, judged, setting)} It is ${agreement.verdict} ${onAgreement}`;
  }
  const metric = metricToTell(judged);
  const driving = judged[metric].verdict === "same"
    ? sameText(judged, setting)
    : undecidedText(metric, judged[metric], setting);
  return `${own} is ${agreement.verdict} than ${other} ${onAgreement} They are ${driving}`;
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

export function matchSentence([arm, comparison]: Match, summary: Summary): string {
  return verdictSentence(arm.name, comparison.against, { ...comparison, isSearch: arm.leadMetric === "spl" }, summary);
}

export function saturationNotes(matches: readonly Match[]): string[] {
  const isSaturated = matches.some(([{ leadMetric }, { isSaturated }]) =>
    isSaturatedReach({ isSaturated, isSearch: leadMetric === "spl" })
  );
  return isSaturated ? [SATURATION_NOTE] : [];
}
