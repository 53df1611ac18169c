import { type ArmSummary, type Board, calibrationText, type Summary } from "../../grade/mod.ts";
import { sharesConditions } from "../../recording/mod.ts";
import { decimal, NO_VALUE, percent } from "./format.ts";
import { isExploration, ranked } from "./ranking.ts";
import type { Table } from "./table.ts";
import { type Match, matchSentence } from "./verdicts.ts";

/** Knowing that things lie on tables and not on bins already beats `nearest_first`, whatever is asked for. */
const ITEM_SEARCH = {
  control: "usual_places",
  sought: "the item",
  meaning: "ignores the request, so only a lead over it shows understanding",
};
const EXPLORATION = {
  control: "frontier_blind",
  sought: "what is asked for",
  meaning: "only guesses what things are, so only a lead over it shows seeing",
};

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
function controlMatch({ arms }: Board, arm: ArmSummary, agent: string): Match | undefined {
  const control = arms.find((other) => other.agent === agent && other.isBaseline && sharesConditions(arm, other));
  const comparison = arm.comparisons.find(({ against }) => against === control?.name);
  return comparison && [arm, comparison];
}

/** How the requested arms of a search stand, each against the control. */
export function searchStandings(summary: Summary, subjects: readonly ArmSummary[]): string[] {
  const { control, sought, meaning } = isExploration(summary.arms) ? EXPLORATION : ITEM_SEARCH;
  const [best] = subjects;
  const lead = subjects.length > 1 ? `Of the arms that you asked for, ${best.name} ranks first. It` : best.name;
  const told = best.isToldAnswer ? ", as it is told the answer" : "";
  const judged = subjects.filter(({ isToldAnswer }) => !isToldAnswer);
  const matches = judged.map((arm) => controlMatch(summary, arm, control)).filter((match) => match !== undefined);
  return [
    `${lead} has an SPL of ${decimal(best.spl?.mean)}, and finds ${sought} in ${
      percent(best.success?.mean)
    } of episodes${told}.`,
    ...matches.map((match) => matchSentence(match, summary)),
    ...matches.length > 0 ? [`${control} ${meaning}.`] : [],
  ];
}
