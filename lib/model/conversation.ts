import { z } from "zod";
import { explain } from "../input/mod.ts";
import { isPicture } from "./pictures.ts";
import { toJson } from "./request.ts";
import { chatPictureTokens, type SizedRequest } from "./tokens.ts";
import type { ChatMessage, ChatRequest, ContentPart } from "./types.ts";

export const MAX_TEXT_LENGTH = 4000;

const chatRequestSchema = z.strictObject({
  messages: z.array(z.looseObject({
    role: z.string(),
    content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))], "must be text or a list of parts")
      .nullish(),
    tool_calls: z.array(z.looseObject({})).nullish(),
    tool_call_id: z.string().optional(),
  })).min(1),
  tools: z.array(z.looseObject({ type: z.literal("function"), function: z.looseObject({ name: z.string().min(1) }) }))
    .nullish(),
});

/** A copy of an agent's chat request, which its later turns cannot change. Throws if no server could answer it. */
export function checkedChat(request: ChatRequest): ChatRequest {
  const result = chatRequestSchema.safeParse(request);
  if (!result.success) throw new TypeError(`Cannot chat with the model as ${explain(result.error, request)}`);
  // OpenAI refuses an empty list of tools.
  return JSON.parse(toJson({ messages: request.messages, tools: request.tools?.length ? request.tools : undefined }));
}

/** A message's words. A part that is no text, such as a picture, stands as its type in brackets. */
export function textOf({ content }: Pick<ChatMessage, "content">): string {
  if (typeof content === "string") return content;
  return (content ?? []).map(({ type, text }) => typeof text === "string" ? text : `[${type}]`).join("\n");
}

/** A long text without its middle. */
export function shortened(text: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text;
  return `${text.slice(0, MAX_TEXT_LENGTH / 2)}\n…\n${text.slice(-MAX_TEXT_LENGTH / 2)}`.toWellFormed();
}

function pictureTokensOf({ image_url: picture }: ContentPart): number {
  return chatPictureTokens(String((picture as { url?: unknown } | undefined)?.url ?? picture));
}

/** A request for answers that is about as long as a chat request, to estimate its tokens and its cost by. */
export function ofLikeSize({ messages, tools }: ChatRequest): SizedRequest {
  const words = messages.map((message) => ({ ...message, content: textOf(message) }));
  const parts = messages.flatMap(({ content }) => typeof content === "string" ? [] : content ?? []);
  const pictureTokens = parts.filter(isPicture).reduce((sum, part) => sum + pictureTokensOf(part), 0);
  return { state: { messages: words, tools }, questions: {}, pictureTokens };
}
