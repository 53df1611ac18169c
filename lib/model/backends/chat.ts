import type { OpenAI } from "openai";
import { z } from "zod";
import { chatAddress } from "../client/endpoint.ts";
import type { Connection } from "../client/http.ts";
import {
  asString,
  chatPictureTokens,
  isOpenRouter,
  type ModelRequest,
  type ModelSpec,
  parseReply,
  PNG_URL_PREFIX,
  type Questions,
  type Readout,
  type SizedRequest,
  withChanges,
} from "../mod.ts";
import type { Alternative, ChatReadout } from "./chat_readout.ts";
import { jsonReadout } from "./json_readout.ts";
import { logprobsReadout } from "./logprobs_readout.ts";
import type { WireFormat } from "./server.ts";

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

/** Unless it is told otherwise, OpenRouter may pick a provider that ignores `logprobs`. */
function routing({ baseUrl, extraBody }: ModelSpec, own: object): object {
  if (!("logprobs" in own) || !isOpenRouter(baseUrl) || extraBody?.provider === null) return {};
  return { provider: { require_parameters: true, ...extraBody?.provider as object } };
}

export function chatBody(spec: ModelSpec, { messages, ...own }: { readonly messages: readonly object[] }): ChatBody {
  const fields = { model: spec.model, messages, temperature: 0, ...own, ...spec.extraBody, ...routing(spec, own) };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)) as unknown as ChatBody;
}

export async function sendChat(
  body: ChatBody,
  { endpoint, timeoutMs, signal, fetch, changes }: Connection,
): Promise<void> {
  const { OpenAI } = await import("openai");
  const client = new OpenAI({
    apiKey: "set by fetch",
    ...chatAddress(endpoint),
    timeout: Math.ceil(timeoutMs),
    maxRetries: 0,
    logLevel: "off",
    // The client adds headers from OPENAI_* variables, which are not meant for whatever server this is.
    fetch: (url, init) =>
      fetch(url, { ...init, headers: { "content-type": "application/json", accept: "application/json" } }),
  });
  await client.chat.completions.create(withChanges(body, changes) as unknown as ChatBody, { signal });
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
    keyOf: (body) => JSON.stringify([(body as ChatBody).messages, (body as ChatBody).tools]),
    send: (request, connection) => sendChat(questionsBody(spec, readout, request), connection),
    read: (body, questions) => readout.read(parseReply(replySchema, body, "the body").choices[0], questions),
  };
}
