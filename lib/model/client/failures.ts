import { badInput, quote } from "../../input/mod.ts";
import { type AttemptResponse, MalformedReply, type ModelSpec } from "../mod.ts";
import { type Endpoint, settingName } from "./endpoint.ts";
import { describeProxy } from "./proxy.ts";

/** A reply which shows that the server can never answer in the way that was asked. */
export class UnsupportedReadout extends MalformedReply {}

export interface Refusal {
  readonly refusal: string;
  readonly isTooLong: boolean;
}

/** An attempt brought a reply, failed in a way that may pass, or was refused for what this one request holds. */
export type AttemptOutcome<Reply> = { readonly reply: Reply } | { readonly failure: string } | Refusal;

const TOO_LONG =
  /max_tokens_exceeded|too long|too large|context[ _](length|size|window)|maximum context|physical batch size/i;

function tooLong(said: string, { isLocal }: ModelSpec): Refusal {
  const remedy = isLocal ? "choose a model with a larger context" : "give the server a larger context";
  const refusal = `the request is too long for the server (${said}): ${remedy}, or use an agent with ` +
    "shorter requests: typesafe_drive has the shortest, then typesafe_costmap, and typesafe_policy the longest";
  return { refusal, isTooLong: true };
}

function invalid(said: string): string {
  return `the server calls the request invalid (${said})`;
}

/** The error that stops a run. */
export function cannotAsk({ entry }: ModelSpec, reason: string): Error {
  return badInput(new Error(`Cannot ask the model ${entry === undefined ? "" : `${quote(entry)} `}as ${reason}`));
}

/** The readable part of an error body, in the shapes that TypeSafe and other servers use. */
function complaint(body: unknown): string {
  if (Array.isArray(body)) return body.slice(0, 3).map(complaint).join("; ");
  if (typeof body !== "object" || body === null) {
    return String(body ?? "").replace(/[\s\p{Cc}]+/gu, " ").trim().slice(0, 300);
  }
  const { detail, error, message, msg, loc, error_type } = body as Record<string, unknown>;
  const text = complaint(detail ?? error ?? message ?? msg ?? error_type ?? JSON.stringify(body));
  return Array.isArray(loc) ? `${complaint(loc.join("."))}: ${text}` : text;
}

function keyAdvice(spec: ModelSpec, { keyVariable }: Endpoint): string {
  if (keyVariable) return `check ${keyVariable}`;
  return `none was sent, so name the variable that holds it with ${settingName(spec, "apiKeyEnv")}`;
}

/** Why the server will never take this request, though it may take others. */
function requestRefusal(status: number, said: string, spec: ModelSpec): Refusal | undefined {
  if (status === 413 || ([400, 422, 500].includes(status) && TOO_LONG.test(said))) return tooLong(said, spec);
  return status === 400 || status === 422 ? { refusal: invalid(said), isTooLong: false } : undefined;
}

/** Why the server will take no request, if it will not. */
function serverRefusal(status: number, said: string, spec: ModelSpec, endpoint: Endpoint): string | undefined {
  const setting = (field: string): string => settingName(spec, field);
  if (status === 408 || status === 429 || (status >= 500 && status !== 501)) return undefined;
  if (status === 401 || status === 403) return `the server refused the key (${said}): ${keyAdvice(spec, endpoint)}`;
  if (status === 402) return `the account has no credit (${said})`;
  if (status < 400) return `the server redirects (${said}): give its final address with ${setting("baseUrl")}`;
  if (status !== 404 && status !== 405) return invalid(said);
  const chatHint = spec.api === "chat" ? "" : `; for a chat model, set ${setting("api")} to chat`;
  const advice = `check ${setting("baseUrl")} and ${setting("model")}${chatHint}`;
  return `the server has no such route or model (${said}): ${advice}`;
}

/** Reads an attempt's response. Throws where no request can succeed, which stops the run. */
export function readResponse<Reply>(
  response: AttemptResponse,
  read: (body: unknown) => Reply,
  spec: ModelSpec,
  endpoint: Endpoint,
): AttemptOutcome<Reply> {
  const withProxy = (text: string): string => {
    const proxy = describeProxy(new URL(endpoint.baseUrl));
    return proxy ? `${text}; the request went through ${proxy}` : text;
  };
  const refuse = (reason: string): never => {
    throw cannotAsk(spec, reason);
  };
  if ("error" in response) return { failure: withProxy(response.error) };
  const { status, body } = response;
  if (status < 200 || status >= 300) {
    const said = withProxy([`status ${status}`, complaint(body)].filter(Boolean).join(": "));
    const refusal = requestRefusal(status, said, spec);
    if (refusal) return refusal;
    const reason = serverRefusal(status, said, spec, endpoint);
    return reason ? refuse(reason) : { failure: said };
  }
  try {
    return { reply: read(body) };
  } catch (error) {
    if (!(error instanceof MalformedReply)) throw error;
    if (error instanceof UnsupportedReadout) refuse(`${error.message}: set ${settingName(spec, "readout")} to json`);
    // Gateways pass an error on under status 200.
    const reported = (body as { error?: unknown } | null)?.error;
    if (reported && TOO_LONG.test(complaint(reported))) return tooLong(complaint(reported), spec);
    const failure = reported
      ? `the server reports an error: ${complaint(reported)}`
      : `malformed reply: ${error.message}`;
    return { failure: withProxy(failure) };
  }
}
