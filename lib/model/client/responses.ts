/** OpenAI's Responses API, to and from the shapes of chat completions that agents and recordings use. */

import { z } from "zod";
import { type ChatMessage, type ContentPart, textOf, type Tool } from "../mod.ts";

const part = z.looseObject({ text: z.string().nullish(), refusal: z.string().nullish() });
const item = z.looseObject({
  type: z.string(),
  content: z.array(part).nullish(),
  summary: z.array(part).nullish(),
  call_id: z.string().nullish(),
});
const responseSchema = z.looseObject({
  output: z.array(item),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
});

type Item = z.infer<typeof item>;

/** The fields of a chat request that the Responses API names otherwise. */
interface ChatFields {
  readonly messages: readonly ChatMessage[];
  readonly tools?: readonly Tool[];
  readonly response_format?: { readonly type: string; readonly json_schema?: object };
  readonly reasoning_effort?: string;
  readonly verbosity?: string;
  readonly max_tokens?: number;
  readonly max_completion_tokens?: number;
}

function inputPart(given: ContentPart): object {
  if (given.type === "text") return { type: "input_text", text: given.text };
  if (given.type !== "image_url") return given;
  const { url, detail = "auto" } = given.image_url as { url: string; detail?: string };
  return { type: "input_image", image_url: url, detail };
}

/** A reply goes back as the items that it came in, since reasoning is taken only before the item that it led to. */
function replyItems(message: ChatMessage): object[] {
  const calls = (message.tool_calls ?? [])
    .map(({ id, function: { name, arguments: given } }) => ({
      type: "function_call",
      call_id: id,
      name,
      arguments: given,
    }));
  const items = (message.response_items as Item[] | undefined ?? [])
    .flatMap((one) => one.type === "function_call" ? calls.splice(0, 1).map((call) => ({ ...one, ...call })) : [one]);
  const hasWords = items.some(({ type }) => type === "message");
  const words = !hasWords && textOf(message) ? [{ role: "assistant", content: textOf(message) }] : [];
  // A reply that was cut short ends in reasoning that led to nothing.
  return [...items.slice(0, items.findLastIndex(({ type }) => type !== "reasoning") + 1), ...words, ...calls];
}

function inputItems(message: ChatMessage): object[] {
  const { role, content, tool_call_id } = message;
  if (role === "assistant") return replyItems(message);
  if (role === "tool") return [{ type: "function_call_output", call_id: tool_call_id, output: textOf(message) }];
  return [{ role, content: typeof content === "string" ? content : (content ?? []).map(inputPart) }];
}

/**
 * The Responses API is asked to store nothing, so the reasoning comes encrypted, and goes back in the reply's field
 * `response_items`. Agents and `extraBody` keep the shapes of chat completions.
 *
 * @reference Chat models
 */
export function responsesBody(chat: object): Record<string, unknown> {
  const { messages, tools, response_format, reasoning_effort, verbosity, max_tokens, max_completion_tokens, ...rest } =
    chat as ChatFields;
  const format = response_format && { type: response_format.type, ...response_format.json_schema };
  return {
    store: false,
    include: ["reasoning.encrypted_content"],
    reasoning: reasoning_effort && { effort: reasoning_effort },
    text: (format ?? verbosity) && { format, verbosity },
    max_output_tokens: max_completion_tokens ?? max_tokens,
    // Left to itself, this API would make a tool's optional arguments required.
    tools: tools?.map(({ type, function: own }) => ({ type, parameters: null, ...own, strict: own.strict ?? false })),
    ...rest,
    input: messages.flatMap(inputItems),
  };
}

function joined(parts: readonly z.infer<typeof part>[], field: "text" | "refusal"): string | undefined {
  return parts.flatMap((one) => one[field] ?? []).join("\n") || undefined;
}

/** A body of the Responses API as a chat completion, and any other as it is. */
export function asCompletion(body: unknown): unknown {
  if (!(body instanceof Object && "output" in body)) return body;
  const { data } = responseSchema.safeParse(body);
  if (!data) return body;
  const { output, status, incomplete_details } = data;
  const ofType = (wanted: string): Item[] => output.filter(({ type }) => type === wanted);
  const said = ofType("message").flatMap(({ content }) => content ?? []);
  const thought = ofType("reasoning").flatMap(({ summary, content }) => [...summary ?? [], ...content ?? []]);
  const calls = ofType("function_call")
    .map(({ call_id, name, arguments: given }) => ({ id: call_id, function: { name, arguments: given } }));
  const message = {
    content: joined(said, "text") ?? null,
    refusal: joined(said, "refusal"),
    reasoning: joined(thought, "text"),
    tool_calls: calls.length > 0 ? calls : undefined,
    response_items: output,
  };
  const reason = incomplete_details?.reason ?? ((status ?? "completed") === "completed" ? "stop" : "error");
  return { ...data, choices: [{ message, finish_reason: reason === "max_output_tokens" ? "length" : reason }] };
}
