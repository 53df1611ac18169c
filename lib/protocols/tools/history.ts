import { toPicturePart } from "../../control/mod.ts";
import type { ChatMessage, ContentPart } from "../../model/mod.ts";
import type { Picture } from "./view.ts";

interface Turn {
  readonly messages: readonly ChatMessage[];
  readonly pictures: { readonly caption: string; part: ContentPart | undefined }[];
}

/** Servers refuse a picture in a tool's result, so a turn's pictures follow its results, as the user's. */
function messagesOf({ messages, pictures }: Turn): readonly ChatMessage[] {
  if (pictures.length === 0) return messages;
  const content = pictures.flatMap(({ caption, part }) =>
    part ? [{ type: "text", text: `${caption}:` }, part] : [{ type: "text", text: `${caption}, is no longer shown.` }]
  );
  return [...messages, { role: "user", content }];
}

/**
 * Past `historyTurns`, `llm_tools` drops the older half of the turns, each with its results. Past `historyPictures`,
 * the older half of the pictures become a line of text each. So most requests extend the last one, and a prompt cache
 * can serve them.
 *
 * @reference Bundled agents
 */
export class History {
  readonly #opening: readonly ChatMessage[];
  readonly #maxTurns: number;
  readonly #maxPictures: number;
  #turns: Turn[] = [];

  constructor(opening: readonly ChatMessage[], maxTurns: number, maxPictures: number) {
    this.#opening = opening;
    this.#maxTurns = maxTurns;
    this.#maxPictures = maxPictures;
  }

  get messages(): ChatMessage[] {
    return [...this.#opening, ...this.#turns.flatMap(messagesOf)];
  }

  add(reply: ChatMessage, responses: readonly ChatMessage[], taken: readonly Picture[]): void {
    const pictures = taken.map(({ caption, png }) => ({ caption, part: toPicturePart(png) }));
    this.#turns.push({ messages: [reply, ...responses], pictures });
    if (this.#turns.length > this.#maxTurns) this.#turns = this.#turns.slice(-Math.ceil(this.#maxTurns / 2));

    const shown = this.#turns.flatMap((turn) => turn.pictures).filter(({ part }) => part);
    if (shown.length <= this.#maxPictures) return;
    // The model has yet to see this turn's pictures, so as many of them stay as may.
    const keptCount = Math.min(this.#maxPictures, Math.max(taken.length, Math.ceil(this.#maxPictures / 2)));
    for (const picture of shown.slice(0, -keptCount)) picture.part = undefined;
  }
}
