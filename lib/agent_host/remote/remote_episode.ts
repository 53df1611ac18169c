import type { Action, ChatContext, Context, Observation } from "../../agent/mod.ts";
import type { ChatRequest, ModelRequest } from "../../model/mod.ts";
import type { RandomState } from "../../random/mod.ts";
import type { LinkPool } from "./link_pool.ts";
import { AgentLost, type AgentMessage, type Link } from "./protocol.ts";

/** Pictures come as bytes from a thread, and as base64 from a process or a journal. */
export function withPictureBytes(request: ModelRequest): ModelRequest {
  if (!request?.images) return request;
  const images = Object.entries(request.images).map((
    [name, png],
  ) => [name, typeof png === "string" ? Uint8Array.fromBase64(png) : png]);
  return { ...request, images: Object.fromEntries(images) };
}

/** One episode of an agent that runs in another thread or process. */
export class RemoteEpisode {
  /** Whether the agent has said that its `start` has begun, and not that it is over. */
  isInStart = false;
  readonly #pool: LinkPool;
  readonly #link: Link;
  readonly #context: ChatContext;
  #pending: PromiseWithResolvers<Action> | undefined;
  /** Whether it is known to be waiting for the next message, and so can drive another episode. */
  #isReady = true;
  #lost: AgentLost | undefined;
  #hasMap = false;
  #seenParts = 0;
  #anglesRad: readonly number[] | undefined;

  constructor(
    pool: LinkPool,
    link: Link,
    context: ChatContext,
    start: Pick<Context, "options"> & { randomState: RandomState },
  ) {
    const { robot, stepS, latencyS } = context;
    this.#pool = pool;
    this.#link = link;
    this.#context = context;
    link.listener = (message) => this.#hear(message);
    link.send({ type: "start", robot, stepS, latencyS, ...start });
  }

  decide(observation: Observation, type: "observation" | "recheck" = "observation"): Promise<Action> {
    if (this.#lost) return Promise.reject(this.#lost);
    const { map, seen, scan } = observation;
    const changed = { ...observation, ...seen && { seen: seen.slice(this.#seenParts) } };
    if (this.#hasMap) delete (changed as { map?: unknown }).map;
    if (scan && scan.anglesRad === this.#anglesRad) Object.assign(changed, { scan: { ...scan, anglesRad: undefined } });
    this.#anglesRad = scan?.anglesRad;
    this.#hasMap = map !== undefined;
    this.#seenParts = seen?.length ?? 0;
    this.#isReady = false;
    this.#pending = Promise.withResolvers();
    this.#link.send({ type, observation: changed });
    return this.#pending.promise;
  }

  end(): void {
    if (this.#isReady && !this.#lost) this.#pool.giveBack(this.#link);
    else this.#link.close();
  }

  #hear(message: AgentMessage | AgentLost): void {
    if (message instanceof AgentLost) {
      this.#lost = message;
      return this.#pending?.reject(message);
    }
    if (message.type === "in_start") {
      this.isInStart = message.value;
      return;
    }
    if (message.type === "note") return this.#context.note(message.event);
    if (message.type === "ask" || message.type === "chat") {
      return void this.#answer(message).catch((error) => this.#pending?.reject(error));
    }
    this.#isReady = true;
    if (message.type !== "action") {
      return this.#pending?.reject(
        new Error(message.type === "fault" ? message.message : "It introduced itself twice"),
      );
    }
    const recheck = (observation: Observation): unknown => this.decide(observation, "recheck");
    this.#pending?.resolve((message.hasRecheck ? { ...message.action as Action, recheck } : message.action) as Action);
  }

  async #answer({ type, id, request }: Extract<AgentMessage, { type: "ask" | "chat" }>): Promise<void> {
    const { ask, chat } = this.#context;
    const reply =
      await (type === "chat" ? chat(request as ChatRequest) : ask(withPictureBytes(request as ModelRequest)));
    this.#link.send({ type: "reply", id, reply });
  }
}
