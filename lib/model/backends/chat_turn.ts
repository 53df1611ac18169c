import { z } from "zod";
import { jsonOrText, quote, refuse } from "../../input/mod.ts";
import { declineIn, endsWith, errorIn, unreadCallIn } from "../client/error_body.ts";
import {
  type AssistantMessage,
  type AttemptResponse,
  type ChatRequest,
  MalformedReply,
  type ModelSpec,
  ofLikeSize,
  parseReply,
} from "../mod.ts";
import { chatBody, sendChat } from "./chat.ts";
import type { Part } from "./episode_calls.ts";

const toolCall = z.looseObject({
  id: z.string().nullish(),
  function: z.looseObject({ name: z.string().nullish(), arguments: z.unknown().optional() }),
});
const message = z.looseObject({
  content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]).nullish(),
  tool_calls: z.array(toolCall).nullish(),
});
const replySchema = z.object({ choices: z.tuple([z.object({ message })], z.unknown()) });

const cutReplySchema = z.object({
  choices: z.tuple([z.object({ finish_reason: z.literal("length") })]),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }),
});

/** Few servers say which limit cut a reply. A total that is a multiple of one of these, or one less, is a context. */
const CONTEXT_UNITS = [256, 1000];
/** A reply whose own length is a multiple of one of these met a cap, whatever the total. */
const CAP_UNITS = [32, 50];

/** What servers write for a tool that takes no arguments. */
const NO_ARGUMENTS = /^\s*(null|""|)\s*$/;

/** Some servers leave out a call's id, or give its arguments as an object. */
function inOpenAiShape(call: z.infer<typeof toolCall>, fallbackId: string): object {
  const { name, arguments: given } = call.function;
  const text = typeof given === "string" ? given : JSON.stringify(given ?? {});
  return {
    ...call,
    id: call.id || fallbackId,
    type: "function",
    function: { ...call.function, name: name ?? "", arguments: NO_ARGUMENTS.test(text) ? "{}" : text },
  };
}

/** llama.cpp has the same words for a broken call in the history that it is sent, which is the agent's doing. */
function mayHaveWrittenCall({ messages, tools }: ChatRequest): boolean {
  const sentCalls = messages.flatMap(({ tool_calls }) => tool_calls ?? []);
  return tools !== undefined && sentCalls.every((call) => jsonOrText(call.function?.arguments ?? "") instanceof Object);
}

function readMessage(body: unknown, request: ChatRequest): AssistantMessage {
  const written = unreadCallIn(body);
  if (written !== undefined && mayHaveWrittenCall(request)) {
    return { role: "assistant", content: written || null, unread_call: true };
  }
  const [{ message }] = parseReply(replySchema, body, "the body").choices;
  const isDeclined = !message.tool_calls?.length && declineIn(body);
  if (errorIn(body) || isDeclined) throw new MalformedReply("it holds an error or a refusal");
  if (endsWith("brokeOff", body)) throw new MalformedReply("the server broke it off");
  const calls = message.tool_calls?.map((call, i) => inOpenAiShape(call, `call_${request.messages.length}_${i}`));
  return { content: null, ...message, role: "assistant", ...calls && { tool_calls: calls } } as AssistantMessage;
}

/** Whether a reply was cut short because the conversation had left it little of the context. */
export function fillsContext(response: AttemptResponse): boolean {
  const body = "body" in response ? response.body : undefined;
  if (endsWith("tooLong", body)) return true;
  const { data } = cutReplySchema.safeParse(body);
  if (!data) return false;
  const { prompt_tokens: prompt, completion_tokens: written } = data.usage;
  const isCapped = written > 0 && CAP_UNITS.some((unit) => written % unit === 0);
  return prompt > written && !isCapped && CONTEXT_UNITS.some((unit) => (prompt + written + 1) % unit <= 1);
}

/** One turn of an agent's own conversation: the body to send, and how to send it and read the reply. */
export function chatTurn(spec: ModelSpec, request: ChatRequest): Part<{ message: AssistantMessage }> {
  if (spec.api !== "chat") {
    refuse(
      `chat with ${quote(spec.entry ?? spec.model)}`,
      "it is asked as a System One model: have the agent say that it chats (chats: true), or add --api chat",
    );
  }
  const body = chatBody(spec, request);
  return {
    body,
    request: ofLikeSize(request),
    send: (connection) => sendChat(spec, body, connection),
    read: (reply) => ({ message: readMessage(reply, request) }),
  };
}
