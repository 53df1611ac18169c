import { sha256 } from "../input/mod.ts";
import {
  type Answers,
  type ChoiceAnswer,
  choiceAnswer,
  type ModelRequest,
  type Questions,
  readAnswers,
  sureNoul,
  type Twin,
} from "../model/mod.ts";
import { randomFromState, type RandomState, randomStateOf } from "../random/mod.ts";

type Answer = Answers[string];

/** Draws that depend on the seed and the request alone, so that a request that comes again gets the same mistakes. */
export function requestStream(seed: number, key: string): RandomState {
  return randomStateOf(seed, sha256(key), "mistakes");
}

/** The same text for two requests that ask the same. */
export function requestKey({ state, questions }: ModelRequest): string {
  return JSON.stringify([state, questions]);
}

/** The same answer with another option picked. The two trade probabilities, so it is no less confident. */
export function withPick(answer: ChoiceAnswer, choice: string): ChoiceAnswer {
  const { probabilities } = answer;
  return choiceAnswer(choice, {
    ...probabilities,
    [choice]: probabilities[answer.choice],
    [answer.choice]: probabilities[choice],
  });
}

/** One of the other answers that a question allows, chosen by a draw from 0 to 1. */
export function wrongAnswer(right: Answer, question: Questions[string], draw: number): Answer {
  const otherThan = <T>(own: T, all: T[]): T =>
    all.filter((one) => one !== own)[Math.floor(draw * (all.length - 1))] ?? own;
  if (right.type === "noul") return sureNoul(right.noul < 0.5);
  if (right.type === "choice") return withPick(right, otherThan(right.choice, Object.keys(right.probabilities)));
  return { type: "score", score: otherThan(Math.round(right.score), Object.keys(question.criteria!).map(Number)) };
}

export function withMistakes(right: Answers, questions: Questions, errorRate: number, stream: RandomState): Answers {
  const random = randomFromState(stream);
  const answers = { ...right };
  for (const id of Object.keys(right)) {
    const isWrong = random() < errorRate;
    const draw = random();
    if (isWrong) answers[id] = wrongAnswer(right[id], questions[id], draw);
  }
  return answers;
}

/**
 * A fallible twin gets each answer wrong with a set chance. A wrong choice is any other option, given with the same
 * confidence, and a wrong noul is the opposite. The draws depend on the seed and the request alone, and its mistakes at
 * a lower rate are among those at a higher one.
 * @reference explain
 */
export function fallibleTwin(twin: Twin, errorRate: number, seed: number): Twin {
  if (errorRate === 0) return twin;
  return (request) => {
    const stream = requestStream(seed, requestKey(request));
    return withMistakes(readAnswers(twin(request), request.questions), request.questions, errorRate, stream);
  };
}
