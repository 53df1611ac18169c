import { type AssistantMessage, type ChatMessage, shortened, textOf } from "../model/mod.ts";
import { pictureFilesOf, type RecordedChat } from "../recording/mod.ts";

/** An agent may send a reply back without some of its fields, so only its words and its calls' ids count. */
function keyOf(message: ChatMessage): string {
  const callIds = message.tool_calls?.map(({ id }) => id) ?? [];
  return JSON.stringify([message.role, textOf(message), callIds, message.tool_call_id]);
}

/** Shortened, as an agent may put its whole history into one growing message. */
function wordsOf(message: ChatMessage): RecordedChat["added"][number] {
  return { role: message.role, content: shortened(textOf(message)), tool_call_id: message.tool_call_id };
}

/** Finds what each call of an episode adds to its conversation, so that a recording holds each message once. */
export class Transcript {
  readonly #known = new Set<string>();
  #lastReplyKey: string | undefined;

  /** The words that a call would add. */
  preview(messages: readonly ChatMessage[]): RecordedChat["added"] {
    return this.#unheard(messages, messages.map(keyOf)).map(wordsOf);
  }

  add(messages: readonly ChatMessage[], reply: AssistantMessage): RecordedChat {
    const keys = messages.map(keyOf);
    const added = this.#unheard(messages, keys);
    this.#lastReplyKey = keyOf(reply);
    for (const key of [...keys, this.#lastReplyKey]) this.#known.add(key);
    const pictures = pictureFilesOf(added);
    return {
      added: added.map(wordsOf),
      ...pictures.length > 0 && { pictures },
      message: structuredClone(reply),
    };
  }

  #unheard(messages: readonly ChatMessage[], keys: readonly string[]): ChatMessage[] {
    const replyAt = keys.findLastIndex((key) => key === this.#lastReplyKey);
    // What follows the last reply is new even if it has been said before, as a nudge may have.
    const newFrom = replyAt >= 0 ? replyAt + 1 : messages.length - 1;
    return messages.filter((_, i) => i >= newFrom || !this.#known.has(keys[i]));
  }
}
