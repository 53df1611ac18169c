import { type ArmSummary, type Cause, sumIfKnown, type Summary, taskKey } from "../../grade/mod.ts";
import { isTwin } from "../../model/mod.ts";
import { sharesConditions } from "../../recording/mod.ts";
import { traitsOf } from "../../task/mod.ts";
import { controlMatches } from "./controls.ts";
import { isModel } from "./details.ts";
import { causeText, count, dollars, percent } from "./format.ts";
import { weakestQuestion } from "./questions.ts";
import { isSearch, ranked } from "./ranking.ts";
import { searchStandings } from "./search_conclusions.ts";
import { type Match, matchSentence, requestedMatches, saturationNotes } from "./verdicts.ts";

const MAX_VERDICTS = 6;

function share({ success }: ArmSummary): string {
  return percent(success?.mean);
}

function mainCause({ causes, driftM }: ArmSummary): string {
  const [cause] = Object.keys(causes) as Cause[];
  return cause ? `; its commonest failure is "${causeText(cause, driftM)}"` : "";
}

function spending(models: readonly ArmSummary[]): string[] {
  if (models.length === 0) return [];
  const requests = count(models.reduce((sum, { requestAttempts }) => sum + requestAttempts, 0), "request");
  const costUsd = sumIfKnown(models.map(({ costUsd }) => costUsd));
  return [`The run made ${requests}, ${costUsd === null ? "at an unknown cost" : `which cost ${dollars(costUsd)}`}.`];
}

/** With no model in the run, what matters is how far the twins get. */
function aboutTwins(twins: readonly ArmSummary[]): string[] {
  let how = "By following the questions' own rules";
  if (twins.some(({ errorRate }) => errorRate)) how = "With the mistakes that they were made to make";
  else if (twins.some(({ inheritsTwin }) => inheritsTwin)) how = "By the rules that they were written for";
  const [best, worst] = [twins[0], twins.at(-1)!];
  const scores = share(best) === share(worst) ? share(best) : `${share(worst)} to ${share(best)}`;
  return [
    `No model was asked. ${how}, the scripted twins arrive in ${scores} of episodes.`,
    ...share(best) === share(worst) ? [] : [`The weakest twin is ${worst.name}${mainCause(worst)}.`],
  ];
}

function standings(summary: Summary): string[] {
  const { arms } = summary;
  const scored = ranked(arms.filter(({ success }) => success !== null));
  const requested = scored.filter(({ isRequested }) => isRequested);
  const subjects = requested.some(({ isBaseline }) => !isBaseline)
    ? requested.filter(({ isBaseline }) => !isBaseline)
    : requested;
  if (subjects.length === 0) return [];
  if (isSearch(arms)) return [...searchStandings(summary, subjects), ...spending(arms.filter(isModel))];
  if (subjects.length > 1 && subjects.every((arm) => isTwin(arm))) return aboutTwins(subjects);
  const [best] = subjects;
  const twin = scored.find(({ name }) => name === best.twin);
  const baseline = scored.find((arm) => arm.isBaseline && arm !== best && sharesConditions(arm, best));
  let reference = "";
  if (twin) reference = `, and its ${best.inheritsTwin ? "inherited " : ""}twin in ${share(twin)}`;
  else if (baseline) reference = `, and the baseline ${baseline.name} in ${share(baseline)}`;
  const episodes = best.errored > 0 ? `its ${count(best.scored, "scored episode")}` : "episodes";
  const lead = subjects.length > 1 ? `Of the arms that you asked for, ${best.name} ranks first. It` : best.name;
  return [
    `${lead} arrives in ${share(best)} of ${episodes}${reference}${mainCause(best)}.`,
    ...weakestQuestion(best),
    ...spending(arms.filter(isModel)),
  ];
}

/** The requested arms against each other, or a lone one against its twin or else the best baseline. */
function matchesToTell(summary: Summary): Match[] {
  // In a search, every arm has already been set against the control, and one that is told the answer is no rival.
  const isWorthTelling = ([arm, { against }]: Match): boolean => {
    if (!isSearch(summary.arms)) return true;
    const other = summary.arms.find(({ name }) => name === against)!;
    return !arm.isBaseline && !other.isBaseline && arm.isToldAnswer === other.isToldAnswer;
  };
  const matches = requestedMatches(summary).filter(isWorthTelling);
  const requested = summary.arms.filter(({ isRequested }) => isRequested);
  if (requested.length === 1) matches.push(...controlMatches(summary, requested[0]));
  if (matches.length > 0 || isSearch(summary.arms)) return matches;
  const [arm] = requested;
  const [comparison] = [arm?.twin, ...ranked(summary.arms).map(({ name }) => name)]
    .flatMap((name) => arm?.comparisons.find(({ against }) => against === name) ?? []);
  return arm && comparison ? [[arm, comparison]] : [];
}

function boardConclusions(summary: Summary): string[] {
  const matches = matchesToTell(summary);
  if (matches.length > MAX_VERDICTS) {
    return [...standings(summary), `summary.md has the verdicts of ${matches.length} head-to-head comparisons.`];
  }
  const saturation = saturationNotes(matches);
  const verdicts = [...matches.map((match) => matchSentence(match, summary)), ...saturation];
  // How often they arrive is no news if they all do.
  const leadsWithVerdicts = saturation.length > 0 && matches.every(([, one]) => one.isSaturated && one.isRequested);
  return leadsWithVerdicts ? [...verdicts, ...standings(summary)] : [...standings(summary), ...verdicts];
}

/** A few plain sentences on what the leaderboard shows. Each task of a run gets its own. */
export function conclusions(summary: Summary): string[] {
  const { tasks, splits } = summary;
  // A search has baselines and a lead metric of its own.
  const isMixed = tasks.length > 1 && tasks.some((task) => traitsOf(task).leadMetric === "spl");
  const boards = isMixed ? tasks.map((task) => ({ ...summary, ...splits[taskKey(task)] })) : [summary];
  const heirs = summary.arms.filter(({ inheritsTwin }) => inheritsTwin).map(({ agent }) => agent);
  const inherited = [...new Set(heirs)].map((agent) =>
    `${agent} has an inherited twin, which cannot see its change to the state or the questions: only a model can test that.`
  );
  return [...new Set(boards.flatMap(boardConclusions)), ...inherited];
}
