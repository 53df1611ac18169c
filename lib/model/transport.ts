import { APIError, TypeSafeClient, TypeSafeError } from "@typesafe-ai/sdk";
import { badInput, messageOf } from "../input/mod.ts";
import type { Endpoint } from "./endpoint.ts";
import { imageFields, IMAGES_HEADER } from "./images.ts";
import type { ModelRequest } from "./types.ts";

/** What came back from one attempt, as its response file holds it. */
export type Outcome =
  | { readonly status: number; readonly latencyS: number; readonly body: unknown; readonly retryAfterS?: number }
  | { readonly error: string; readonly latencyS: number };

/** Makes one attempt. `onSend` is given the exact body just before it leaves. */
export type Transport = (
  request: ModelRequest,
  onSend: (body: string) => void,
  signal?: AbortSignal,
) => Promise<Outcome>;

/** Far above any real reply, and low enough that a broken server cannot fill the disk. */
const MAX_REPLY_BYTES = 2 ** 20;

function retryAfterS(headers: Headers): number | undefined {
  const milliseconds = parseFloat(headers.get("retry-after-ms") ?? ""), text = headers.get("retry-after") ?? "";
  const seconds = /^[\d.]+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  const waitS = milliseconds >= 0 ? milliseconds / 1000 : seconds;
  return Number.isNaN(waitS) ? undefined : Math.min(Math.max(0, waitS), 1e9);
}

async function readCapped(response: Response): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    if ((bytes += chunk.length) > MAX_REPLY_BYTES) throw new RangeError(`the reply is over ${MAX_REPLY_BYTES} bytes`);
    chunks.push(chunk);
  }
  return await new Blob(chunks).text();
}

/** Servers echo keys in errors, with their signs escaped for JSON, HTML or a URL. A very short key is no secret. */
function redact(text: string, apiKey = ""): string {
  if (apiKey.length < 6) return text;
  const pattern = apiKey.replace(
    /[^a-z0-9]/gi,
    (sign) => String.raw`(?:\\*${RegExp.escape(sign)}|\\+u00\w\w|%\w\w|&#?\w+;)`,
  );
  return text.replace(new RegExp(pattern, "g"), "[key]");
}

function parseBody(text: string, apiKey: string | undefined): unknown {
  try {
    // Written out again first, so that no JSON escape hides the key.
    return JSON.parse(redact(JSON.stringify(JSON.parse(text)), apiKey));
  } catch {
    return redact(text, apiKey);
  }
}

/** Attempts through the official SDK, with its own retries off so that each one is seen. */
export function httpTransport({ baseUrl, apiKey, imageForm }: Endpoint, model: string, timeoutS: number): Transport {
  return async (request, onSend, signal) => {
    let startMs = performance.now(), outcome: Outcome | undefined, traceError: unknown;
    const latencyS = (): number => Math.round((performance.now() - startMs) * 1000) / 1e6;
    const client = new TypeSafeClient({
      apiKey: apiKey ?? "none",
      baseURL: baseUrl,
      defaultModel: model,
      logLevel: "off",
      timeout: timeoutS * 1000,
      retry: { maxRetries: 0 },
      compression: false,
      fetch: async (url, init) => {
        const headers = new Headers(init?.headers);
        if (apiKey === undefined) headers.delete("authorization");
        // The SDK sends images only as multipart, which OpenRouter and local servers do not take.
        const carried = imageFields(request, imageForm), plain = init?.body as string;
        const sent = request.images ? JSON.stringify({ ...JSON.parse(plain), ...carried }) : plain;
        if ("assets" in carried) headers.set(IMAGES_HEADER, "true");
        try {
          onSend(sent);
        } catch (error) {
          throw traceError = error;
        }
        startMs = performance.now();
        // A redirect could carry the key, or the state, to another host.
        const response = await fetch(url, { ...init, body: sent, headers, redirect: "manual" }),
          text = await readCapped(response);
        const { status } = response, body = parseBody(text, apiKey);
        outcome = { status, latencyS: latencyS(), body, retryAfterS: retryAfterS(response.headers) };
        return new Response(text || null, { status });
      },
    });
    try {
      await client.systemOne(
        { state: request.state, questions: request.questions, model } as Parameters<typeof client.systemOne>[0],
        { signal },
      );
    } catch (error) {
      if (traceError) throw traceError;
      const isRequestFault = error instanceof TypeSafeError && !(error instanceof APIError) && !/^API/.test(error.name);
      if (isRequestFault) {
        throw badInput(new TypeError(`Cannot ask the model as the SDK refuses the request: ${error.message}`));
      }
      const cause = (error as Error).cause,
        detail = cause instanceof Error && cause.cause ? ` (${messageOf(cause.cause)})` : "";
      outcome ??= { error: redact(messageOf(error) + detail, apiKey), latencyS: latencyS() };
    }
    return outcome!;
  };
}
