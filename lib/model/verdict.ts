import { badInput } from "../input/mod.ts";
import { type BilledReply, MalformedReply, readReply } from "./reply.ts";
import type { Outcome } from "./transport.ts";
import type { Questions } from "./types.ts";

/** An attempt either brought a reply or failed in a way that may pass. */
export type Verdict = { readonly reply: BilledReply } | { readonly failure: string };

/** The server will never take this key or request, so the whole run stops. */
class ModelRefusal extends Error {}

/** The model could not be had. The episode is missing data, never a score. */
export class ModelOutage extends Error {}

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

function refusal(status: number, said: string): string {
  if (status === 401 || status === 403) {
    return `the server refused the key (${said}): check TYPESAFE_API_KEY, or name the key for another server with --api-key-env`;
  }
  if (status === 402) return `the account has no credit (${said})`;
  if (status < 400) return `the server redirects (${said}): give its final address with --base-url`;
  if (status === 404 || status === 405) {
    return `the server has no such route or model (${said}): check --base-url and --model`;
  }
  return `the server calls the request invalid (${said})`;
}

/** Reads an attempt's outcome. Throws {@linkcode ModelRefusal} where trying again cannot help. */
export function judge(outcome: Outcome, questions: Questions, model: string): Verdict {
  if ("error" in outcome) return { failure: outcome.error };
  const { status, body } = outcome;
  if (status >= 200 && status < 300) {
    try {
      return { reply: readReply(body, questions, model) };
    } catch (error) {
      if (error instanceof MalformedReply) return { failure: `malformed reply: ${error.message}` };
      throw error;
    }
  }
  const said = [`status ${status}`, complaint(body)].filter(Boolean).join(": ");
  if (status === 408 || status === 429 || (status >= 500 && status !== 501)) return { failure: said };
  throw badInput(new ModelRefusal(`Cannot ask the model as ${refusal(status, said)}`));
}
