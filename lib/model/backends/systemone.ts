import { APIError, TypeSafeClient, TypeSafeError } from "@typesafe-ai/sdk";
import { z } from "zod";
import { refuse } from "../../input/mod.ts";
import type { Connection } from "../client/http.ts";
import {
  asString,
  imageFields,
  IMAGES_HEADER,
  type ModelRequest,
  parseReply,
  PNG_URL_PREFIX,
  type Questions,
  readAnswers,
  type Text,
  toJson,
} from "../mod.ts";
import type { WireFormat } from "./questions.ts";

interface Body extends Pick<ModelRequest, "state" | "questions"> {
  readonly images?: readonly string[];
  readonly assets?: Readonly<Record<string, { readonly data_base64: string }>>;
}

const replySchema = z.object({ answers: z.record(z.string(), z.unknown()) });

function hasOnlyStringOptions(questions: Questions): boolean {
  return Object.values(questions).every(({ criteria }) =>
    Object.values(criteria ?? {}).every((text) => !(text instanceof Object))
  );
}

/** Some servers take an option's description only as a string. */
function withStringOptions(questions: Questions): Questions {
  if (hasOnlyStringOptions(questions)) return questions;
  const describe = (text: Text | null): string | null => text && asString(text);
  return Object.fromEntries(
    Object.entries(questions).map(([id, question]) => {
      const { criteria } = question;
      const described = Array.isArray(criteria)
        ? criteria.map(describe)
        : criteria && Object.fromEntries(Object.entries(criteria).map(([key, text]) => [key, describe(text)]));
      return [id, { ...question, criteria: described }];
    }),
  ) as Questions;
}

function keyOf({ state, questions, images = [], assets = {} }: Body): string {
  const pictures = [...images, ...Object.values(assets).map(({ data_base64 }) => data_base64)];
  return toJson([state, withStringOptions(questions ?? {}), pictures.map((data) => data.replace(PNG_URL_PREFIX, ""))]);
}

/** The SDK sends images only as multipart, which OpenRouter and local servers do not take, so they join its JSON. */
function fetchWithImages(request: ModelRequest, { endpoint, fetch }: Connection): Connection["fetch"] {
  if (!request.images) return fetch;
  const fields = imageFields(request, endpoint.imageForm);
  return (url, init) => {
    const headers = new Headers(init?.headers);
    if ("assets" in fields) headers.set(IMAGES_HEADER, "true");
    return fetch(url, { ...init, headers, body: JSON.stringify({ ...JSON.parse(init?.body as string), ...fields }) });
  };
}

async function send(model: string, request: ModelRequest, connection: Connection): Promise<void> {
  const client = new TypeSafeClient({
    apiKey: connection.endpoint.apiKey ?? "none",
    baseURL: connection.endpoint.baseUrl.replace(/\/v1$/, ""),
    defaultModel: model,
    logLevel: "off",
    timeout: connection.timeoutMs,
    retry: { maxRetries: 0 },
    compression: false,
    fetch: fetchWithImages(request, connection),
  });
  const body = { state: request.state, questions: withStringOptions(request.questions), model };
  try {
    await client.systemOne(body as Parameters<typeof client.systemOne>[0], { signal: connection.signal });
  } catch (error) {
    const isRequestFault = error instanceof TypeSafeError && !(error instanceof APIError) && !/^API/.test(error.name);
    if (!isRequestFault) throw error;
    refuse("ask the model", `the SDK refuses the request: ${error.message}`, TypeError);
  }
}

/** `/v1/systemone`, through TypeSafe's SDK: one call answers every question. */
export function systemOneFormat(model: string): WireFormat {
  return {
    split: (request) => [request],
    isVerbatim: ({ questions }) => hasOnlyStringOptions(questions),
    bodyOf: (request) => ({ state: request.state, questions: request.questions, ...imageFields(request, "images") }),
    keyOf,
    send: (request, connection) => send(model, request, connection),
    read: (body, questions) => ({
      answers: readAnswers(parseReply(replySchema, body, "the body").answers, questions),
      withoutProbabilities: [],
    }),
  };
}
