import { badInput, quote, suggest } from "../../input/mod.ts";
import { KNOWN_KEYS, READ_KEYS } from "./schema.ts";

const NAMES_SHOWN = 3;
const MAX_UNKNOWN_KEYS = 20;

/** Collects an import's warnings. Each message appears once, with the objects that it concerns. */
export class ImportLog {
  readonly path: string;
  readonly #subjects = new Map<string, Set<string>>();
  readonly #unknownKeys = new Map<string, string>();

  constructor(path: string) {
    this.path = path;
  }

  get warnings(): string[] {
    return [...this.#subjects].map(([message, subjects]) => {
      const more = subjects.size > NAMES_SHOWN ? ` and ${subjects.size - NAMES_SHOWN} more` : "";
      return `${[...subjects].slice(0, NAMES_SHOWN).join(", ")}${more}: ${message}`;
    });
  }

  warn(subject: string, message: string): void {
    this.#subjects.getOrInsertComputed(message, () => new Set()).add(subject);
  }

  warnOfUnknownKeys(subject: string, kind: keyof typeof KNOWN_KEYS, given: object = {}): void {
    for (const key of Object.keys(given).filter((key) => !KNOWN_KEYS[kind].includes(key))) {
      const name = `${kind} key ${quote(key)}`;
      if (this.#unknownKeys.size >= MAX_UNKNOWN_KEYS && !this.#unknownKeys.has(name)) {
        throw this.importError(`it may have at most ${MAX_UNKNOWN_KEYS} unknown keys: the ${name} is one more`);
      }
      const hint = this.#unknownKeys.getOrInsertComputed(name, () => suggest(key, KNOWN_KEYS[kind]));
      const meant = READ_KEYS[kind].find((known) => hint === `did you mean ${quote(known)}?`);
      // A default would take the place of what the user wrote.
      if (meant) throw this.importError(`the ${name} of ${subject} must be one that ir-sim knows: ${hint}`);
      this.warn(subject, `the unknown ${name} is ignored; ${hint}`);
    }
  }

  importError(reason: string): RangeError {
    return badInput(new RangeError(`Cannot import ${quote(this.path)} as ${reason}`));
  }
}
