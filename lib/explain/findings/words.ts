import { round } from "../../geometry/mod.ts";
import { inheritedTwinNote } from "../../grade/twin_agreement.ts";
import { quote } from "../../input/mod.ts";
import { count, decimal, percent, withInterval } from "../../report/tables/format.ts";
import { NO_LABELS } from "../../report/tables/names.ts";
import { section, terminalText } from "../../report/tables/table.ts";
import type { ExplanationView, Sweep } from "../../report/web/report_types.ts";
import { exceedsGap, isClear, isCostless, isSlight, overlaps } from "./costs.ts";
import type { Costs, CurvePoint, ExplainedArm, Explanation, Finding, PatternSummary, Worth } from "./explanation.ts";
import type { Condition } from "./state_fields.ts";

/** One kind of mistake is named alone if it makes up this share of a finding's. */
const MAIN_MISTAKE_SHARE = 0.9;
/** If one field predicts this share of a finding's mistakes, its other patterns are only fragments, and no second fault. */
const ACCOUNTED_SHARE = 0.95;
const SEARCH_CAVEAT = "A twin cannot know where an item lies: that of typesafe_search is only a table of usual " +
  'places, which reads no need and no clue. So "wrong" here means unlike the twin, and may be better.';

const ALL_OF = new Intl.ListFormat("en-GB");

function conditionText({ field, relation, value }: Condition): string {
  if (value === null) return `${field} is ${relation === "is" ? "absent" : "present"}`;
  return `${field} ${relation} ${value === "" ? "empty" : value}`;
}

function listText(words: readonly string[]): string {
  return words.length > 4 ? `${words.slice(0, 3).join(", ")} or one of ${words.length - 3} others` : words.join(" or ");
}

function mistakeText({ question, twinPicks, mistakes, errorRate, asked, when }: PatternSummary): string {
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

function costText({ successCost, splCost }: Costs): string {
  const success = withInterval(successCost, (share) => decimal(100 * share, 0)).replace(/( \[|$)/, " points$1");
  return `${success} of success and ${withInterval(splCost, decimal)} of SPL`;
}

function priceText(costs: Costs, gap: Costs): string {
  if (exceedsGap(costs, gap)) {
    return `Its price is in doubt: a twin that imitates it loses ${costText(costs)}, which is more than the whole gap.`;
  }
  return `${isClear(costs) ? "That costs" : "That has no clear cost:"} ${costText(costs)}.`;
}

function conditionsText({ when }: PatternSummary): string {
  return when.map(conditionText).join(" and ");
}

function patternText(pattern: PatternSummary): string {
  return `${pattern.when.length > 0 ? `When ${conditionsText(pattern)}` : "Overall"}, ${mistakeText(pattern)}.`;
}

function findingText(finding: Finding, gap: Costs): string {
  const { questions, follows, also } = finding;
  const names = ALL_OF.format(questions);
  const sentences = [];
  if (questions.length > 1) sentences.push(`${names} go wrong at the same decisions.`);
  if (follows) {
    sentences.push(`The model goes by ${follows.field}, which predicts ${percent(follows.share)} of these mistakes.`);
  }
  const isAccountedFor = follows !== undefined && follows.share >= ACCOUNTED_SHARE;
  sentences.push(patternText(finding), ...isAccountedFor ? [] : also.map(patternText));
  if (questions.length > 1 || also.length > 0) {
    sentences.push(`All the mistakes in ${questions.length > 1 ? "these questions" : names} are priced as one.`);
  }
  return [...sentences, priceText(finding, gap)].join(" ");
}

/** The findings that get a line of their own. */
export function costlyFindings({ findings, gap }: ExplainedArm): Finding[] {
  return findings.filter((finding) => !isCostless(finding, gap));
}

function costlessTexts({ findings, doubt, gap }: ExplainedArm): string[] {
  const names = findings.filter((finding) => isCostless(finding, gap)).map((finding) => {
    const where = finding.when.length > 0 ? ` when ${conditionsText(finding)}` : "";
    return `mistakes in ${ALL_OF.format(finding.questions)}${where}`;
  });
  if (doubt && isCostless(doubt, gap)) names.push("right picks with a low probability");
  return names.length > 0 ? [`These have no measurable cost: ${[...new Set(names)].join("; ")}.`] : [];
}

function gapText({ name, model, curve: [twin], episodes, gap, isSearch, inheritsTwin }: ExplainedArm): string {
  const arrivals = `it arrives in ${percent(model.success.mean)}, and its twin in ${percent(twin.success.mean)}`;
  const lengths = isSearch ? `. Its SPL is ${decimal(model.spl.mean)}, and its twin's ${decimal(twin.spl.mean)}` : "";
  const text = `Over ${count(episodes, "episode")} ${arrivals}${lengths}. The gap is ${costText(gap)}.`;
  const lead = gap.splCost.mean < 0 && !isSlight(-gap.splCost.mean) ? " Its SPL is above its twin's." : "";
  const caveats = [...isSearch ? [SEARCH_CAVEAT] : [], ...inheritsTwin ? [inheritedTwinNote(name)] : []];
  return [`${text}${lead}`, ...caveats].join(" ");
}

function togetherText({ findings, together, model, gap }: ExplainedArm): string {
  if (model.errorRate === 0) return "It picks what the twin picks.";
  if (!together) {
    return "Its mistakes show no pattern: no condition on the state held up across episodes. A longer run may show a rare one.";
  }
  if (exceedsGap(together, gap)) return "The twin that imitates all its patterns does worse than the model itself.";
  const { successShare, splShare } = together;
  const shares = [
    successShare !== null && `${percent(successShare)} of the gap in success`,
    splShare !== null && `${percent(splShare)} of the gap in SPL`,
  ].filter(Boolean);
  const subject = findings.length > 1 ? `Together these cost ${costText(together)}` : "That is the only pattern";
  return `${subject}${shares.length > 0 ? `, which reproduces ${shares.join(" and ")}` : ""}.`;
}

function overlapTexts(arm: ExplainedArm): string[] {
  const costly = costlyFindings(arm);
  if (costly.length < 2 || !arm.together || !overlaps(costly, arm.together)) return [];
  return ["Each price is for that mistake alone. They overlap, so mending one wins back less while the others remain."];
}

function doubtTexts({ doubt, gap }: ExplainedArm): string[] {
  if (!doubt || isCostless(doubt, gap)) return [];
  return [`Even where its pick is right, it gives it less probability than the twin does. ${priceText(doubt, gap)}`];
}

function curveText(arm: ExplainedArm): string {
  const { model: { errorRate }, curve, isSearch } = arm;
  const [alike] = curve.toSorted((a, b) => Math.abs(a.errorRate - errorRate) - Math.abs(b.errorRate - errorRate));
  const score = isSearch ? `has an SPL of ${decimal(alike.spl.mean)}` : `arrives in ${percent(alike.success.mean)}`;
  return `It gets ${
    decimal(100 * errorRate, 1)
  }% of its answers wrong. A twin that errs as often, but at random, ${score}.`;
}

function worthTexts({ worth, curve: [twin] }: ExplainedArm): string[] {
  if (worth.length === 0) return [];
  if (twin.success.mean === 0) {
    return ["Its twin never arrives here, so these cases cannot show which questions matter."];
  }
  const held = ({ question, constant }: Worth): string => `${quote(question)} with ${quote(constant)}`;
  const isIdle = ({ successCost, splCost }: Worth): boolean => isSlight(successCost.mean) && isSlight(splCost.mean);
  const lossText = (one: Worth): string =>
    one.successCost.mean > 0 ? costText(one) : `${withInterval(one.splCost, decimal)} of SPL`;
  const texts = worth.filter((one) => !isIdle(one)).map((one) =>
    `If the twin always answers ${held(one)}, it loses ${lossText(one)}.`
  );
  const idle = worth.filter(isIdle);
  if (idle.length > 0) {
    const names = ALL_OF.format(idle.map(({ question }) => quote(question)));
    const example = `the twin does as well if it always answers ${held(idle[0])}`;
    texts.push(
      idle.length > 1
        ? `The questions ${names} do not matter on these cases. For example, ${example}.`
        : `The question ${names} does not matter on these cases: ${example}.`,
    );
  }
  return texts;
}

/** Where there is no finding to look at, the episodes to replay in its place. */
function leadsOf(arm: ExplainedArm): ExplanationView["leads"] {
  const { name, worst = [] } = arm;
  if (worst.length === 0 || costlyFindings(arm).length > 0) return undefined;
  const which = isSlight(worst[0].twinSpl - worst[0].spl) ? "scored lowest" : "lost most against its twin";
  return {
    advice:
      `Next, replay the episodes in which it ${which}, and read what it was asked and answered before it strayed:`,
    episodes: worst.map(({ scene, case: id, seed, spl, twinSpl }) => ({
      text: `${scene}/${id}, seed ${seed}: its SPL is ${decimal(spl)}, and its twin's ${decimal(twinSpl)}.`,
      example: { arm: name, scene, id, seed },
    })),
  };
}

function leadTexts(arm: ExplainedArm): string[] {
  const leads = leadsOf(arm);
  return leads ? [leads.advice, ...leads.episodes.map(({ text }, i) => `${i + 1}. ${text}`)] : [];
}

/** What follows the findings: how much they explain, how random mistakes compare, and which questions matter. */
function closingTexts(arm: ExplainedArm): string[] {
  return [
    ...costlessTexts(arm),
    togetherText(arm),
    ...overlapTexts(arm),
    ...doubtTexts(arm),
    ...arm.model.errorRate > 0 ? [curveText(arm)] : [],
    ...worthTexts(arm),
  ];
}

export function explanationText({ arms, skipped }: Explanation, names = NO_LABELS): string {
  const print = (name: string): string => names.get(name) ?? name;
  return terminalText([
    ...arms.map((arm) =>
      section(print(arm.name), [
        gapText(arm),
        ...costlyFindings(arm).map((finding, i) => `${i + 1}. ${findingText(finding, arm.gap)}`),
        ...closingTexts(arm),
        ...leadTexts(arm),
      ])
    ),
    ...skipped.map(({ name, reason }) => section(print(name), [`Not explained, as ${reason}.`])),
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
      findings: costlyFindings(arm).map((finding) => {
        const { case: id, ...example } = finding.example;
        return { text: findingText(finding, arm.gap), example: { arm: arm.name, id, ...example } };
      }),
      closing: closingTexts(arm),
      leads: leadsOf(arm),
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
