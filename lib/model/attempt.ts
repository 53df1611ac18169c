import type { ChatRequest, ModelRequest } from "./types.ts";

/** What came back from one HTTP attempt, as its response file holds it. */
export type AttemptResponse =
  | {
    readonly status: number;
    readonly latencyS: number;
    readonly body: unknown;
    readonly retryAfterS?: number;
    /** Set unless the server was shown to have read the whole request. Such a reply is never used. */
    readonly isDoubted?: boolean;
  }
  | {
    readonly error: string;
    readonly latencyS: number;
    readonly isTimeout?: boolean;
    readonly receivedBytes?: number;
  };

/** A request body as it was sent, or for a chat that was sent in another form its messages, with what came back. */
export interface RecordedAttempt {
  readonly number: number;
  readonly sent: object;
  readonly response: AttemptResponse;
}

/** Where an episode's attempts are kept. */
export interface AttemptLog {
  /** Of the calls that wait for a server, the one with the highest goes first. */
  readonly priority: number;
  /** Whether an earlier command had replies for this episode. */
  readonly isResumed: boolean;
  requestFile(attempt: number): string | undefined;
  /** Records a body that is about to be sent, and returns the attempt's number. */
  sent(body: string, request: ModelRequest): number;
  received(attempt: number, response: AttemptResponse): void;
  /** Records the agent's own request, where the body that was sent has another form. */
  asked(attempt: number, request: ModelRequest | ChatRequest): void;
  /** Takes an earlier, answered attempt whose body has this key, so that a reply is never bought twice. */
  takeAnswered(key: () => string, keyOf: (sent: object) => string): RecordedAttempt | undefined;
}

/** The model could not be had. The episode is missing data, never a score. */
export class ModelOutage extends Error {}

/** Joins the name of a request to the reason, in the message of an episode whose request was refused. */
export const WAS_REFUSED = " was refused, as ";

/** Joins the name of a server to the reason, in the message of a run that its refusals have stopped. */
export const REFUSES_ALL = "refuses every request: ";
