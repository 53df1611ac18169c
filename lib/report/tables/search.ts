import { type Board, calibrationText } from "../../grade/mod.ts";
import { decimal, NO_VALUE, percent } from "./format.ts";
import { ranked } from "./ranking.ts";
import type { Table } from "./table.ts";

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
