import { z } from "zod";
import type { ModelSpec } from "./settings.ts";
import type { ChatMessage } from "./types.ts";

/** What was done about a parameter that a chat server refused. With no optional field, it was dropped. */
const parameterChange = z.object({
  /** Its name in the request, or `messages.NAME` for a field of the model's replies that are sent back. */
  parameter: z.string(),
  /** The name that it is sent under. */
  renamedTo: z.string().optional(),
  /** The value that is sent. */
  loweredTo: z.number().optional(),
  /** The API that the whole request is sent to. */
  movedTo: z.literal("responses").optional(),
  /** What the server said. */
  reason: z.string(),
});

export type ParameterChange = Readonly<z.infer<typeof parameterChange>>;

/** The changes to each model's requests, in the order in which they apply. */
export type ParameterChanges = Readonly<Record<string, readonly ParameterChange[]>>;

export const parameterChangesSchema: z.ZodType<ParameterChanges> = z.record(z.string(), z.array(parameterChange));

export const MESSAGE_FIELD = "messages.";

export function usesResponses(spec: Pick<ModelSpec, "usesResponses">, changes: readonly ParameterChange[]): boolean {
  return spec.usesResponses || changes.some(({ movedTo }) => movedTo);
}

/** A chat request's body without one field of its messages and their calls. */
export function withoutMessageField(body: Record<string, unknown>, field: string): Record<string, unknown> {
  const without = (fields: object): object => ({ ...fields, [field]: undefined });
  const messages = (body.messages as ChatMessage[] | undefined)
    ?.map((one) => ({ ...without(one), ...one.tool_calls && { tool_calls: one.tool_calls.map(without) } }));
  return { ...body, messages };
}

export function withChanges(body: object, changes: readonly ParameterChange[]): Record<string, unknown> {
  let changed: Record<string, unknown> = { ...body };
  for (const { parameter, renamedTo, loweredTo, movedTo } of changes) {
    if (parameter.startsWith(MESSAGE_FIELD)) {
      changed = withoutMessageField(changed, parameter.slice(MESSAGE_FIELD.length));
    }
    if (movedTo || !Object.hasOwn(changed, parameter)) continue;
    if (renamedTo !== undefined) changed[renamedTo] ??= changed[parameter];
    if (loweredTo === undefined) delete changed[parameter];
    else changed[parameter] = Math.min(loweredTo, Number(changed[parameter]));
  }
  return changed;
}

/** Joins records of changes. One that several of them hold is kept once. */
export function joinChanges(records: readonly (ParameterChanges | undefined)[]): ParameterChanges | undefined {
  const joined = new Map<string, ParameterChange[]>();
  for (const [model, changes] of records.flatMap((record) => Object.entries(record ?? {}))) {
    const known = joined.getOrInsert(model, []);
    known.push(...changes.filter((change) => !known.some((other) => isSameChange(change, other))));
  }
  return joined.size > 0 ? Object.fromEntries(joined) : undefined;
}

export function isSameChange(a: ParameterChange, b: ParameterChange): boolean {
  return a.parameter === b.parameter && a.renamedTo === b.renamedTo && a.loweredTo === b.loweredTo;
}
