import { z } from "zod";
import { quote, refuse } from "../../input/mod.ts";
import { UnsupportedReadout } from "../client/failures.ts";
import { type Answers, choiceAnswer, MalformedReply, parseReply, type Questions } from "../mod.ts";
import { alternativesOf, type ChatReadout, questionText } from "./chat_readout.ts";

type Question = Questions[string];

/** Each label is one token in any tokenizer. */
const LABELS = { choice: [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"], noul: ["yes", "no"], score: [..."0123456789"] };
const REPLY_FORMS = { choice: "the letter of one option", noul: "yes or no", score: "the digit of one level" };

/** The most that OpenAI, and vLLM by default, will give. */
const TOP_LOGPROBS = 20;
/** With less of its probability than this on the labels, the model was not answering the question. */
const LEAST_LABEL_MASS = 0.05;
/** Probabilities count as measured if the labels that the server did not list can hold at most this share. */
const MOST_UNLISTED_SHARE = 0.05;

// llama.cpp writes a probability of 0 as null.
const candidate = z.object({ token: z.string(), logprob: z.number().max(1e-3).nullable() });
const position = z.object({ top_logprobs: z.array(candidate).nullish() }).loose();
const choiceSchema = z.object({ logprobs: z.object({ content: z.array(position).nullish() }).nullish() });

function labelsOf(question: Question): string[] {
  return LABELS[question.type].slice(0, alternativesOf(question).length);
}

function checkSize(id: string, question: Question): void {
  const most = LABELS[question.type].length;
  const { length } = alternativesOf(question);
  if (length <= most) return;
  const problem = `a question may have at most ${most} options: ${quote(id)} has ${length}`;
  refuse("read log-probabilities", `${problem}; use --readout json`);
}

/** The likeliest first tokens of the reply, with their probabilities. */
function firstTokens(choice: unknown): { token: string; probability: number }[] {
  const { logprobs } = parseReply(choiceSchema, choice, "the first choice");
  const first = logprobs?.content?.[0];
  // A server that ignores `top_logprobs` still gives the token that it wrote.
  const listed = first?.top_logprobs?.length ? first.top_logprobs : candidate.array().safeParse([first]).data;
  if (!listed) throw new UnsupportedReadout("the server gives no log-probabilities");
  return listed.map(({ token, logprob }) => ({ token, probability: Math.exp(logprob ?? -Infinity) }));
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function toAnswer(question: Question, masses: readonly number[]): Answers[string] {
  if (question.type === "noul") return { type: "noul", noul: masses[0] / sum(masses) };
  if (question.type === "score") {
    return { type: "score", score: sum(masses.map((mass, level) => mass * level)) / sum(masses) };
  }
  const keys = Object.keys(question.criteria);
  return choiceAnswer(
    keys[masses.indexOf(Math.max(...masses))],
    Object.fromEntries(keys.map((key, i) => [key, masses[i]])),
  );
}

/**
 * One call for each question reads the {@link TOP_LOGPROBS} likeliest first tokens. Options are labelled A to Z, yes
 * and no, or 0 to 9. The reply is malformed if the labels hold under {@link LEAST_LABEL_MASS} of the probability. An
 * unlisted label is never picked. If such labels could hold over {@link MOST_UNLISTED_SHARE} as much as the listed
 * ones, as when `top_logprobs` is ignored, the answer has no probabilities, and a noul or a score is malformed unless
 * the likeliest token is a label. Replies with no log-probabilities are tried again, and stop the run if the model has
 * answered nothing yet. OpenRouter is sent `provider.require_parameters`, so that it picks a provider that has them.
 *
 * @reference Chat models
 */
export const logprobsReadout: ChatReadout = {
  split: (request) =>
    Object.entries(request.questions).map(([id, question]) => {
      checkSize(id, question);
      return { ...request, questions: { [id]: question } };
    }),
  prompt(questions) {
    const [question] = Object.values(questions);
    const keys = question.type === "choice" ? Object.keys(question.criteria) : undefined;
    const labels = labelsOf(question).map((label, i) => keys ? `${label}. ${keys[i]}` : label);
    return `Question: ${questionText(question, labels)}\n\nReply with ${REPLY_FORMS[question.type]}, and nothing else.`;
  },
  fields: () => ({ max_tokens: 1, logprobs: true, top_logprobs: TOP_LOGPROBS }),
  write(questions, [value]) {
    const [question] = Object.values(questions);
    return labelsOf(question)[alternativesOf(question).findIndex((one) => one.value === value)];
  },
  read(choice, questions) {
    const [[id, question]] = Object.entries(questions);
    const tokens = firstTokens(choice);
    const labelIn = (token: string): string => question.type === "noul" ? token.trim().toLowerCase() : token.trim();
    const masses = labelsOf(question).map((label) =>
      sum(tokens.filter(({ token }) => labelIn(token) === label).map(({ probability }) => probability))
    );
    const labelMass = sum(masses);
    const likeliest = tokens.reduce((best, next) => next.probability > best.probability ? next : best).token;
    if (labelMass < LEAST_LABEL_MASS) {
      throw new MalformedReply(
        `the model put ${(100 * labelMass).toFixed(1)}% of its probability on the labels of ${quote(id)}, and would ` +
          `begin with ${quote(likeliest)}; try --readout json, or turn its reasoning off`,
      );
    }
    // A label that is not listed is less likely than every token that is, so the likeliest label is still known.
    const listed = tokens.map(({ probability }) => probability);
    const unlistedMass = Math.min(1 - sum(listed), masses.filter((mass) => mass === 0).length * Math.min(...listed));
    const isMeasured = unlistedMass <= MOST_UNLISTED_SHARE * labelMass;
    const withoutProbabilities = isMeasured ? [] : [id];
    if (isMeasured || question.type === "choice") {
      return { answers: { [id]: toAnswer(question, masses) }, withoutProbabilities };
    }
    const written = labelsOf(question).map((label) => Number(label === labelIn(likeliest)));
    if (sum(written) === 0) {
      throw new MalformedReply(`a label of ${quote(id)} that may matter is not among the log-probabilities`);
    }
    return { answers: { [id]: toAnswer(question, written) }, withoutProbabilities };
  },
};
