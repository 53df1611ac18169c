import type { Refusal } from "../client/failures.ts";
import { type ChatMessage, type ChatRequest, likelyTokens, ofLikeSize, textOf } from "../mod.ts";

/** The count of a request's tokens is only an estimate, so the next must be clearly shorter than one that was too long. */
const FITTING_SHARE = 0.95;
/** What is sent back of a reply that leaves no room for the next. */
const ABRIDGED_LENGTH = 500;

function tokensOf(request: ChatRequest): number {
  return likelyTokens(ofLikeSize(request));
}

/** Where each turn starts: a reply, with the results and messages that follow it. */
function turnStarts({ messages }: ChatRequest): number[] {
  return messages.flatMap(({ role }, i) => role === "assistant" ? [i] : []);
}

/** A reply's words and calls alone. */
function withoutThinking({ role, content, tool_calls }: ChatMessage): ChatMessage {
  const said = typeof content === "string" ? content : content?.filter(({ type }) => type === "text");
  const calls = tool_calls?.map(({ id, type, function: { name, arguments: given } }) => ({
    id,
    type,
    function: { name, arguments: given },
  }));
  return { role, content: said?.length ? said : null, ...calls && { tool_calls: calls } };
}

function abridged(reply: ChatMessage): ChatMessage {
  const plain = withoutThinking(reply);
  const text = textOf(plain);
  return text.length > ABRIDGED_LENGTH ? { ...plain, content: text.slice(-ABRIDGED_LENGTH).toWellFormed() } : plain;
}

/**
 * When a conversation outgrows the context, the older half of its turns is left out, and `trimmedHistories` counts such
 * requests. The messages before the first reply hold the task, and always stay. If even one turn is too long, the
 * episode is missing data. When thinking is refused because the history before it has changed, the thinking so far is
 * no longer sent back.
 *
 * @reference Chat models
 */
export class ChatFit {
  /** What is sent in the place of some replies, by their JSON. Later thinking is signed over that, so it stays so. */
  readonly #standIns = new Map<string, ChatMessage>();
  #mostTokens = Infinity;
  /** Turns are left out this many at a time, so that most requests extend the last and a cache can serve them. */
  #turnsAtOnce = 1;

  /** What to send for a request, and whether any of it was left out for want of room. */
  fitted(request: ChatRequest): { request: ChatRequest; isTrimmed: boolean } {
    const messages = request.messages.map((message) => this.#standInFor(message));
    const starts = turnStarts(request);
    let fitted = { ...request, messages };
    for (let dropped = 0; dropped < starts.length - 1 && this.#isTooLong(fitted);) {
      dropped = Math.min(dropped + this.#turnsAtOnce, starts.length - 1);
      fitted = { ...request, messages: messages.toSpliced(starts[0], starts[dropped] - starts[0]) };
    }
    return { request: fitted, isTrimmed: fitted.messages.length < messages.length };
  }

  /** Learns from the refusal of a request, as fitted, and tells whether it would now be sent in another form. */
  mend(request: ChatRequest, refusal: Refusal["kind"]): boolean {
    const replies = request.messages.filter(({ role }) => role === "assistant");
    if (refusal === "stale_thinking") return this.#replace(replies, withoutThinking);
    if (refusal !== "too_long") return false;
    const sent = this.fitted(request).request;
    const turns = turnStarts(sent).length;
    if (turns <= 1) return this.#replace(replies.slice(-1), abridged);
    this.#mostTokens = FITTING_SHARE * tokensOf(sent);
    this.#turnsAtOnce = Math.floor(turns / 2);
    return true;
  }

  #isTooLong(request: ChatRequest): boolean {
    return this.#mostTokens < Infinity && tokensOf(request) > this.#mostTokens;
  }

  #standInFor(message: ChatMessage): ChatMessage {
    if (message.role !== "assistant") return message;
    if (this.#standIns.size > 0) message = this.#standIns.get(JSON.stringify(message)) ?? message;
    const { unread_call: _, ...sent } = message;
    return sent;
  }

  #replace(replies: readonly ChatMessage[], change: (reply: ChatMessage) => ChatMessage): boolean {
    const changed = replies.filter((reply) => {
      const sent = this.#standInFor(reply);
      return JSON.stringify(change(sent)).length < JSON.stringify(sent).length;
    });
    for (const reply of changed) this.#standIns.set(JSON.stringify(reply), change(this.#standInFor(reply)));
    return changed.length > 0;
  }
}
