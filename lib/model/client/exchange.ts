import type { AttemptResponse, ChatRequest, ModelSpec, SizedRequest } from "../mod.ts";
import type { Refusal } from "./failures.ts";
import type { Connection } from "./http.ts";

/** One HTTP request that is to be answered. */
export interface Exchange<Reply> {
  readonly spec: ModelSpec;
  /** The state and questions that it carries. */
  readonly request: SizedRequest;
  readonly body: object;
  send(connection: Connection): Promise<unknown>;
  /** Throws `MalformedReply` if the body does not answer the questions. */
  read(body: unknown): Reply;
  /** The chat request that it stands for, to be kept beside what is sent if that has other messages. */
  readonly asked?: ChatRequest;
  /** What to send in its place after a refusal, if anything. */
  mended?(refusal: Refusal): Exchange<Reply> | undefined;
}

export interface Answered<Reply> {
  readonly reply: Reply;
  readonly attempt: number;
  readonly response: AttemptResponse;
}
