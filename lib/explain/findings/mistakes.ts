import { pickOf } from "../../grade/metrics/answers.ts";
import { sum } from "../../grade/statistics/descriptive.ts";
import type { RecordedAnswer } from "../../recording/mod.ts";
import { standsOut } from "./evidence.ts";
import type { Finding } from "./explanation.ts";
import type { Pattern } from "./patterns.ts";
import { countErrors, errorRateOf, type Sample } from "./situation.ts";

/** Patterns that are priced as one, with every question that they spoil. The commonest pattern comes first. */
export interface Mistake {
  readonly questions: readonly string[];
  readonly patterns: readonly Pattern[];
}

/** A request, with the answers to a mistake's questions taken together. */
export interface JointAnswer {
  readonly fields: Sample["fields"];
  /** One for each question, and empty where it was not asked. */
  readonly twinPicks: readonly string[];
  /** The model's picks as one key. A pick that is no mistake counts as the twin's. */
  readonly outcome: string;
  readonly wrong: readonly (readonly [string, RecordedAnswer])[];
}

type ByQuestion = ReadonlyMap<string, readonly Sample[]>;

/** A pattern spoils another question if its mistakes raise that one's error rate by this much. */
const LEAST_RISE = 0.25;
/** The pattern has held across episodes already, so a rise this large, on this many mistakes, needs no more evidence. */
const PLAIN_RISE = 0.5;
const LEAST_PLAIN_MISTAKES = 6;
/** It also spoils one if this share of the mistakes of either are also the other's, which needs no right answers to compare with. */
const LEAST_OVERLAP = 0.8;
/** With more values than this, or fewer mistakes, a field could predict them by rote. */
const MAX_VALUES_FOLLOWED = 12;
const LEAST_MISTAKES_FOLLOWED = 20;
const LEAST_SHARE_FOLLOWED = 0.7;

function spoils({ samples }: Pattern, other: readonly Sample[]): boolean {
  const spoilt = new Set(samples.filter(({ isWrong }) => isWrong).map(({ requestHash }) => requestHash));
  const along = other.filter(({ requestHash }) => spoilt.has(requestHash));
  const elsewhere = other.filter(({ requestHash }) => !spoilt.has(requestHash));
  if (countErrors(along).wrong >= LEAST_OVERLAP * Math.max(spoilt.size, countErrors(other).wrong)) return true;
  const rise = errorRateOf(countErrors(along)) - errorRateOf(countErrors(elsewhere));
  const isPlain = rise >= PLAIN_RISE && countErrors(along).wrong >= LEAST_PLAIN_MISTAKES;
  return isPlain || (rise >= LEAST_RISE && standsOut(along, elsewhere));
}

/**
 * Patterns of one question, and of questions that go wrong at the same decisions, make one finding. A pattern spoils
 * another question if its mistakes raise that one's error rate by {@link LEAST_RISE}, or if the two share
 * {@link LEAST_OVERLAP} of their mistakes. The commonest come first.
 * @reference explain
 */
export function groupPatterns(patterns: readonly Pattern[], byQuestion: ByQuestion): Mistake[] {
  let groups: Set<string>[] = [];
  for (const pattern of patterns) {
    const spoilt = [...byQuestion].filter(([id, samples]) => id === pattern.question || spoils(pattern, samples));
    const own = new Set(spoilt.map(([id]) => id));
    const joined = groups.filter((group) => !group.isDisjointFrom(own)).reduce((all, group) => all.union(group), own);
    groups = [...groups.filter((group) => group.isDisjointFrom(own)), joined];
  }
  const commonest = patterns.toSorted((a, b) => countErrors(b.samples).wrong - countErrors(a.samples).wrong);
  const byGroup = Map.groupBy(commonest, ({ question }) => groups.find((group) => group.has(question))!);
  return [...byGroup].map(([group, own]) => ({ questions: [...new Set([own[0].question, ...group])], patterns: own }));
}

export function jointAnswers(questions: readonly string[], byQuestion: ByQuestion): JointAnswer[] {
  const answers = questions.flatMap((question) => byQuestion.get(question)!.map((sample) => ({ question, sample })));
  return [...Map.groupBy(answers, ({ sample }) => sample.requestHash).values()].map((given) => {
    const inOrder = questions.map((id) => given.find(({ question }) => question === id)?.sample);
    return {
      fields: given[0].sample.fields,
      twinPicks: inOrder.map((sample) => sample?.twinPick ?? ""),
      outcome: JSON.stringify(inOrder.map((sample) => sample?.isWrong ? pickOf(sample.own) : sample?.twinPick)),
      wrong: given.filter(({ sample }) => sample.isWrong).map(({ question, sample }) => [question, sample.own]),
    };
  });
}

function isMistaken({ wrong }: JointAnswer): boolean {
  return wrong.length > 0;
}

/** The mistakes that are predicted by giving each group of answers its commonest outcome. */
function mistakesPredicted(groups: Iterable<JointAnswer[]>): number {
  return sum([...groups].map((group) => {
    const [commonest] = [...Map.groupBy(group, ({ outcome }) => outcome).values()].sort((a, b) => b.length - a.length);
    return commonest.filter(isMistaken).length;
  }));
}

/** A field whose value says which wrong answer the model gives, and says so far better than the right answer does. */
export function fieldFollowed(answers: readonly JointAnswer[]): Finding["follows"] {
  const mistaken = answers.filter(isMistaken);
  if (mistaken.length < LEAST_MISTAKES_FOLLOWED) return undefined;
  const shareBy = (groups: Map<unknown, JointAnswer[]>): number => mistakesPredicted(groups.values()) / mistaken.length;
  const byTwin = shareBy(Map.groupBy(mistaken, ({ twinPicks }) => JSON.stringify(twinPicks)));
  const [best] = [...new Set(mistaken.flatMap(({ fields }) => [...fields.keys()]))].map((field) => {
    const byValue = Map.groupBy(answers, ({ fields }) => fields.get(field));
    return { field, share: byValue.size <= MAX_VALUES_FOLLOWED ? shareBy(byValue) : 0 };
  }).sort((a, b) => b.share - a.share);
  return best && best.share >= LEAST_SHARE_FOLLOWED && 1 - best.share < (1 - byTwin) / 2 ? best : undefined;
}
