import { type AssistantMessage, shortened, textOf } from "../../model/mod.ts";
import type { RecordedChat } from "../../recording/mod.ts";
import type { TurnView } from "../web/report_types.ts";

/** Servers differ in what they call it. */
function reasoningOf({ reasoning_content, reasoning }: AssistantMessage): string | undefined {
  const text = reasoning_content || reasoning;
  return typeof text === "string" ? shortened(text) : undefined;
}

export function messageViews(added: RecordedChat["added"]): TurnView["added"] {
  return added.map(({ role, content }) => ({ role, text: content }));
}

export function turnView({ added, message }: RecordedChat): TurnView {
  const refusal = typeof message.refusal === "string" ? message.refusal : "";
  return {
    added: messageViews(added),
    text: shortened(textOf(message) || refusal),
    reasoning: reasoningOf(message),
    toolCalls: (message.tool_calls ?? []).map((call) => shortened(`${call.function.name}(${call.function.arguments})`)),
  };
}
