import { type Backend, chatTurn } from "../model/backends/mod.ts";
import { armSpec, type AssistantMessage, type AttemptLog, type ChatRequest } from "../model/mod.ts";
import { CLIENT_LEFT } from "../protocols/tools/mod.ts";
import type { Arm } from "../recording/mod.ts";
import { NO_MODEL } from "../runner/mod.ts";
import type { ClientCall } from "./journal.ts";

/** Gives the client's next call, or undefined if it has left the episode. */
export type NextCall = (request: ChatRequest) => Promise<ClientCall | undefined>;

function replyOf(call: ClientCall | undefined, turn: number): AssistantMessage {
  if (!call) return CLIENT_LEFT;
  const called = { name: call.name, arguments: JSON.stringify(call.given) };
  return { role: "assistant", content: null, tool_calls: [{ id: `call_${turn}`, type: "function", function: called }] };
}

/** The client as a chat model. Each turn is logged as a chat server's would be, so `replay` needs no client. */
export function clientBackend(arm: Arm, log: AttemptLog, nextCall: NextCall): Backend {
  const spec = armSpec(arm, {});
  const { model } = spec;
  return {
    ...NO_MODEL,
    async chat(request) {
      const turn = chatTurn(spec, request);
      const attempt = log.sent(JSON.stringify(turn.body), turn.request);
      const call = await nextCall(request);
      const latencyS = call?.thoughtS ?? 0;
      const body = { model, choices: [{ message: replyOf(call, attempt) }] };
      log.received(attempt, { status: 200, latencyS, body });
      return { ...turn.read(body), model, attempts: [attempt], latencyS, inputTokens: null, costUsd: null, events: [] };
    },
  };
}
