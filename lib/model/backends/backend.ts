import type { Answers, AssistantMessage, ChatRequest, ModelRequest } from "../mod.ts";

/** What is known of any request that was answered. */
export interface CallFacts {
  /** The version that answered. */
  readonly model: string;
  /** The attempts that brought the answers: one, or one for each question. */
  readonly attempts: readonly number[];
  readonly latencyS: number;
  readonly inputTokens: number | null;
  readonly costUsd: number | null;
  /** What the recording should note about it, such as `image_unconfirmed`. */
  readonly events: readonly string[];
}

/** Questions that were answered. */
export interface Call extends CallFacts {
  readonly answers: Answers;
  /** The questions whose answers came with no usable probabilities. */
  readonly withoutProbabilities: readonly string[];
  /** In a mix, the questions whose answers are the twin's. */
  readonly twinAnswered?: string[];
}

/** A turn of a conversation. */
export interface ChatCall extends CallFacts {
  readonly message: AssistantMessage;
}

/** Answers one episode's requests: a System One server, a chat server, or the agent's twin. */
export interface Backend {
  ask(request: ModelRequest): Promise<Call>;
  chat(request: ChatRequest): Promise<ChatCall>;
  /** Whether it is known that an operator's instruction will not be followed. */
  ignores?(instruction: string): boolean;
}
