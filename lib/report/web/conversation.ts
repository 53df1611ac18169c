import type { ComponentChildren, VNode } from "preact";
import { decimal } from "../tables/format.ts";
import { el } from "./dom.ts";
import type { DecisionView, TurnView } from "./report_types.ts";

/** A longer message is folded, so that the turns round it stay in sight. */
const FOLD_LENGTH = 500;
const SUMMARY_LENGTH = 80;

export function hasTurn({ calls = [] }: DecisionView): boolean {
  return calls.some(({ turn }) => turn);
}

function words(text: string): VNode {
  if (text.length <= FOLD_LENGTH) return el("div.words", null, text);
  return el("details", null, el("summary", null, `${text.slice(0, SUMMARY_LENGTH)}…`), el("div.words", null, text));
}

function sentMessage({ role, text }: TurnView["added"][number]): VNode {
  const isError = role !== "system" && /^\W*error\b/i.test(text);
  const label = role === "tool" ? "result" : role;
  return el(
    `div.message.${isError ? "failed" : ""}`,
    null,
    el("b", null, isError ? "error" : label),
    words(text),
  );
}

function reply({ text, reasoning, toolCalls }: TurnView, time: ComponentChildren): VNode {
  return el(
    "div.message.assistant",
    null,
    el("b", null, "model ", time),
    reasoning && el("details", null, el("summary", null, "Reasoning"), el("div.words", null, reasoning)),
    text && el("div.words", null, text),
    toolCalls.map((call) => el("code.words", null, call)),
    !text && toolCalls.length === 0 && el("div.note", null, "An empty reply."),
  );
}

/**
 * The turns of some decisions, and the messages that have come since, with the latest in sight. With `goTo`, each turn's
 * time leads to its decision.
 */
export function conversationLog(
  decisions: readonly DecisionView[],
  since: TurnView["added"],
  goTo?: (decision: DecisionView) => void,
): VNode {
  const turns = decisions.filter(hasTurn).map((decision) => {
    const label = `at ${decimal(decision.timeS, 1)} s`;
    const time = goTo ? el("button", { onClick: () => goTo(decision) }, label) : el("span.note", null, label);
    const messages = decision.calls!.map(({ turn }) => turn && [turn.added.map(sentMessage), reply(turn, time)]);
    return el("div", { key: decision.index }, messages);
  });
  return el(
    "div.messages",
    { tabindex: 0, role: "log", "aria-label": "Conversation" },
    el("div", null, turns, since.map(sentMessage)),
  );
}
