import { type ArmSummary, type Board, calibrationText, type Summary } from "../../grade/mod.ts";
import { sharesConditions } from "../../recording/mod.ts";
import { decimal, NO_VALUE, percent } from "./format.ts";
import { ranked } from "./ranking.ts";
import type { Table } from "./table.ts";
import { type Match, matchSentence } from "./verdicts.ts";

/** Knowing that things lie on tables and not on bins already beats `nearest_first`, whatever is asked for. */
const CONTROL = "usual_places";

export function guessTable({ arms }: Board): Table {
  return {
    title: "Where each arm looked first",
    header: ["arm", "places searched", "rank of the right place", "top chance", "top place right", "probabilities"],
    rows: ranked(arms).filter(({ placesSearched }) => placesSearched !== null).map((arm) => {
      const calibration = arm.placeCalibration;
      return [
        arm.name,
        decimal(arm.placesSearched, 1),
        decimal(arm.placeRank, 1),
        percent(arm.topPlaceChance),
        percent(arm.topPlaceHit),
        calibration ? calibrationText(calibration) : NO_VALUE,
      ];
    }),
    notes: ["Ranks and chances are those of an arm's first answer, against where the item was."],
  };
}

/** An arm against the control that shares its conditions, if the run has one. */
function controlMatch({ arms }: Board, arm: ArmSummary): Match | undefined {
  const control = arms.find((other) => other.agent === CONTROL && other.isBaseline && sharesConditions(arm, other));
  const comparison = arm.comparisons.find(({ against }) => against === control?.name);
  return comparison && [arm, comparison];
}

/** How the requested arms of a search stand, each against the control. */
export function searchStandings(summary: Summary, subjects: readonly ArmSummary[]): string[] {
  const [best] = subjects;
  const lead = subjects.length > 1 ? `Of the arms that you asked for, ${best.name} ranks first. It` : best.name;
  const told = best.isToldAnswer ? ", as it is told the answer" : "";
  const judged = subjects.filter(({ isToldAnswer }) => !isToldAnswer);
  const matches = judged.map((arm) => controlMatch(summary, arm)).filter((match) => match !== undefined);
  return [
    `${lead} has an SPL of ${decimal(best.spl?.mean)}, and finds the item in ${
      percent(best.success?.mean)
    } of episodes${told}.`,
    ...matches.map((match) => matchSentence(match, summary)),
    ...matches.length > 0 ? [`${CONTROL} ignores the request, so only a lead over it shows understanding.`] : [],
  ];
}
