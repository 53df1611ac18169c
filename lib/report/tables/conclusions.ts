import {
  type ArmSummary,
  type Board,
  type Cause,
  type Result,
  sumIfKnown,
  type Summary,
  taskKey,
} from "../../grade/mod.ts";
import { isTwin } from "../../model/mod.ts";
import { sharesConditions } from "../../recording/mod.ts";
import { traitsOf } from "../../task/mod.ts";
import { controlMatches } from "./controls.ts";
import { isModel } from "./details.ts";
import { causeText, count, dollars, percent } from "./format.ts";
import { weakestQuestion } from "./questions.ts";
import { isSearch, ranked } from "./ranking.ts";
import { searchStandings, searchVerdicts, understandings } from "./search_conclusions.ts";
import { type Match, matchSentence, requestedMatches, saturationNotes, TOO_FEW_CASES } from "./verdicts.ts";
import { weakestTagSentences } from "./weakest_tag.ts";

const MAX_VERDICTS = 3;
const MAX_WEAKNESSES = 2;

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

/** The arms that the run is about, the best first. */
export function subjectsOf({ arms }: Board): ArmSummary[] {
  const requested = ranked(arms).filter(({ isRequested, success }) => isRequested && success !== null);
  const own = requested.filter(({ isBaseline }) => !isBaseline);
  return own.length > 0 ? own : requested;
}

/** Where each of the first few of some arms scores lowest. */
export function weaknesses({ tasks }: Board, arms: readonly ArmSummary[], results: readonly Result[]): string[] {
  return arms.slice(0, MAX_WEAKNESSES).flatMap((arm) =>
    weakestTagSentences(arm, results.filter((result) => result.arm === arm.name && tasks.includes(result.task)))
  );
}

function standings(summary: Summary, results: readonly Result[]): string[] {
  const scored = ranked(summary.arms).filter(({ success }) => success !== null);
  const subjects = subjectsOf(summary);
  if (subjects.length === 0) return [];
  const weakest = (arms: readonly ArmSummary[]): string[] => weaknesses(summary, arms, results);
  if (isSearch(summary.arms)) return [...searchStandings(summary, subjects), ...weakest(subjects)];
  if (subjects.length > 1 && subjects.every((arm) => isTwin(arm))) {
    return [...aboutTwins(subjects), ...weakest(subjects.slice(-1))];
  }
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
    ...weakest(subjects),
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

/** Of many matches, the one between the two highest ranks speaks for a run of models. The rest are in a table. */
function leadingMatches({ arms }: Board, matches: readonly Match[]): Match[] {
  const order = ranked(arms).map(({ name }) => name);
  const rank = ([{ name }, { against }]: Match): number => order.indexOf(name) * order.length + order.indexOf(against);
  return matches.filter(([arm]) => !arm.isBaseline && !isTwin(arm)).sort((a, b) => rank(a) - rank(b)).slice(0, 1);
}

function verdicts(summary: Summary): string[] {
  const matches = matchesToTell(summary);
  const told = matches.length > MAX_VERDICTS ? leadingMatches(summary, matches) : matches;
  const sentences = [
    ...new Set([
      ...isSearch(summary.arms) ? searchVerdicts(summary, subjectsOf(summary)) : [],
      ...told.map((match) => matchSentence(match, summary)),
      ...saturationNotes(told),
    ]),
  ];
  const first = sentences.findIndex((sentence) => sentence.includes(TOO_FEW_CASES));
  return sentences.map((sentence, i) => i > first ? sentence.replace(TOO_FEW_CASES, "") : sentence);
}

function boardConclusions(summary: Summary, results: readonly Result[], hasVerdicts: boolean): string[] {
  const matches = matchesToTell(summary);
  const parts = [standings(summary, results), hasVerdicts ? verdicts(summary) : []];
  // How often they arrive is no news if they all do.
  const leadsWithVerdicts = matches.length <= MAX_VERDICTS && saturationNotes(matches).length > 0 &&
    matches.every(([, one]) => one.isSaturated && one.isRequested);
  return [
    ...(leadsWithVerdicts ? parts.toReversed() : parts).flat(),
    ...understandings(summary, subjectsOf(summary).slice(0, MAX_VERDICTS)),
  ];
}

/** A few plain sentences on what the leaderboard shows. Each task of a run gets its own. */
export function conclusions(summary: Summary, results: readonly Result[] = [], { hasVerdicts = true } = {}): string[] {
  const { tasks, splits } = summary;
  // A search has baselines and a lead metric of its own.
  const isMixed = tasks.length > 1 && tasks.some((task) => traitsOf(task).leadMetric === "spl");
  const boards = isMixed ? tasks.map((task) => ({ ...summary, ...splits[taskKey(task)] })) : [summary];
  const heirs = summary.arms.filter(({ inheritsTwin }) => inheritsTwin).map(({ agent }) => agent);
  const inherited = [...new Set(heirs)].map((agent) =>
    `${agent} has an inherited twin, which cannot see its change to the state or the questions: only a model can test that.`
  );
  return [
    ...new Set(boards.flatMap((board) => boardConclusions(board, results, hasVerdicts))),
    ...spending(summary.arms.filter(isModel)),
    ...inherited,
  ];
}
