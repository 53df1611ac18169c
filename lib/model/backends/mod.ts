/** The three things that can answer an agent: a System One server, a chat server, and the agent's twin. */

import type { ModelClient } from "../client/client.ts";
import type { AttemptLog, ModelSpec } from "../mod.ts";
import type { Backend } from "./backend.ts";
import { chatFormat } from "./chat.ts";
import { Conversation } from "./conversation.ts";
import { EpisodeCalls } from "./episode_calls.ts";
import { askServer, type WireFormat } from "./questions.ts";
import { systemOneFormat } from "./systemone.ts";

export type { ModelClient } from "../client/client.ts";
export { Budget, type Cap, type Caps, DEFAULT_MAX_COST_USD, DEFAULT_MAX_TOKENS } from "../client/budget.ts";
export { likelyCharge } from "../client/charges.ts";
export { ModelClients } from "../client/clients.ts";
export { defaultModel, missingKey, parseBaseUrl, resolveEndpoint, settingName } from "../client/endpoint.ts";
export { completionExample } from "../local/completion.ts";
export type { LocalModelOptions } from "../local/local_models.ts";
export type { Backend, Call, CallFacts, ChatCall } from "./backend.ts";
export { chatExamples } from "./chat.ts";
export { chatTurn } from "./chat_turn.ts";
export { twinAnswers, twinBackend, twinCall, TwinFault } from "./twin.ts";

export function wireFormat(spec: ModelSpec): WireFormat {
  return spec.api === "chat" ? chatFormat(spec) : systemOneFormat(spec.model);
}

/** The backend for a model on a server. `connect` is called only for a request that `log` cannot answer. */
export function modelBackend(spec: ModelSpec, log: AttemptLog, connect: () => ModelClient): Backend {
  const calls = new EpisodeCalls(spec, log, connect);
  const format = wireFormat(spec);
  const conversation = new Conversation(calls);
  return { ask: (request) => askServer(calls, format, request), chat: (request) => conversation.chat(request) };
}
