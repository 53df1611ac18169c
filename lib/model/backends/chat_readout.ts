import { asString, type ModelRequest, type Questions, type Text } from "../mod.ts";
import type { Reading } from "./questions.ts";

/** One way to get answers out of a chat model. */
export interface ChatReadout {
  split(request: ModelRequest): ModelRequest[];
  /** The text that follows the state. */
  prompt(questions: Questions): string;
  /** What the request needs beside its messages. */
  fields(questions: Questions): object;
  /** The reply that `read` would take for these values, one for each question in order. */
  write(questions: Questions, values: readonly Alternative["value"][]): string;
  /** Reads the first of a reply's `choices`. */
  read(choice: unknown, questions: Questions): Reading;
}

/** An answer that a question allows, and what it means. */
export interface Alternative {
  readonly value: string | boolean | number;
  readonly description?: string;
}

export function alternativesOf(question: Questions[string]): Alternative[] {
  const alternative = (value: Alternative["value"], text?: Text | null): Alternative => ({
    value,
    description: text ? asString(text) : undefined,
  });
  switch (question.type) {
    case "choice":
      return Object.entries(question.criteria).map(([key, text]) => alternative(key, text));
    case "noul":
      return [alternative(true, question.criteria?.true), alternative(false, question.criteria?.false)];
    case "score":
      return question.criteria.map((text, level) => alternative(level, text));
  }
}

/** A question's instructions, and then its alternatives, each on a line that starts with its label. */
export function questionText(question: Questions[string], labels: readonly string[]): string {
  const lines = alternativesOf(question).map(({ description }, i) =>
    [labels[i], description].filter(Boolean).join(": ")
  );
  return [asString(question.instructions ?? ""), ...lines].join("\n");
}
