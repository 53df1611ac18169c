import { distance } from "fastest-levenshtein";

const BAD_INPUT = "NAVEVAL_BAD_INPUT";

/** Marks an error as the user's to mend, so that the command line shows it with no stack trace. */
export function badInput<E extends Error>(error: E): E {
  return Object.assign(error, { code: BAD_INPUT });
}

/** Throws "Cannot ACTION as PROBLEM". A wrong shape is a `TypeError`, and text that cannot be parsed a `SyntaxError`. */
export function refuse(action: string, problem: string, Kind: new (message: string) => Error = RangeError): never {
  throw badInput(new Kind(`Cannot ${action} as ${problem}`));
}

export function isBadInput(error: unknown): error is Error {
  return error instanceof Error && "code" in error && error.code === BAD_INPUT;
}

export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message;
  return typeof error === "string" ? error : Deno.inspect(error);
}

/** A value as a message shows it: quoted, on one line, and short. */
export function quote(value: unknown): string {
  const text = typeof value === "string"
    ? JSON.stringify(value)
    : Deno.inspect(value, { depth: 1, breakLength: Infinity, iterableLimit: 6, compact: true });
  return text.length > 200 ? `${text.slice(0, 197)}...` : text;
}

/** Points to the name that was probably meant, or else lists the names. */
export function suggest(name: string, known: readonly string[]): string {
  const typed = name.toLowerCase().slice(0, 100);
  const [nearest] = known
    .map((other) => ({ other, edits: distance(typed, other.toLowerCase()) }))
    .filter(({ other, edits }) =>
      edits <= Math.max(2, typed.length / 3) || (typed && other.toLowerCase().startsWith(typed))
    )
    .sort((a, b) => a.edits - b.edits);
  if (nearest) return `did you mean ${quote(nearest.other)}?`;
  if (known.length === 0) return "there are none";
  return `choose from ${known.slice(0, 15).map(quote).join(", ")}${known.length > 15 ? " and more" : ""}`;
}

/** The known name that a user typed, whatever its letter case and the spaces round it. */
export function pickName<Name extends string>(what: string, typed: string, known: readonly Name[]): Name {
  const name = known.find((other) => other.toLowerCase() === typed.trim().toLowerCase());
  if (name !== undefined) return name;
  throw badInput(new RangeError(`Cannot find the ${what} ${quote(typed)}: ${suggest(typed.trim(), known)}`));
}
