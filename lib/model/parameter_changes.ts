import { z } from "zod";

/** What was done about a parameter that a chat server refused. With neither optional field, it was dropped. */
const parameterChange = z.object({
  /** Its name in the request. */
  parameter: z.string(),
  /** The name that it is sent under. */
  renamedTo: z.string().optional(),
  /** The value that is sent. */
  loweredTo: z.number().optional(),
  /** What the server said. */
  reason: z.string(),
});

export type ParameterChange = Readonly<z.infer<typeof parameterChange>>;

/** The changes to each model's requests, in the order in which they apply. */
export type ParameterChanges = Readonly<Record<string, readonly ParameterChange[]>>;

export const parameterChangesSchema: z.ZodType<ParameterChanges> = z.record(z.string(), z.array(parameterChange));

export function withChanges(body: object, changes: readonly ParameterChange[]): Record<string, unknown> {
  const changed: Record<string, unknown> = { ...body };
  for (const { parameter, renamedTo, loweredTo } of changes) {
    if (!Object.hasOwn(changed, parameter)) continue;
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
