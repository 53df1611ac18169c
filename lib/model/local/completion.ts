/** The text that the server of `hf:` models scores. A test holds this to its prompts.py. */

import { asString, toJson } from "../request.ts";
import type { Questions, Text } from "../types.ts";

type Question = Questions[string];

const ANSWER_CUE = "Answer:";
const TERMINATOR = ".";
/** Below this, Python writes a number with an exponent, of at least two digits. */
const LEAST_PLAIN_NUMBER = 1e-4;

const { rawJSON } = JSON as unknown as { rawJSON(text: string): object };

/** The server parses JSON and writes it again. */
function asPythonText(text: Text): string {
  if (typeof text === "string") return text;
  return JSON.stringify(JSON.parse(toJson(text)), (_key, value) => {
    const isSmall = typeof value === "number" && value !== 0 && Math.abs(value) < LEAST_PLAIN_NUMBER;
    return isSmall ? rawJSON(value.toExponential().replace(/e-(\d)$/, "e-0$1")) : value;
  });
}

function descriptionsOf({ type, criteria }: Question): string[] {
  const options = type === "noul" ? { yes: criteria?.true, no: criteria?.false } : criteria;
  return Object.entries<Text | null | undefined>(options)
    .flatMap(([key, meaning]) => meaning === null || meaning === undefined ? [] : [`${key}: ${asString(meaning)}`]);
}

/** What a causal model reads for a question, and the words on which it is scored for one of the options. */
export function completionExample(
  state: Text,
  question: Question,
  option: string,
): { prompt: string; completion: string } {
  const instructions = question.instructions ?? null;
  const lines = instructions === null ? [] : [asPythonText(instructions)];
  const descriptions = descriptionsOf(question);
  const isPlain = typeof state === "string" && typeof instructions === "string" && descriptions.length === 0;
  if (!isPlain) lines.push(...descriptions, ANSWER_CUE);
  return { prompt: [asPythonText(state), ...lines].join("\n"), completion: ` ${option}${TERMINATOR}` };
}
