import { type ArmSummary, type Board, type Comparison, mean, type Summary } from "../../grade/mod.ts";
import { isTwin } from "../../model/mod.ts";
import { sharesConditions } from "../../recording/mod.ts";
import { count, decimal, percent } from "./format.ts";
import { isExploration, isSearch } from "./ranking.ts";
import { matchSentence } from "./verdicts.ts";

const RULES = "search_rules";
const GUESSER = "frontier_blind";

/** An arm against the baseline of that name that shares its conditions, if the run has one. */
function againstBaseline({ arms }: Board, arm: ArmSummary, agent: string): Comparison | undefined {
  const baseline = arms.find((other) => other.agent === agent && other.isBaseline && sharesConditions(arm, other));
  return arm.comparisons.find(({ against }) => against === baseline?.name);
}

function shortfall(comparison: Comparison | undefined, control: string): string | undefined {
  if (!comparison) return `it has no scored case in common with ${control}`;
  if (comparison.spl.low === null) return `it has too few cases to be set against ${control}`;
  return comparison.spl.verdict === "better" ? undefined : `its SPL is not shown to be better than that of ${control}`;
}

/** A lead over the rules may come from knowing homes, and one over its blind self from reading keywords. */
function understanding(board: Board, arm: ArmSummary): string {
  const blind = board.arms.find(({ blindOf }) => blindOf === arm.name);
  const hasRules = board.arms.some(({ agent, isBaseline }) => agent === RULES && isBaseline);
  const missing = [
    blind
      ? shortfall(arm.comparisons.find(({ against }) => against === blind.name), "its blind self")
      : `it has no blind arm${arm.isMcpClient ? "" : " (add --blind)"}`,
    hasRules ? shortfall(againstBaseline(board, arm, RULES), RULES) : `the run lacks the baseline ${RULES}`,
  ].filter((reason) => reason !== undefined);
  return missing.length === 0
    ? `${arm.name} shows understanding of the requests: it beats both its blind self and ${RULES}.`
    : `${arm.name} is not credited with understanding: ${missing.join(", and ")}.`;
}

/** Whether each model among `subjects` is credited with understanding. Only a search's are judged. */
export function understandings(board: Board, subjects: readonly ArmSummary[]): string[] {
  if (!isSearch(board.arms) || isExploration(board.arms)) return [];
  return subjects.filter((arm) => !arm.isToldAnswer && !arm.isBaseline && !isTwin(arm) && !arm.twinAnswers)
    .map((arm) => understanding(board, arm));
}

/** How far SPL moves with the options of one agent and model, such as the wording. */
function spreads(subjects: readonly ArmSummary[]): string[] {
  const driverOf = ({ agent, model, latency, robot, errorRate }: ArmSummary): string =>
    JSON.stringify([agent, model, latency, robot, errorRate]);
  return [...Map.groupBy(subjects, driverOf).values()].filter(({ length }) => length > 1).map((arms) => {
    const spls = arms.map(({ spl }) => spl!.mean);
    const swept = [...new Set(arms.flatMap(({ options }) => Object.keys(options)))]
      .filter((key) => new Set(arms.map(({ options }) => JSON.stringify(options[key]))).size > 1);
    return `Over ${arms.length} settings of ${swept.join(" and ")}, SPL has a mean of ${decimal(mean(spls))} and a ` +
      `spread of ${decimal(spls[0] - spls.at(-1)!)}: from ${decimal(spls.at(-1))} for ${arms.at(-1)!.name} ` +
      `to ${decimal(spls[0])} for ${arms[0].name}.`;
  });
}

function scores({ spl, success, scored, planned, successWithErrors }: ArmSummary, sought: string): string {
  const own = `has an SPL of ${decimal(spl?.mean)}`;
  if (scored === planned) return `${own}, and finds ${sought} in ${percent(success?.mean)} of episodes`;
  const range = successWithErrors.map(percent).join(" to ");
  return `${own} in the ${scored} of its ${count(planned, "episode")} with a score. ` +
    `However the rest go, it finds ${sought} in ${range} of them all`;
}

/** How the requested arms of a search score. They come ranked, the best first. */
export function searchStandings({ arms }: Board, subjects: readonly ArmSummary[]): string[] {
  const [best] = subjects;
  const lead = subjects.length > 1 ? `Of the arms that you asked for, ${best.name} ranks first. It` : best.name;
  const told = best.isToldAnswer ? ", as it is told the answer" : "";
  return [
    `${lead} ${scores(best, isExploration(arms) ? "what is asked for" : "the item")}${told}.`,
    ...spreads(subjects),
  ];
}

/** The best of those arms that is not told the answer, against its main control. */
export function searchVerdicts(summary: Summary, subjects: readonly ArmSummary[]): string[] {
  const arm = subjects.find(({ isToldAnswer }) => !isToldAnswer);
  if (!arm) return [];
  const explores = isExploration(summary.arms);
  const controls = explores ? [GUESSER] : [RULES, "usual_places"];
  const [comparison] = controls.flatMap((agent) => againstBaseline(summary, arm, agent) ?? []);
  if (!comparison) return [];
  const seeing = explores ? [`${GUESSER} only guesses what things are, so only a lead over it shows seeing.`] : [];
  return [matchSentence([arm, comparison], summary), ...seeing];
}
