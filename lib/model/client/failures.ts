import { badInput, quote } from "../../input/mod.ts";
import { type AttemptResponse, isSignOf, MalformedReply, type ModelSpec, type ParameterChange } from "../mod.ts";
import { type Endpoint, settingName } from "./endpoint.ts";
import { complaint, declineIn, errorFields, errorIn, errorWords, mayBeReply } from "./error_body.ts";
import { isTooLarge } from "./http.ts";
import { changeFor, formChange, refusedParameter } from "./parameters.ts";
import { describeProxy } from "./proxy.ts";
import { asCompletion } from "./responses.ts";

/** A reply that lacks what the readout needs. Behind a gateway, the next one may have it. */
export class UnsupportedReadout extends MalformedReply {}

export interface Refusal {
  readonly refusal: string;
  readonly kind: "too_long" | "stale_thinking" | "invalid" | "declined";
  /** The change to the run's requests that would get round it. */
  readonly change?: ParameterChange;
}

export interface Failure {
  readonly failure: string;
  /** `busy` asks for a wait. `unsupported` lacks what the readout needs. */
  readonly kind?: "busy" | "unsupported";
  readonly retryAfterS?: number;
}

/** An attempt brought a reply, failed in a way that may pass, or was refused for what this one request holds. */
export type AttemptOutcome<Reply> = { readonly reply: Reply } | Failure | Refusal;

const BUSY_STATUSES: readonly unknown[] = [429, 529];

function tooLong(said: string, { isLocal }: ModelSpec): Refusal {
  const remedy = isLocal ? "choose a model with a larger context" : "give the server a larger context";
  const refusal = `the request is too long for the server (${said}): ${remedy}, or use an agent with ` +
    "shorter requests: typesafe_drive has the shortest, then typesafe_costmap, and typesafe_policy the longest";
  return { refusal, kind: "too_long" };
}

function invalid(said: string): string {
  return `the server calls the request invalid (${said})`;
}

/** The error that stops a run. */
export function cannotAsk({ entry }: ModelSpec, reason: string): Error {
  return badInput(new Error(`Cannot ask the model ${entry === undefined ? "" : `${quote(entry)} `}as ${reason}`));
}

function readoutAdvice(spec: ModelSpec): string {
  return `set ${settingName(spec, "readout")} to json, in a new run`;
}

function keyAdvice(spec: ModelSpec, { keyVariable }: Endpoint): string {
  if (keyVariable) return `check ${keyVariable}`;
  return `none was sent, so name the variable that holds it with ${settingName(spec, "apiKeyEnv")}`;
}

/** Throws if the request cannot do without the parameter, as then no other request would be taken either. */
function parameterRefusal(sent: object, body: unknown, said: string, spec: ModelSpec): Refusal | undefined {
  const parameter = refusedParameter(sent, body);
  if (parameter === undefined) return undefined;
  const change = changeFor(parameter, sent, body);
  if (change) return { refusal: invalid(said), kind: "invalid", change };
  const advice = parameter === "logprobs" ? readoutAdvice(spec) : "choose a model and server that take it";
  throw cannotAsk(spec, `the server refuses ${quote(parameter)} (${said}): ${advice}`);
}

/** Why the server will never take this request, though it may take others. */
function requestRefusal(
  status: number,
  body: unknown,
  said: string,
  sent: string,
  spec: ModelSpec,
): Refusal | undefined {
  const words = [400, 404, 422, 500].includes(status) ? errorWords(body) : undefined;
  if (status === 413 || (status !== 404 && isSignOf("tooLong", words))) return tooLong(said, spec);
  if (isSignOf("staleThinking", words)) return { refusal: invalid(said), kind: "stale_thinking" };
  const change = spec.api === "chat" && words !== undefined ? formChange(JSON.parse(sent), body) : undefined;
  if (change) return { refusal: invalid(said), kind: "invalid", change };
  // OpenAI refuses log-probabilities with a 403.
  const mayNameParameter = spec.api === "chat" && [400, 403, 422].includes(status);
  const named = mayNameParameter ? parameterRefusal(JSON.parse(sent), body, said, spec) : undefined;
  return named ?? (status === 400 || status === 422 ? { refusal: invalid(said), kind: "invalid" } : undefined);
}

/** Why the server will take no request, if it will not. */
function serverRefusal(status: number, said: string, spec: ModelSpec, endpoint: Endpoint): string | undefined {
  const setting = (field: string): string => settingName(spec, field);
  if (status === 408 || (status >= 500 && status !== 501)) return undefined;
  if (status === 401 || status === 403) return `the server refused the key (${said}): ${keyAdvice(spec, endpoint)}`;
  if (status === 402) return `the account has no credit (${said})`;
  if (status < 400) return `the server redirects (${said}): give its final address with ${setting("baseUrl")}`;
  if (status !== 404 && status !== 405) return invalid(said);
  const chatHint = spec.api === "chat" ? "" : `; for a chat model, set ${setting("api")} to chat`;
  const advice = `check ${setting("baseUrl")} and ${setting("model")}${chatHint}`;
  return `the server has no such route or model (${said}): ${advice}`;
}

/**
 * Throws if the reply to a model's first picture shows that it takes none. Its answers to text would hide that from the
 * circuit breaker, and llama.cpp says it with a 500, which would be tried again.
 *
 * @param isResumed A resumed episode's request may be refused for a fault of its own, and must not block the others.
 */
export function checkSight(outcome: AttemptOutcome<unknown>, spec: ModelSpec, isResumed: boolean): void {
  if ("reply" in outcome) return;
  const said = "refusal" in outcome ? outcome.refusal : outcome.failure;
  if (!isSignOf("cannotSee", said) && (outcome.kind !== "invalid" || isResumed)) return;
  const formAdvice = spec.api === "chat" || spec.isLocal ? "" : `, or check ${settingName(spec, "imageForm")}`;
  throw cannotAsk(spec, `it refuses a request with a picture: ${said}; choose a model that sees${formAdvice}`);
}

/** Why a body that came under status 200 is of no use. */
function unusable(body: unknown, error: MalformedReply, spec: ModelSpec): Failure | Refusal {
  // Gateways pass an error on under status 200.
  const reported = errorIn(body);
  if (reported) {
    const said = complaint(reported);
    if (isSignOf("tooLong", errorWords(body))) return tooLong(said, spec);
    if (isSignOf("staleThinking", said)) return { refusal: invalid(said), kind: "stale_thinking" };
    const isBusy = BUSY_STATUSES.includes(errorFields(body).code);
    return { failure: `the server reports an error: ${said}`, kind: isBusy ? "busy" : undefined };
  }
  const decline = declineIn(body);
  if (decline) return { refusal: decline, kind: "declined" };
  if (error instanceof UnsupportedReadout) {
    return { failure: `${error.message}: ${readoutAdvice(spec)}`, kind: "unsupported" };
  }
  return { failure: `malformed reply: ${error.message}` };
}

/**
 * An error under status 200 is tried again like a malformed reply. A missing key or credit, a 501, and any 3xx or 4xx
 * that no other rule covers stop the run with exit code 2, as no request can succeed.
 *
 * @reference Model calls
 */
export function readResponse<Reply>(
  sent: string,
  response: AttemptResponse,
  read: (body: unknown) => Reply,
  spec: ModelSpec,
  endpoint: Endpoint,
): AttemptOutcome<Reply> {
  const withProxy = (text: string): string => {
    const proxy = describeProxy(new URL(endpoint.baseUrl));
    return proxy ? `${text}; the request went through ${proxy}` : text;
  };
  if ("error" in response) {
    if (isTooLarge(response)) return { refusal: response.error, kind: "declined" };
    const timedOut = `timed out after ${spec.timeoutS} s: allow more with ${settingName(spec, "timeoutS")}`;
    return { failure: withProxy(response.isTimeout ? timedOut : response.error) };
  }
  const { status, body, retryAfterS } = response;
  try {
    if (mayBeReply(response)) return { reply: read(body) };
  } catch (error) {
    if (!(error instanceof MalformedReply)) throw error;
    if (status < 300) {
      const outcome = unusable(asCompletion(body), error, spec);
      return "failure" in outcome ? { ...outcome, failure: withProxy(outcome.failure) } : outcome;
    }
  }
  const said = withProxy([`status ${status}`, complaint(body)].filter(Boolean).join(": "));
  if (isSignOf("noCredit", errorWords(body))) throw cannotAsk(spec, `the account has no credit (${said})`);
  // OpenRouter's 402 with a wait means that calls in flight hold the credit.
  const isBusy = BUSY_STATUSES.includes(status) || (status === 402 && retryAfterS !== undefined);
  if (isBusy) return { failure: said, kind: "busy" };
  const refusal = requestRefusal(status, body, said, sent, spec);
  if (refusal) return refusal;
  const reason = serverRefusal(status, said, spec, endpoint);
  if (reason) throw cannotAsk(spec, reason);
  return { failure: said };
}
