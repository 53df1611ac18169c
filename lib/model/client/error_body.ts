import { z } from "zod";
import { jsonOrText } from "../../input/mod.ts";
import { type AttemptResponse, isSignOf, type Sign } from "../mod.ts";

const text = z.string().optional().catch(undefined);
const errorSchema = z.object({
  code: z.union([z.string(), z.number()]).optional().catch(undefined),
  type: text,
  param: text,
  failed_generation: text,
  details: z.array(z.object({ retryDelay: text })).catch([]),
});
const choiceSchema = z.object({
  error: z.unknown().optional(),
  finish_reason: text,
  native_finish_reason: text,
  message: z.object({ refusal: text, tool_calls: z.array(z.unknown()).catch([]) }).optional().catch(undefined),
});

const MAX_COMPLAINT_CHARACTERS = 400;
/** The statuses under which servers report a call that they could not read. */
const UNREAD_CALL_STATUSES = [400, 422, 500];
const QUOTED_CALL = /raw='(.*)', err=|at pos \d+: (.*)/s;
const WAIT_IN_WORDS = /(?:try again|retry) (?:in|after) (?:(\d+)m)?(\d+(?:\.\d+)?) ?(ms|s|seconds?|minutes?)\b/i;

function firstChoice(body: unknown): z.infer<typeof choiceSchema> | undefined {
  return choiceSchema.safeParse((body as { choices?: unknown[] } | null)?.choices?.[0]).data;
}

/** The error in a body. Gemini wraps the body in a list, and OpenRouter may put the error in a choice. */
export function errorIn(body: unknown): unknown {
  const unwrapped = Array.isArray(body) ? body[0] : body;
  return (unwrapped as { error?: unknown } | null)?.error ?? firstChoice(unwrapped)?.error;
}

/** The parts of an error that are meant for programs. */
export function errorFields(body: unknown): z.infer<typeof errorSchema> {
  return errorSchema.safeParse(errorIn(body) ?? body).data ?? { details: [] };
}

/** The readable part of an error body, in the shapes that TypeSafe and other servers use. */
export function complaint(body: unknown): string {
  if (Array.isArray(body)) return body.slice(0, 3).map(complaint).join("; ");
  if (typeof body !== "object" || body === null) {
    return String(body ?? "").replace(/[\s\p{Cc}]+/gu, " ").trim().slice(0, MAX_COMPLAINT_CHARACTERS);
  }
  const { detail, error, message, msg, loc, error_type, metadata } = body as Record<string, unknown>;
  const own = complaint(detail ?? error ?? message ?? msg ?? error_type ?? JSON.stringify(body));
  // OpenRouter passes on the provider's own error here.
  const raw = (metadata as { raw?: unknown } | null)?.raw;
  const whole = raw ? `${own}: ${complaint(typeof raw === "string" ? jsonOrText(raw) : raw)}` : own;
  return Array.isArray(loc) ? `${complaint(loc.join("."))}: ${whole}` : whole;
}

/** All that an error says, to programs and to people. */
export function errorWords(body: unknown): string {
  const { code, type } = errorFields(body);
  return [code, type, complaint(body)].join(" ");
}

/** Whether a server's reason for ending a reply is this one. */
export function endsWith(sign: Sign, body: unknown): boolean {
  const choice = firstChoice(body);
  return isSignOf(sign, choice?.finish_reason) || isSignOf(sign, choice?.native_finish_reason);
}

/** What a model wrote for a tool call that its server could not read: empty if the server does not say. */
export function unreadCallIn(body: unknown): string | undefined {
  if (endsWith("unreadCall", body)) return firstChoice(body)?.message?.tool_calls.length ? undefined : "";
  const isError = errorIn(body) || !firstChoice(body);
  if (!isError || !isSignOf("unreadCall", errorWords(body))) return undefined;
  const [, raw, unparsed] = complaint(body).match(QUOTED_CALL) ?? [];
  return errorFields(body).failed_generation ?? raw ?? unparsed ?? "";
}

/** Whether a response may hold what the model did, as opposed to a fault of the server's. */
export function mayBeReply(response: AttemptResponse): response is Extract<AttemptResponse, { status: number }> {
  if ("error" in response) return false;
  const { status, body } = response;
  if (status >= 200 && status < 300) return true;
  return UNREAD_CALL_STATUSES.includes(status) && unreadCallIn(body) !== undefined;
}

/** Why a chat model would not answer, if it says that it would not. */
export function declineIn(body: unknown): string | undefined {
  const choice = firstChoice(body);
  if (choice?.message?.refusal) return `the model declines to answer: ${complaint(choice.message.refusal)}`;
  return endsWith("filtered", body) ? "the server's content filter held the reply back" : undefined;
}

/**
 * A server's wait is read from `Retry-After` or `retry-after-ms`, or else from its error: Gemini's `retryDelay`, or
 * words such as "try again in 20s".
 *
 * @reference Model calls
 */
export function waitInBodyS(body: unknown): number | undefined {
  const delayS = errorFields(body).details.map(({ retryDelay = "" }) => parseFloat(retryDelay)).find((s) => s >= 0);
  if (delayS !== undefined) return delayS;
  const [, minutes = 0, amount, unit] = complaint(body).toLowerCase().match(WAIT_IN_WORDS) ?? [];
  if (unit === undefined) return undefined;
  const unitS = unit.startsWith("minute") ? 60 : 1;
  return 60 * Number(minutes) + Number(amount) * (unit === "ms" ? 0.001 : unitS);
}
