import { z } from "zod";
import { quote, refuse } from "../../input/mod.ts";
import { declineIn, errorIn } from "../client/error_body.ts";
import {
  type AssistantMessage,
  type ChatRequest,
  MalformedReply,
  type ModelSpec,
  ofLikeSize,
  parseReply,
} from "../mod.ts";
import { chatBody, sendChat } from "./chat.ts";
import type { Part } from "./server.ts";

const toolCall = z.looseObject({
  id: z.string().nullish(),
  function: z.looseObject({ name: z.string().nullish(), arguments: z.unknown().optional() }),
});
const message = z.looseObject({
  content: z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]).nullish(),
  tool_calls: z.array(toolCall).nullish(),
});
const replySchema = z.object({ choices: z.tuple([z.object({ message })], z.unknown()) });

/** Some servers leave out a call's id, or give its arguments as an object. */
function inOpenAiShape(call: z.infer<typeof toolCall>, fallbackId: string): object {
  const { name, arguments: given } = call.function;
  const text = typeof given === "string" ? given : JSON.stringify(given ?? {});
  return {
    ...call,
    id: call.id || fallbackId,
    type: "function",
    function: { ...call.function, name: name ?? "", arguments: text },
  };
}

function readMessage(body: unknown, { messages }: ChatRequest): AssistantMessage {
  const [{ message }] = parseReply(replySchema, body, "the body").choices;
  const isEmpty = !message.content?.length && !message.tool_calls?.length;
  if (errorIn(body) || (isEmpty && declineIn(body))) throw new MalformedReply("it holds an error or a refusal");
  const calls = message.tool_calls?.map((call, i) => inOpenAiShape(call, `call_${messages.length}_${i}`));
  return { content: null, ...message, role: "assistant", ...calls && { tool_calls: calls } } as AssistantMessage;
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
    send: (connection) => sendChat(body, connection),
    read: (reply) => ({ message: readMessage(reply, request) }),
  };
}
