import type { ModelRequest, ModelSpec } from "../mod.ts";
import type { Connection } from "./http.ts";

/** One HTTP request that is to be answered. */
export interface Exchange<Reply> {
  readonly spec: ModelSpec;
  /** The state and questions that it carries. */
  readonly request: ModelRequest;
  readonly body: object;
  send(connection: Connection): Promise<unknown>;
  /** Throws `MalformedReply` if the body does not answer the questions. */
  read(body: unknown): Reply;
  /** What a body says that it cost, even if its answers are of no use. */
  costUsd(body: unknown): number | null;
}

export interface Answered<Reply> {
  readonly reply: Reply;
  readonly attempt: number;
  readonly latencyS: number;
}
