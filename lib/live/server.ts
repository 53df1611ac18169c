import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { messageOf } from "../input/mod.ts";
import { PRESETS } from "../model/mod.ts";
import { Viewer } from "./viewer.ts";
import type { ControlChanges, LiveState } from "./web/live_types.ts";
import { pageHtml } from "../report/page/html.ts";

export const MAX_SPEED = 1000;

const MAX_BODY_BYTES = 16_384;
const MAX_INSTRUCTION_LENGTH = 2000;
/** How long the pages get to take the last message. */
const FAREWELL_MS = 1500;

const changesSchema = z.strictObject({
  isPaused: z.boolean().optional(),
  speed: z.number().min(0.01).max(MAX_SPEED).optional(),
  instruction: z.string().max(MAX_INSTRUCTION_LENGTH).optional(),
  skips: z.literal(true).optional(),
});

/**
 * Serves the live page of `--render` on 127.0.0.1, and refuses requests from other sites. During a pause no request
 * goes to a model, though one already sent is still answered, and an external robot is held still without using up its
 * time. A typed instruction replaces the command line's until it is cleared, and a resume carries it on. The twin and
 * the baselines do not get it.
 *
 * @reference Reports
 */
export class LiveServer implements AsyncDisposable {
  readonly url: string;
  /** Settles when a page first connects. */
  readonly firstViewer: Promise<void>;
  readonly #viewerConnected = Promise.withResolvers<void>();
  readonly #server: Deno.HttpServer<Deno.NetAddr>;
  readonly #viewers = new Set<Viewer>();
  readonly #page: string;
  readonly #onChange: (changes: ControlChanges) => void;
  #state: LiveState = {};

  /** What `onChange` throws is shown on the page. */
  constructor(onChange: (changes: ControlChanges) => void) {
    this.#page = pageHtml(
      "naveval live",
      new URL("./live.bundle.js", import.meta.url),
      new Map([["presets", JSON.stringify(PRESETS)]]),
      true,
    );
    this.#onChange = onChange;
    this.#server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen: () => {} },
      (request) => this.#answer(request),
    );
    this.url = `http://127.0.0.1:${this.#server.addr.port}/`;
    this.firstViewer = this.#viewerConnected.promise;
  }

  publish(changes: LiveState): void {
    this.#state = { ...this.#state, ...changes };
    for (const viewer of this.#viewers) viewer.send(changes);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.race([this.#server.shutdown(), sleep(FAREWELL_MS, undefined, { ref: false })]);
  }

  #events(): Response {
    const viewer: Viewer = new Viewer(this.#state, () => this.#viewers.delete(viewer));
    this.#viewers.add(viewer);
    this.#viewerConnected.resolve();
    return new Response(viewer.stream, {
      headers: { "content-type": "text/event-stream", "cache-control": "no-store" },
    });
  }

  async #answer(request: Request): Promise<Response> {
    const { headers, method } = request;
    const { port } = this.#server.addr;
    const host = headers.get("host");
    // Checking the host stops a site whose own name points here; checking the origin stops any other.
    const isOwnHost = host === `127.0.0.1:${port}` || host === `localhost:${port}`;
    if (!isOwnHost || (headers.get("origin") ?? `http://${host}`) !== `http://${host}`) {
      return new Response("Forbidden", { status: 403 });
    }
    const route = `${method} ${new URL(request.url).pathname}`;
    if (route === "GET /") {
      return new Response(this.#page, {
        headers: { "content-type": "text/html; charset=utf-8", "x-frame-options": "DENY" },
      });
    }
    if (route === "GET /events") return this.#events();
    if (route !== "POST /control") return new Response("Not found", { status: 404 });
    const isJson = headers.get("content-type")?.startsWith("application/json") &&
      Number(headers.get("content-length") ?? NaN) <= MAX_BODY_BYTES;
    const { data } = changesSchema.safeParse(isJson ? await request.json().catch(() => undefined) : undefined);
    if (!data) {
      const rule =
        `It must be one of the page's controls, or an instruction of at most ${MAX_INSTRUCTION_LENGTH} characters`;
      return new Response(rule, { status: 400 });
    }
    try {
      this.#onChange(data);
      return new Response(null, { status: 204 });
    } catch (error) {
      return new Response(messageOf(error), { status: 409 });
    }
  }
}
