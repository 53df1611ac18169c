import {
  type ArmChange,
  COMPARED_METRICS,
  type ComparedMetric,
  LEAST_SCENES,
  type RunComparison,
  type Verdict,
} from "../../grade/mod.ts";
import { withoutEqualColumns } from "./equal_columns.ts";
import { amount, count, decimal, NO_VALUE, percent, points, signed, withInterval } from "./format.ts";
import { withGlossary } from "./glossary.ts";
import { type Labels, NO_LABELS } from "./names.ts";
import { section, type Table } from "./table.ts";
import { isSaturatedReach, SATURATION_NOTE, verdictSentence } from "./verdicts.ts";

const MAX_FLIPS = 100;

function label({ oldArm, newArm }: ArmChange): string {
  return oldArm === newArm ? newArm : `${oldArm} to ${newArm}`;
}

function cells(arm: ArmChange, measure: ComparedMetric | "twinAgreement"): string[] {
  const change = arm[measure];
  const isShare = measure === "twinAgreement" || COMPARED_METRICS.find(({ name }) => name === measure)!.isShare;
  const level = isShare ? percent : decimal;
  return [
    change ? `${level(change.old)} to ${level(change.new)}` : NO_VALUE,
    withInterval(change, isShare ? points : signed),
  ];
}

function cautions(arm: ArmChange): string[] {
  const { unscored, pairedCases } = arm;
  return [
    unscored.old + unscored.new > 0 &&
    `${label(arm)} has unscored episodes, which are left out: ${unscored.old} old, ${unscored.new} new.`,
    pairedCases === 0 && `${label(arm)} has no case that both runs scored.`,
    pairedCases === 1 && `${label(arm)} has one paired case, which gives no interval and so cannot show a drop.`,
  ].filter((caution) => caution !== false);
}

function verdictTitle({ verdict, arms }: RunComparison): string {
  const named = (wanted: Verdict): string =>
    arms.filter((arm) => arm.isRequested && arm.verdict === wanted).map(label).join(", ");
  if (verdict === "drop") return `Significant drop: ${named("worse")}`;
  if (verdict === "incomplete") return "Incomplete: some episodes have no score";
  if (arms.every(({ success }) => success?.low === null)) return "No significant drop, but too few cases to show one";
  return named("better") ? `The new run is better: ${named("better")}` : "No significant drop";
}

/** A sentence for each requested arm, and for any other that has clearly changed. */
function verdictTable(comparison: RunComparison): Table {
  const { arms } = comparison;
  const sentences = arms.flatMap(({ success, spl, ...arm }) => {
    if (!success || !spl || !(arm.isRequested || arm.verdict === "better" || arm.isDrop)) return [];
    const sentence = verdictSentence(
      `The new ${arm.newArm}`,
      `the old ${arm.oldArm}`,
      { ...arm, success, spl },
      comparison,
    );
    return [arm.isRequested || !arm.isDrop ? sentence : `${sentence} It was not requested, so it fails nothing.`];
  });
  const isSaturated = arms.some((arm) => arm.isRequested && isSaturatedReach(arm));
  return section("Verdicts", [...sentences, ...isSaturated ? [SATURATION_NOTE] : []]);
}

function scoreTable({ arms, notes }: RunComparison): Table {
  const hasAgreement = arms.some(({ twinAgreement }) => twinAgreement);
  const isByCase = arms.some(({ clusteredBy }) => clusteredBy === "case");
  return {
    title: "New less old",
    header: [
      "arm",
      "cases",
      "success",
      "points [95%]",
      "SPL",
      "difference [95%]",
      ...hasAgreement ? ["agrees with twin", "points [95%]"] : [],
    ],
    rows: arms.map((
      arm,
    ) => [
      label(arm),
      String(arm.pairedCases),
      ...cells(arm, "success"),
      ...cells(arm, "spl"),
      ...hasAgreement ? cells(arm, "twinAgreement") : [],
    ]),
    notes: [
      ...notes,
      ...arms.flatMap(cautions),
      ...isByCase ? [`Under ${LEAST_SCENES} scenes, intervals cluster by case and hold for these scenes only.`] : [],
    ],
  };
}

function flipTable({ arms }: RunComparison): Table {
  const rows = arms.flatMap((arm) =>
    arm.flipped.map((flip) => [label(arm), `${flip.scene}/${flip.case}`, percent(flip.old), percent(flip.new)])
  );
  return {
    title: "Flipped cases",
    header: ["arm", "case", "old success", "new success"],
    rows: rows.slice(0, MAX_FLIPS),
    notes: rows.length > MAX_FLIPS ? [`--json has ${count(rows.length - MAX_FLIPS, "more case")}.`] : [],
  };
}

/** An arm that drove just as before has no rows. */
function drivingTable({ arms }: RunComparison): Table {
  const metrics = COMPARED_METRICS.filter(({ name }) => name !== "success" && name !== "spl");
  return {
    title: "Changes in driving",
    header: ["arm", "measure", "old to new", "difference [95%]"],
    rows: arms.filter((arm) => metrics.some(({ name }) => arm[name]?.wins || arm[name]?.losses))
      .flatMap((arm) =>
        metrics.map((metric, i) => [i === 0 ? label(arm) : "", metric.label, ...cells(arm, metric.name)])
      ),
  };
}

function measureTable({ arms }: RunComparison): Table {
  const signedAmount = (value: number): string => `${value > 0 ? "+" : ""}${amount(value)}`;
  const rows = arms.flatMap((arm) =>
    Object.entries(arm.measures ?? {}).flatMap(([name, change]) => {
      if (!change) return [];
      const [level, step] = change.isRate ? [percent, points] : [amount, signedAmount];
      return [[label(arm), name, `${level(change.old)} to ${level(change.new)}`, withInterval(change, step)]];
    })
  );
  return {
    title: "Changes in the tasks' measures",
    header: ["arm", "measure", "old to new", "difference [95%]"],
    rows,
    notes: ["These fail nothing. To bound one, give eval or merge --min or --max."],
  };
}

/** The notes are also in the JSON, so they come with the stored names. */
function withPrintedNames(comparison: RunComparison, names: Labels): RunComparison {
  const print = (name: string): string => names.get(name) ?? name;
  return {
    ...comparison,
    arms: comparison.arms.map((arm) => ({ ...arm, oldArm: print(arm.oldArm), newArm: print(arm.newArm) })),
    notes: comparison.notes.map((note) => note.replace(/\S+?(?=\.?(?: |$))/g, print)),
  };
}

/** The tables that `compare` shows, ending in its verdict. */
export function comparisonTables(stored: RunComparison, names = NO_LABELS): Table[] {
  const comparison = withPrintedNames(stored, names);
  const scores = withoutEqualColumns(scoreTable(comparison));
  const tables = [scores, measureTable(comparison), flipTable(comparison), drivingTable(comparison)];
  const filled = tables.filter(({ rows }) => rows.length > 0);
  return [...withGlossary([...filled, verdictTable(comparison)]), section(verdictTitle(comparison))];
}
