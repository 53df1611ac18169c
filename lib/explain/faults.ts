import { type JointAnswer, jointAnswers, learnHabits, type Mistake, type Sample } from "./findings/mod.ts";
import type { Fault, HeldAnswer, TrialScore } from "./trial.ts";

type ByQuestion = ReadonlyMap<string, readonly Sample[]>;

/**
 * This many of the most asked questions are held at one answer, since each costs a drive of every episode.
 * @reference explain
 */
const MAX_QUESTIONS_HELD = 12;

function isOnePattern({ questions, patterns }: Mistake): boolean {
  return questions.length === 1 && patterns.length === 1;
}

/** A single pattern covers its situation. A wider mistake covers its questions in every state, as a mix does. */
export function answersOf(mistake: Mistake, byQuestion: ByQuestion): JointAnswer[] {
  const [{ question, samples }] = mistake.patterns;
  return jointAnswers(mistake.questions, isOnePattern(mistake) ? new Map([[question, samples]]) : byQuestion);
}

/**
 * To price a finding, a twin makes the mistake in all its questions at once: a single pattern in its situation, and a
 * wider finding in every state. Where the model met the very same request, the twin gives the model's pick. Elsewhere
 * it draws from the model's answers in like states, by a decision tree over the fields.
 * @reference explain
 */
export function faultOf(mistake: Mistake, byQuestion: ByQuestion): Fault {
  const [{ when, twinPicks }] = mistake.patterns;
  return {
    questions: mistake.questions,
    situation: isOnePattern(mistake) ? { when, twinPicks } : undefined,
    habits: learnHabits(answersOf(mistake, byQuestion)),
  };
}

/** The patterns of a mistake in one question, each alone, since they may be mistakes in their own right. */
export function partsOf({ questions, patterns }: Mistake): Mistake[] {
  if (questions.length > 1 || patterns.length === 1) return [];
  // What is left once the situations are taken out has no condition that could keep a twin to it.
  if (patterns.some(({ when, twinPicks }) => when.length === 0 && !twinPicks)) return [];
  return patterns.map((pattern) => ({ questions, patterns: [pattern] }));
}

/** The model's doubt about its right answers to each question, which a threshold in the agent may turn into a mistake. */
export function doubtsOf(byQuestion: ByQuestion): Fault[] {
  return [...byQuestion].filter(([, samples]) => samples.some(({ isUnsure }) => isUnsure)).map(([id, samples]) => {
    const doubts = samples.filter(({ isWrong }) => !isWrong).map((one) => ({ ...one, isWrong: one.isUnsure }));
    return { questions: [id], habits: learnHabits(jointAnswers([id], new Map([[id, doubts]]))), isDoubt: true };
  });
}

function commonestFirst(words: readonly string[]): string[] {
  return [...Map.groupBy(words, (word) => word)].sort(([, a], [, b]) => b.length - a.length).map(([word]) => word);
}

/**
 * A question is held at its commonest answer on the flawless twin's own drives, so that its worth does not depend on
 * the model. Where that option is not on offer, the next commonest is taken.
 * @reference explain
 */
export function heldAnswersOf(flawless: readonly TrialScore[]): HeldAnswer[] {
  const given = flawless.flatMap(({ picks = [] }) => picks);
  return commonestFirst(given.map(([id]) => id)).slice(0, MAX_QUESTIONS_HELD).map((question) => ({
    question,
    picks: commonestFirst(given.filter(([id]) => id === question).map(([, pick]) => pick)),
  }));
}
