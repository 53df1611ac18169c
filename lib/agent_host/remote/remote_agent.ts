import type { Action, Context, Observation } from "../../agent/mod.ts";
import type { ChatRequest, ModelRequest } from "../../model/mod.ts";
import { changeEncoder, type Changes } from "../codec/changes.ts";
import { withOwnParts } from "../copies.ts";
import type { HostContext, RunningAgent } from "../hosting.ts";
import type { LinkPool } from "./link_pool.ts";
import { AgentLost, type AgentMessage, type Link, plainEncoder } from "./protocol.ts";

/** A program may write its pictures in base64. */
function withPictureBytes(request: ModelRequest): ModelRequest {
  if (!request?.images) return request;
  const images = Object.entries(request.images).map((
    [name, png],
  ) => [name, typeof png === "string" ? Uint8Array.fromBase64(png) : png]);
  return { ...request, images: Object.fromEntries(images) };
}

/** One episode of an agent that runs in another thread or process. */
export class RemoteAgent implements RunningAgent {
  /** Whether the agent has said that its `start` has begun, and not that it is over. */
  isInStart = false;
  readonly #pool: LinkPool;
  readonly #host: HostContext;
  readonly #options: Context["options"];
  #link: Link | undefined;
  #encode: (observation: Observation) => Changes = changeEncoder();
  #pending: PromiseWithResolvers<unknown> | undefined;
  /** Whether it is known to be waiting for the next message, and so can drive another episode. */
  #isReady = true;
  #lost: AgentLost | undefined;

  constructor(pool: LinkPool, host: HostContext, options: Context["options"]) {
    this.#pool = pool;
    this.#host = host;
    this.#options = options;
  }

  decide(observation: Observation, recheck?: unknown): Promise<unknown> {
    if (this.#lost) return Promise.reject(this.#lost);
    if (!this.#link) return this.#start().then(() => this.decide(observation));
    this.#isReady = false;
    this.#pending = Promise.withResolvers();
    this.#link.send({ type: recheck ? "recheck" : "observation", ...this.#encode(withOwnParts(observation)) });
    return this.#pending.promise;
  }

  end(): void {
    if (this.#link && this.#isReady && !this.#lost) this.#pool.giveBack(this.#link);
    else this.#link?.close();
  }

  async #start(): Promise<void> {
    const { context: { robot, stepS, latencyS }, randomState, key, offTheClock } = this.#host;
    // Loading has a time limit of its own.
    const link = await offTheClock(this.#pool.take());
    this.#link = link;
    if (!link.readsConstants) this.#encode = plainEncoder();
    link.label = key && `${key.scene}/${key.case}, seed ${key.seed}`;
    link.listener = (message) => this.#hear(message);
    link.send({ type: "start", robot, stepS, latencyS, options: this.#options, randomState });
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
    if (message.type === "note") return this.#host.context.note(message.event);
    if (message.type === "ask" || message.type === "chat") {
      return void this.#answer(message).catch((error) => this.#pending?.reject(error));
    }
    this.#isReady = true;
    if (message.type !== "action") {
      return this.#pending?.reject(
        new Error(message.type === "fault" ? message.message : "It introduced itself twice"),
      );
    }
    const recheck = (observation: Observation): unknown => this.decide(observation, true);
    this.#pending?.resolve(message.hasRecheck ? { ...message.action as Action, recheck } : message.action);
  }

  async #answer({ type, id, request }: Extract<AgentMessage, { type: "ask" | "chat" }>): Promise<void> {
    const { ask, chat } = this.#host.context;
    const reply =
      await (type === "chat" ? chat(request as ChatRequest) : ask(withPictureBytes(request as ModelRequest)));
    this.#link!.send({ type: "reply", id, reply });
  }
}
