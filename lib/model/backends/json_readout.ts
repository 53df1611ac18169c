import { z } from "zod";
import { quote } from "../../input/mod.ts";
import { type Answers, isSignOf, MalformedReply, parseReply, type Questions, sureChoice, sureNoul } from "../mod.ts";
import { contentSchema, soleObject, wholeObject, withoutReasoning } from "./chat_message.ts";
import { alternativesOf, type ChatReadout, questionText } from "./chat_readout.ts";

type Question = Questions[string];

const reasoningSchema = z.string().catch("");
const choiceSchema = z.object({
  message: z.object({ content: contentSchema, reasoning_content: reasoningSchema, reasoning: reasoningSchema }),
  finish_reason: z.unknown().optional(),
});

function schemaOf(question: Question): object {
  if (question.type === "noul") return { type: "boolean" };
  const values = alternativesOf(question).map(({ value }) => value);
  return { type: question.type === "choice" ? "string" : "integer", enum: values };
}

function parseContent(choice: unknown): Record<string, unknown> {
  const { message, finish_reason } = parseReply(choiceSchema, choice, "the first choice");
  const said = withoutReasoning(message.content);
  const whole = wholeObject(message.content) ?? wholeObject(said);
  if (whole) return whole;
  // What was cut short may be all reasoning, with no tag to show it.
  if (finish_reason === "length") throw new MalformedReply(`the model ran out of tokens: got ${quote(said)}`);
  if (isSignOf("brokeOff", String(finish_reason))) throw new MalformedReply(`the reply broke off: got ${quote(said)}`);
  // Under a schema, LM Studio and vLLM may take the answer for reasoning. It is then all that the field holds.
  const found = message.content.trim() ? soleObject(said) : wholeObject(message.reasoning_content || message.reasoning);
  if (found) return found;
  throw new MalformedReply(`the model wrote no JSON object, or several, outside its reasoning: got ${quote(said)}`);
}

function toAnswer(id: string, question: Question, stated: unknown): Answers[string] {
  const values = alternativesOf(question).map(({ value }) => value);
  if (!values.includes(stated as string)) {
    const problem = stated === undefined ? "is missing" : `is ${quote(stated)}, which was not offered`;
    throw new MalformedReply(`the answer ${quote(id)} ${problem}`);
  }
  if (question.type === "choice") return sureChoice(stated as string, values as string[]);
  return question.type === "noul" ? sureNoul(stated as boolean) : { type: "score", score: stated as number };
}

/**
 * One call asks for every answer under a JSON schema. The object may be fenced or stand among other words, but of two
 * objects neither is taken. Reasoning is left out, whether it is in `<think>` tags, ends at a lone `</think>` or has
 * its own field. Only if `content` is empty, and that field holds one object and nothing else, is that the answer.
 *
 * @reference Chat models
 */
export const jsonReadout: ChatReadout = {
  split: (request) => [request],
  prompt(questions) {
    const sections = Object.entries(questions).map(([id, question]) => {
      const labels = alternativesOf(question).map(({ value }) => JSON.stringify(value));
      return `Question ${JSON.stringify(id)}: ${questionText(question, labels)}`;
    });
    const keys = Object.keys(questions).map((id) => JSON.stringify(id)).join(", ");
    const form = `Reply with one JSON object. Its keys are ${keys}, and each value is one of that question's options.`;
    return [...sections, form].join("\n\n");
  },
  fields(questions) {
    const properties = Object.fromEntries(Object.entries(questions).map(([id, question]) => [id, schemaOf(question)]));
    const schema = { type: "object", properties, required: Object.keys(questions), additionalProperties: false };
    return { response_format: { type: "json_schema", json_schema: { name: "answers", strict: true, schema } } };
  },
  write: (questions, values) =>
    JSON.stringify(Object.fromEntries(Object.keys(questions).map((id, i) => [id, values[i]]))),
  read(choice, questions) {
    const stated = parseContent(choice);
    const answers = Object.entries(questions).map(([id, question]) => [id, toAnswer(id, question, stated[id])]);
    return { answers: Object.fromEntries(answers), withoutProbabilities: Object.keys(questions) };
  },
};
