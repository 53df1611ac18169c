import { z } from "zod";
import { type AssistantMessage, type ChatMessage, textOf } from "../../model/mod.ts";

export interface ReadCall {
  readonly id: string;
  readonly name: string;
  /** Its arguments; undefined if they were no JSON object. */
  readonly given: object | undefined;
}

export interface ReadReply {
  readonly message: ChatMessage;
  readonly calls: readonly ReadCall[];
  /** Whether the model wrote a call that its server could not read. */
  readonly isUnread?: boolean;
}

/** Services refuse a history that holds a name of any other form, or a reply with nothing in it. */
const NAME = /^[\w-]{1,64}$/;
const NO_NAME = "unnamed";
const NO_CONTENT = "(no reply)";

const objectSchema = z.record(z.string(), z.unknown());

function parseObject(text: string): object | undefined {
  try {
    return objectSchema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/**
 * `llm_tools` sends each reply back with all its fields, such as reasoning and signatures. It mends only what servers
 * refuse: a repeated id, a malformed name or arguments, and an empty reply.
 *
 * @reference Bundled agents
 */
export class ReplyReader {
  readonly #ids = new Set<string>();

  /**
   * Gives a reply's calls, and the message to send back in its place. That keeps every field, as servers want their
   * reasoning and signatures returned, and mends only what they would refuse.
   */
  read({ tool_calls: listed, ...reply }: AssistantMessage): ReadReply {
    if (!listed?.length) {
      const message = textOf(reply).trim() ? reply : { ...reply, content: NO_CONTENT };
      return { message, calls: [], isUnread: reply.unread_call === true };
    }
    const calls: ReadCall[] = [];
    const returned = listed.map((call) => {
      const { name, arguments: text } = call.function;
      const id = this.#uniqueId(call.id);
      const given = parseObject(text);
      calls.push({ id, name, given });
      const mended = { name: NAME.test(name) ? name : NO_NAME, arguments: given ? text : "{}" };
      return { ...call, id, function: { ...call.function, ...mended } };
    });
    return { message: { ...reply, tool_calls: returned }, calls };
  }

  #uniqueId(given: string): string {
    let id = given;
    for (let n = this.#ids.size; this.#ids.has(id); n++) id = `call_${n}`;
    this.#ids.add(id);
    return id;
  }
}
