import { type ArmSummary, type Board, calibrationText, type QuestionSummary, sum } from "../../grade/mod.ts";
import { usesServer } from "../../model/mod.ts";
import { NO_VALUE, percent } from "./format.ts";
import { inheritedTwinNotes } from "./inherited_twin.ts";
import type { Table } from "./table.ts";

const MAX_CONFUSION_ROWS = 12;
const MAX_CONFUSION_CELLS = 5;

export function agreementTable({ arms }: Board): Table {
  const isWeighted = arms.some(({ questions }) =>
    questions.some((one) => one.weightedAgreement > one.agreement + 0.005)
  );
  return {
    title: "Agreement with the twin, by question",
    header: [
      "arm",
      "question",
      "asked",
      "agrees",
      "a constant answer would",
      ...isWeighted ? ["weighted"] : [],
      "probabilities",
    ],
    rows: arms.flatMap(({ name, questions }) =>
      questions.map(({ id, asked, agreement, constantAgreement, weightedAgreement, calibration }, i) => [
        i === 0 ? name : "",
        id,
        String(asked),
        percent(agreement),
        percent(constantAgreement),
        ...isWeighted ? [percent(weightedAgreement)] : [],
        calibration ? calibrationText(calibration) : NO_VALUE,
      ])
    ),
    notes: [
      ...isWeighted
        ? ["Weighted agreement gives part credit for a pick that the twin finds nearly as good as its own."]
        : [],
      ...inheritedTwinNotes(arms.filter(({ questions }) => questions.length > 0)),
    ],
  };
}

function confusionRows({ id, confusion, agreement }: QuestionSummary): string[][] {
  if (agreement === 1) return [];
  return [...Map.groupBy(confusion, ({ twin }) => twin)].slice(0, MAX_CONFUSION_ROWS).map(([twin, cells], i) => {
    const shown = cells.slice(0, MAX_CONFUSION_CELLS).map(({ model, count }) => `${model} × ${count}`);
    const others = sum(cells.slice(MAX_CONFUSION_CELLS).map(({ count }) => count));
    return [i === 0 ? id : "", twin, [...shown, ...others ? [`others × ${others}`] : []].join("; ")];
  });
}

/** A fallible twin's confusions are even by construction, so only models get a table. */
export function confusionTables({ arms }: Board): Table[] {
  return arms.filter((arm) => usesServer(arm)).map(({ name, questions }) => ({
    title: `Confusion table of ${name}`,
    header: ["question", "the twin's answer", "the model's answers"],
    rows: questions.flatMap(confusionRows),
  }));
}

/** The question on which an arm falls furthest short of its twin, in a sentence. */
export function weakestQuestion({ questions }: ArmSummary): string[] {
  const [weakest] = questions.toSorted((a, b) => a.weightedAgreement - b.weightedAgreement);
  if (!weakest || weakest.agreement === 1) return [];
  const { id, agreement, constantAgreement } = weakest;
  return [
    `It agrees with its twin least on ${id}: ${percent(agreement)}, ` +
    `where a constant answer would get ${percent(constantAgreement)}.`,
  ];
}
