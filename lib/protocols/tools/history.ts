import type { ChatMessage } from "../../model/mod.ts";

/** A conversation, kept in whole turns so that trimming never parts a call from its result. */
export class History {
  readonly #opening: readonly ChatMessage[];
  readonly #maxTurns: number;
  #turns: ChatMessage[][] = [];

  constructor(opening: readonly ChatMessage[], maxTurns: number) {
    this.#opening = opening;
    this.#maxTurns = maxTurns;
  }

  get messages(): ChatMessage[] {
    return [...this.#opening, ...this.#turns.flat()];
  }

  /** Half is dropped at once, so that most requests extend the last one and a server's prompt cache can serve them. */
  add(reply: ChatMessage, responses: readonly ChatMessage[]): void {
    this.#turns.push([reply, ...responses]);
    if (this.#turns.length > this.#maxTurns) this.#turns = this.#turns.slice(-Math.ceil(this.#maxTurns / 2));
  }
}
