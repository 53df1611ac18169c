import type { OpenAI } from "openai";
import { z } from "zod";
import { chatAddress } from "../client/endpoint.ts";
import type { Connection } from "../client/http.ts";
import { responsesBody } from "../client/responses.ts";
import {
  asString,
  chatPictureTokens,
  type ChatRequest,
  type ModelRequest,
  type ModelSpec,
  parseReply,
  PNG_URL_PREFIX,
  type Questions,
  type Readout,
  serviceAt,
  type SizedRequest,
  textOf,
  usesResponses,
  withChanges,
  withoutMessageField,
} from "../mod.ts";
import type { Alternative, ChatReadout } from "./chat_readout.ts";
import { jsonReadout } from "./json_readout.ts";
import { logprobsReadout } from "./logprobs_readout.ts";
import type { WireFormat } from "./questions.ts";

type ChatBody = OpenAI.ChatCompletionCreateParamsNonStreaming;

const SYSTEM_PROMPT = "You are given a state and asked about it. Decide from the state alone, follow the rules in " +
  "each question, and reply in exactly the form that is asked for.";

const CHAT_READOUTS = { json: jsonReadout, logprobs: logprobsReadout };

const replySchema = z.object({ choices: z.array(z.unknown()).min(1) });

/** The state comes first, so that a server can reuse its work on it from one question to the next. */
function userContent(request: ModelRequest, readout: ChatReadout): string | OpenAI.ChatCompletionContentPart[] {
  const state = `State:\n${asString(request.state)}`;
  const prompt = readout.prompt(request.questions);
  const pictures = Object.entries(request.images ?? {}).flatMap(([name, png]): OpenAI.ChatCompletionContentPart[] => [
    { type: "text", text: `The picture ${name}:` },
    { type: "image_url", image_url: { url: PNG_URL_PREFIX + png.toBase64() } },
  ]);
  if (pictures.length === 0) return `${state}\n\n${prompt}`;
  return [{ type: "text", text: state }, ...pictures, { type: "text", text: prompt }];
}

function messagesFor(request: ModelRequest, readout: ChatReadout): OpenAI.ChatCompletionMessageParam[] {
  return [{ role: "system", content: SYSTEM_PROMPT }, { role: "user", content: userContent(request, readout) }];
}

function questionsBody(spec: ModelSpec, readout: ChatReadout, request: ModelRequest): ChatBody {
  return chatBody(spec, { messages: messagesFor(request, readout), ...readout.fields(request.questions) });
}

function valueOf({ type }: Questions[string], pick: string): Alternative["value"] {
  if (type === "noul") return pick === "yes";
  return type === "score" ? Number(pick) : pick;
}

/**
 * The messages of each call that a request takes, ending in the reply that gives these picks: an option, `yes` or `no`,
 * or a level. A call is left out if one of its questions has no pick.
 */
export function chatExamples(
  name: Readout,
  request: ModelRequest,
  picks: ReadonlyMap<string, string>,
): { questions: string[]; messages: object[] }[] {
  const readout = CHAT_READOUTS[name];
  return readout.split(request).flatMap((part) => {
    const questions = Object.keys(part.questions);
    if (!questions.every((id) => picks.has(id))) return [];
    const values = questions.map((id) => valueOf(part.questions[id], picks.get(id)!));
    const reply = { role: "assistant", content: readout.write(part.questions, values) };
    return [{ questions, messages: [...messagesFor(part, readout), reply] }];
  });
}

function routing({ baseUrl, extraBody }: ModelSpec, own: object): object {
  const { logprobsProvider } = serviceAt(baseUrl);
  if (!("logprobs" in own) || !logprobsProvider || extraBody?.provider === null) return {};
  return { provider: { ...logprobsProvider, ...extraBody?.provider as object } };
}

export function chatBody(spec: ModelSpec, { messages, ...own }: { readonly messages: readonly object[] }): ChatBody {
  const fields = { model: spec.model, messages, temperature: 0, ...own, ...spec.extraBody, ...routing(spec, own) };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)) as unknown as ChatBody;
}

export async function sendChat(
  spec: ModelSpec,
  body: ChatBody,
  { endpoint, timeoutMs, signal, fetch, changes }: Connection,
): Promise<void> {
  const isResponses = usesResponses(spec, changes);
  const { OpenAI } = await import("openai");
  const client = new OpenAI({
    apiKey: "set by fetch",
    ...chatAddress(endpoint, isResponses),
    timeout: Math.ceil(timeoutMs),
    maxRetries: 0,
    logLevel: "off",
    // The client adds headers from OPENAI_* variables, which are not meant for whatever server this is.
    fetch: (url, init) =>
      fetch(url, { ...init, headers: { "content-type": "application/json", accept: "application/json" } }),
  });
  const changed = withChanges(body, changes);
  if (isResponses) {
    // A change may name a parameter of either API.
    await client.responses.create(withChanges(responsesBody(changed), changes), { signal });
  } else {
    const plain = withoutMessageField(changed, "response_items") as unknown as ChatBody;
    await client.chat.completions.create(plain, { signal });
  }
}

/**
 * With tools, it is the lines before the first reply that count, and not which message holds them: runs were stored
 * with the task of `llm_tools` in the user's message alone.
 */
export function chatKey({ messages = [], tools, input }: Partial<ChatRequest> & { readonly input?: unknown }): string {
  const replyAt = messages.findIndex(({ role }) => role === "assistant");
  // A question is stored as it was sent, on either API.
  if (!tools && replyAt < 0) return JSON.stringify(input ?? responsesBody({ messages }).input);
  const before = replyAt < 0 ? messages : messages.slice(0, replyAt);
  const opening = tools && before.every(({ content }) => typeof content === "string") ? before : [];
  const lines = new Set(opening.flatMap((message) => textOf(message).split("\n")));
  return JSON.stringify([[...lines].sort(), messages.slice(opening.length), tools]);
}

function withPictureTokens(request: ModelRequest): SizedRequest {
  const tokens = Object.values(request.images ?? {}).map((png) => chatPictureTokens(PNG_URL_PREFIX + png.toBase64()));
  return { ...request, pictureTokens: tokens.reduce((sum, more) => sum + more, 0) };
}

/** An OpenAI-compatible `/v1/chat/completions`, through OpenAI's client. */
export function chatFormat(spec: ModelSpec): WireFormat {
  const readout = CHAT_READOUTS[spec.readout ?? "json"];
  return {
    split: (request) => readout.split(request).map(withPictureTokens),
    isVerbatim: () => false,
    bodyOf: (request) => questionsBody(spec, readout, request),
    keyOf: chatKey,
    send: (request, connection) => sendChat(spec, questionsBody(spec, readout, request), connection),
    read: (body, questions) => readout.read(parseReply(replySchema, body, "the body").choices[0], questions),
  };
}
