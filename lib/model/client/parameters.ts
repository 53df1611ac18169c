import { quote } from "../../input/mod.ts";
import {
  type ChatRequest,
  isSameChange,
  isSignOf,
  MESSAGE_FIELD,
  type ModelSpec,
  type ParameterChange,
  type ParameterChanges,
} from "../mod.ts";
import { complaint, errorFields } from "./error_body.ts";

export interface ParameterHooks {
  /** Those that an earlier command made in this run. */
  readonly parameterChanges?: ParameterChanges;
  readonly onParameterChanges?: (changes: ParameterChanges) => void;
  readonly onWarning?: (message: string) => void;
}

/** What is asked, as opposed to how. An error about these may concern one request alone. */
const SUBJECT = ["model", "messages", "input"];
/** A message or a call cannot do without these. */
const MESSAGE_CORE = ["role", "content", "tool_calls", "id", "type", "function"];
/** Without these a reply would be of no use. */
const ESSENTIAL = ["tools", "logprobs"];
const OTHER_NAMES = new Map([["max_tokens", "max_completion_tokens"], ["max_completion_tokens", "max_tokens"]]);
const USUAL_TOP_LOGPROBS_CAP = 5;

const NOT_TAKEN =
  /unsupported|(not|n't) (\w+ ){0,2}(support|allow|permit|accept|enabled|available)|unavailable|deprecated|no longer|unrecognized|unknown|unexpected|please remove/i;
const IS_WANTED = /missing|required|passed back/i;
const BAD_VALUE = /invalid|must|should|only|cannot|greater than|exceed|at most|range/i;
const WHOLE_NUMBER = /(?<![\w.-])\d+(?![\w-]|\.\d)/g;

/** The parameter of a chat request that an error refuses by name, if there is one. */
export function refusedParameter(sent: object, errorBody: unknown): string | undefined {
  const { param } = errorFields(errorBody);
  const said = complaint(errorBody);
  if (SUBJECT.includes(param?.match(/^\w+/)?.[0] ?? "") && !/\bresponse_format\b/.test(said)) return undefined;
  const words = [param ?? "", ...said.toLowerCase().match(/\w+/g) ?? []];
  const named = words.filter((word) => Object.hasOwn(sent, word) && !SUBJECT.includes(word));
  const parameter = named.find((name) => name === param || !ESSENTIAL.includes(name)) ?? named.at(0);
  if (parameter === undefined) return undefined;
  // A fault in a schema or a tool belongs to that request, so only a plain value can be refused for the whole run.
  const isPlainValue = !(sent[parameter as keyof object] as unknown instanceof Object);
  const isRefused = NOT_TAKEN.test(said) || (isPlainValue && (parameter === param || BAD_VALUE.test(said)));
  return isRefused ? parameter : undefined;
}

/** A field of the model's own replies that an error refuses by name, such as its reasoning. */
function refusedField(sent: Partial<ChatRequest>, errorBody: unknown): string | undefined {
  const said = `${errorFields(errorBody).param ?? ""} ${complaint(errorBody)}`;
  if (!NOT_TAKEN.test(said) || IS_WANTED.test(said)) return undefined;
  const replies = (sent.messages ?? []).filter(({ role }) => role === "assistant");
  const fields = new Set(replies.flatMap((reply) => [reply, ...reply.tool_calls ?? []]).flatMap(Object.keys));
  const namesMessage = /\bmessages?\b/i.test(said);
  return said.match(/\w+/g)
    ?.find((word) => fields.has(word) && !MESSAGE_CORE.includes(word) && (namesMessage || !Object.hasOwn(sent, word)));
}

/** How to get round an error that asks for a chat request in another form, if it does. */
export function formChange(sent: Partial<ChatRequest>, errorBody: unknown): ParameterChange | undefined {
  const reason = complaint(errorBody);
  if (sent.messages && isSignOf("needsResponses", reason)) {
    return { parameter: "messages", movedTo: "responses", reason };
  }
  const field = refusedField(sent, errorBody);
  return field === undefined ? undefined : { parameter: MESSAGE_FIELD + field, reason };
}

function lowerTopLogprobs(asked: number, parameter: string, said: string): number | undefined {
  const limits = (said.match(WHOLE_NUMBER) ?? []).map(Number).filter((limit) => limit > 0 && limit < asked);
  if (limits.length > 0) return Math.max(...limits);
  const mayBeCapped = parameter === "top_logprobs" && !NOT_TAKEN.test(said) && asked > USUAL_TOP_LOGPROBS_CAP;
  return mayBeCapped ? USUAL_TOP_LOGPROBS_CAP : undefined;
}

/** How to get round a refused parameter; undefined if the request cannot do without it. */
export function changeFor(parameter: string, sent: object, errorBody: unknown): ParameterChange | undefined {
  const reason = complaint(errorBody);
  // vLLM names `logprobs` when it means `top_logprobs`.
  if (parameter.endsWith("logprobs") && "top_logprobs" in sent) {
    const loweredTo = lowerTopLogprobs(Number(sent.top_logprobs), parameter, reason);
    if (loweredTo !== undefined) return { parameter: "top_logprobs", loweredTo, reason };
  }
  if (ESSENTIAL.includes(parameter)) return undefined;
  return { parameter, renamedTo: OTHER_NAMES.get(parameter), reason };
}

function describe({ parameter, renamedTo, loweredTo, movedTo, reason }: ParameterChange): string {
  if (movedTo) return `refuses a chat completion, so it is asked through the Responses API from now on (${reason})`;
  const value = loweredTo === undefined ? "left out" : `lowered to ${loweredTo}`;
  const action = renamedTo === undefined ? value : `sent as ${quote(renamedTo)}`;
  return `refuses ${quote(parameter)}, so it is ${action} from now on (${reason})`;
}

/**
 * When a server refuses a parameter by name, `max_tokens` becomes `max_completion_tokens`, `top_logprobs` is lowered,
 * and any other is left out, even one of `extraBody` or a field of the model's own replies. A refusal of `tools` or
 * `logprobs` stops the run. `run.json` keeps each change for a resume, and the refused attempts count toward
 * `--max-calls`.
 *
 * @reference Chat models
 */
export class ParameterRepairs {
  readonly #hooks: ParameterHooks;
  readonly #byModel: Map<string, readonly ParameterChange[]>;

  constructor(hooks: ParameterHooks) {
    this.#hooks = hooks;
    this.#byModel = new Map(Object.entries(hooks.parameterChanges ?? {}));
  }

  changesOf({ entry, model }: ModelSpec): readonly ParameterChange[] {
    return this.#byModel.get(entry ?? model) ?? [];
  }

  /**
   * Adopts a change, and tells whether the request is worth sending again. `applied` are those that it was sent with:
   * if more have come since, another call has met a refusal first, and this one only has to try again.
   */
  adopt(spec: ModelSpec, proposed: ParameterChange, applied: readonly ParameterChange[]): boolean {
    const known = this.changesOf(spec);
    if (known.length > applied.length) return true;
    const isRenamedBack = known.some(({ parameter }) => parameter === proposed.renamedTo);
    const change = isRenamedBack ? { ...proposed, renamedTo: undefined } : proposed;
    if (known.some((other) => isSameChange(change, other))) return false;
    const name = spec.entry ?? spec.model;
    this.#byModel.set(name, [...known, change]);
    this.#hooks.onParameterChanges?.({ [name]: [change] });
    this.#hooks.onWarning?.(`The server of ${quote(name)} ${describe(change)}`);
    return true;
  }
}
