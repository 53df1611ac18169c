import { z } from "zod";
import { quote, refuse, suggest } from "./errors.ts";

function fieldName(path: readonly PropertyKey[]): string {
  return path.map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`).join("").replace(/^\./, "");
}

function valueAt(data: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], data);
}

/** What a value must be, such as "must be at least 1". */
export function requirement(issue: z.core.$ZodIssue): string {
  const oneOf = (values: readonly unknown[]): string => `must be ${values.map(quote).join(" or ")}`;
  const size = (bound: string, limit: number | bigint, origin: string): string =>
    origin === "array" || origin === "string"
      ? `must have ${bound} ${limit} ${origin === "array" ? "item" : "character"}${limit === 1 ? "" : "s"}`
      : `must be ${bound} ${limit}`;
  switch (issue.code) {
    case "invalid_type": {
      const names: Record<string, string> = { tuple: "list", array: "list", int: "whole number", record: "object" };
      const name = names[issue.expected] ?? issue.expected;
      return `must be ${/^[aeiou]/.test(name) ? "an" : "a"} ${name}`;
    }
    case "too_small":
      return size(issue.inclusive === false ? "above" : "at least", issue.minimum, issue.origin);
    case "too_big":
      return size(issue.inclusive === false ? "below" : "at most", issue.maximum, issue.origin);
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_union":
      if ("options" in issue && Array.isArray(issue.options)) return oneOf(issue.options);
      return issue.message.startsWith("must") ? issue.message : "must have one of its allowed forms";
    default:
      return issue.message;
  }
}

/** Says in one clause what is wrong with the data: the field, what it must be, and what it is. */
export function explain(error: z.ZodError, data: unknown): string {
  // A misspelt key also shows as a missing one; the misspelling is the cause.
  const issue = error.issues.find(({ path }) => path[0] === "format") ??
    error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  if (issue.code === "unrecognized_keys") {
    const hint = issue.message.startsWith("Unrecognized") ? "" : `: ${issue.message}`;
    return `${quote(fieldName([...issue.path, issue.keys[0]]))} is not a known field${hint}`;
  }
  const value = valueAt(data, issue.path);
  const subject = issue.path.length ? quote(fieldName(issue.path)) : "the whole";
  const problem = `${subject} ${requirement(issue)}`;
  if (value === undefined) return `${problem}: it is missing`;
  if (Array.isArray(value) && value.length > 6) return `${problem}: it has ${value.length}`;
  return `${problem}: got ${quote(value)}`;
}

/** Parses outside data, or throws one clear error. `action` completes "Cannot ...". */
export function validate<T>(schema: z.ZodType<T>, data: unknown, action: string): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const isShape = ["invalid_type", "unrecognized_keys"].includes(result.error.issues[0].code);
  refuse(action, explain(result.error, data), isShape ? TypeError : RangeError);
}

/** An object that refuses unknown keys and suggests the near one. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) => issue.code === "unrecognized_keys" ? suggest(issue.keys[0], Object.keys(shape)) : undefined,
  });
}

export function tidyWord(value: unknown): unknown {
  return typeof value === "string" ? value.trim().toLowerCase() : value;
}

/** One of a few words, in any letter case. */
export function word<const Words extends readonly [string, ...string[]]>(
  words: Words,
): z.ZodType<Words[number], Words[number]> {
  return z.preprocess(tidyWord, z.enum(words)) as z.ZodType as z.ZodType<Words[number], Words[number]>;
}

/** A list whose length is checked before its items, so that one far past its limit is refused at once. */
export function listOf<T>(item: z.ZodType<T>, most: number, least = 0): z.ZodType<T[]> {
  return z.array(z.unknown()).min(least).max(most).pipe(z.array(item)) as z.ZodType<T[]>;
}
