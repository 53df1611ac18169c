import { round } from "../../geometry/mod.ts";
import { count, decimal, percent, withInterval } from "../../report/tables/format.ts";
import { terminalText } from "../../report/tables/table.ts";
import type { ExplanationView, Sweep } from "../../report/web/report_types.ts";
import type { CurvePoint, ExplainedArm, Explanation, Finding } from "./explanation.ts";
import type { Condition } from "./state_fields.ts";

/** One kind of mistake is named alone if it makes up this share of a finding's. */
const MAIN_MISTAKE_SHARE = 0.9;

function conditionText({ field, relation, value }: Condition): string {
  if (value === null) return `${field} is ${relation === "is" ? "absent" : "present"}`;
  return `${field} ${relation} ${value === "" ? "empty" : value}`;
}

function listText(words: readonly string[]): string {
  return words.length > 4 ? `${words.slice(0, 3).join(", ")} or one of ${words.length - 3} others` : words.join(" or ");
}

function mistakeText({ question, twinPicks, mistakes, errorRate, asked, when }: Finding): string {
  const [main] = mistakes;
  const mainShare = main.count / (errorRate * asked);
  const often = `${percent(errorRate)} of the time`;
  if (twinPicks?.length === 1 && mainShare >= MAIN_MISTAKE_SHARE) {
    return `${question} is ${main.model} for ${main.twin} ${often}`;
  }
  let where = "";
  if (twinPicks) where = ` that it should be ${listText(twinPicks)}`;
  else if (when.length === 0) where = ", with no pattern in when";
  const mostly = mainShare >= 0.25 ? ` (most often ${main.model} for ${main.twin})` : "";
  return `${question} is wrong ${often}${where}${mostly}`;
}

function costText({ successCost, splCost }: ExplainedArm["gap"]): string {
  const success = withInterval(successCost, (share) => decimal(100 * share, 0)).replace(/( \[|$)/, " points$1");
  return `${success} of success and ${withInterval(splCost, decimal)} of SPL`;
}

function priceText(costs: ExplainedArm["gap"]): string {
  const isClear = [costs.successCost, costs.splCost].some(({ low }) => low !== null && low >= 0.005);
  return `${isClear ? "That costs" : "That has no clear cost:"} ${costText(costs)}.`;
}

function findingText(finding: Finding): string {
  const { when } = finding;
  const situation = when.length > 0 ? `When ${when.map(conditionText).join(" and ")}, ` : "Overall, ";
  return `${situation}${mistakeText(finding)}. ${priceText(finding)}`;
}

function gapText({ model, curve: [twin], episodes, gap }: ExplainedArm): string {
  const arrivals = `it arrives in ${percent(model.success.mean)}, and its twin in ${percent(twin.success.mean)}`;
  return `Over ${count(episodes, "episode")} ${arrivals}. The gap is ${costText(gap)}.`;
}

function togetherText({ findings, together, model }: ExplainedArm): string {
  if (model.errorRate === 0) return "It picks what the twin picks.";
  if (!together) {
    return "Its mistakes show no pattern: no condition on the state held up on other episodes. A longer run may show a rare one.";
  }
  const { successShare, splShare } = together;
  const shares = [
    successShare !== null && `${percent(successShare)} of the gap in success`,
    splShare !== null && `${percent(splShare)} of the gap in SPL`,
  ].filter(Boolean);
  const subject = findings.length > 1 ? `Together these cost ${costText(together)}` : "That is the only pattern";
  return `${subject}${shares.length > 0 ? `, which reproduces ${shares.join(" and ")}` : ""}.`;
}

function doubtTexts({ doubt }: ExplainedArm): string[] {
  if (!doubt) return [];
  return [`Even where its pick is right, it gives it less probability than the twin does. ${priceText(doubt)}`];
}

function curveText(arm: ExplainedArm): string {
  const { model: { errorRate }, curve } = arm;
  const [alike] = curve.toSorted((a, b) => Math.abs(a.errorRate - errorRate) - Math.abs(b.errorRate - errorRate));
  return `It gets ${decimal(100 * errorRate, 1)}% of its answers wrong. ` +
    `A twin that errs as often, but at random, arrives in ${percent(alike.success.mean)}.`;
}

/** What follows the findings: how much they explain, and where the arm stands on the curve of random mistakes. */
function closingTexts(arm: ExplainedArm): string[] {
  return [togetherText(arm), ...doubtTexts(arm), ...arm.model.errorRate > 0 ? [curveText(arm)] : []];
}

export function explanationText({ arms, skipped }: Explanation): string {
  return terminalText([
    ...arms.map((arm) => ({
      title: arm.name,
      header: [],
      rows: [],
      notes: [
        gapText(arm),
        ...arm.findings.map((finding, i) => `${i + 1}. ${findingText(finding)}`),
        ...closingTexts(arm),
      ],
    })),
    ...skipped.map(({ name, reason }) => ({
      title: name,
      header: [],
      rows: [],
      notes: [`Not explained, as ${reason}.`],
    })),
  ]);
}

export function explanationViews(explanation: Explanation | undefined): ExplanationView[] {
  return (explanation?.arms ?? []).map((arm) => {
    const toPoint = ({ errorRate, success, spl }: CurvePoint): Sweep["series"][number]["points"][number] => ({
      x: round(errorRate, 3),
      success,
      spl,
    });
    return {
      arm: arm.name,
      gap: gapText(arm),
      findings: arm.findings.map((finding) => {
        const { case: id, ...example } = finding.example;
        return { text: findingText(finding), example: { arm: arm.name, id, ...example } };
      }),
      closing: closingTexts(arm),
      curve: {
        setting: "error rate",
        series: [{ name: arm.name, points: [toPoint(arm.model)] }, {
          name: "the twin, erring at random",
          points: arm.curve.map(toPoint),
        }],
      },
    };
  });
}
