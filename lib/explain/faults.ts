import { type JointAnswer, jointAnswers, learnHabits, type Mistake, type Sample } from "./findings/mod.ts";
import type { Fault, HeldAnswer, TrialScore } from "./trial.ts";

type ByQuestion = ReadonlyMap<string, readonly Sample[]>;

/** Each costs a drive of every episode. */
const MAX_QUESTIONS_HELD = 12;

function isOnePattern({ questions, patterns }: Mistake): boolean {
  return questions.length === 1 && patterns.length === 1;
}

/** A single pattern covers its situation. A wider mistake covers its questions in every state, as a mix does. */
export function answersOf(mistake: Mistake, byQuestion: ByQuestion): JointAnswer[] {
  const [{ question, samples }] = mistake.patterns;
  return jointAnswers(mistake.questions, isOnePattern(mistake) ? new Map([[question, samples]]) : byQuestion);
}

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

/** Each question's picks on the flawless twin's own drives, so that its worth does not depend on the model. */
export function heldAnswersOf(flawless: readonly TrialScore[]): HeldAnswer[] {
  const given = flawless.flatMap(({ picks = [] }) => picks);
  return commonestFirst(given.map(([id]) => id)).slice(0, MAX_QUESTIONS_HELD).map((question) => ({
    question,
    picks: commonestFirst(given.filter(([id]) => id === question).map(([, pick]) => pick)),
  }));
}
