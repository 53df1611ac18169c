import type { LiveState } from "./web/live_types.ts";

/** One page's stream of events. Changes that it has not read yet are merged, so a slow page skips frames and no more. */
export class Viewer {
  readonly stream: ReadableStream<Uint8Array>;
  #unread: LiveState | undefined;
  #wake = (): void => {};

  constructor(state: LiveState, onLeave: () => void) {
    this.#unread = state;
    this.stream = new ReadableStream({
      pull: async (controller) => {
        while (!this.#unread) {
          const { promise, resolve } = Promise.withResolvers<void>();
          this.#wake = resolve;
          await promise;
        }
        const changes = this.#unread;
        this.#unread = undefined;
        controller.enqueue(new TextEncoder().encode(`retry: 500\ndata: ${JSON.stringify(changes)}\n\n`));
        if (changes.ending) controller.close();
      },
      cancel: onLeave,
    }, { highWaterMark: 0 });
  }

  send(changes: LiveState): void {
    this.#unread = { ...this.#unread, ...changes };
    this.#wake();
  }
}
