import type { AttemptResponse, ModelSpec, SizedRequest } from "../mod.ts";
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
}

export interface Answered<Reply> {
  readonly reply: Reply;
  readonly attempt: number;
  readonly response: AttemptResponse;
}
