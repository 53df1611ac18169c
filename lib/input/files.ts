import { badInput, messageOf, quote, refuse } from "./errors.ts";

/**
 * The largest file that is read, such as a scene, unless its kind has a limit of its own.
 *
 * @reference Scenes
 */
const MAX_FILE_BYTES = 32 * 2 ** 20;
const PIECE_BYTES = 2 ** 20;

/** The cause of a failed file operation, without the path that the caller's own message names. */
export function reasonOf(error: unknown): string {
  return error instanceof Deno.errors.NotFound ? "it does not exist" : messageOf(error).replace(/ \(os error.*/s, "");
}

function checkedSize(path: string, maxBytes: number): number {
  const { size, isDirectory } = Deno.statSync(path);
  if (isDirectory) throw new TypeError("it is a folder");
  if (size <= maxBytes) return size;
  const bytes = (amount: number): string => `${amount.toLocaleString("en-US")} bytes`;
  throw new RangeError(
    `a file may hold at most ${maxBytes / 2 ** 20} MiB (${bytes(maxBytes)}), and it holds ${bytes(size)}`,
  );
}

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw badInput(new RangeError(`Cannot read ${quote(path)}: ${reasonOf(error)}`));
  }
}

function decoding(path: string, decode: () => string): string {
  try {
    return decode();
  } catch {
    refuse(`read ${quote(path)}`, "it must be UTF-8 text: save it with that encoding", SyntaxError);
  }
}

/** Reads a user's file, refusing one past the size limit before any of it is read. */
export function readBytes(path: string, maxBytes = MAX_FILE_BYTES): Uint8Array {
  return reading(path, () => {
    checkedSize(path, maxBytes);
    return Deno.readFileSync(path);
  });
}

export function readText(path: string, maxBytes = MAX_FILE_BYTES): string {
  const bytes = readBytes(path, maxBytes);
  return decoding(path, () => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
}

export function* readTextPieces(path: string, maxBytes: number): Generator<string> {
  let leftBytes = reading(path, () => checkedSize(path, maxBytes));
  using file = reading(path, () => Deno.openSync(path));
  const buffer = new Uint8Array(Math.min(leftBytes, PIECE_BYTES));
  const decoder = new TextDecoder("utf-8", { fatal: true });
  while (leftBytes > 0) {
    const count = reading(path, () => file.readSync(buffer));
    if (!count) return;
    leftBytes -= count;
    yield decoding(path, () => decoder.decode(buffer.subarray(0, count), { stream: leftBytes > 0 }));
  }
}

export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const reason = text.trim() ? messageOf(error).replace(/\s+/g, " ") : "it is empty";
    refuse(`read ${quote(source)}`, `it must be JSON: ${reason}`, SyntaxError);
  }
}

/** The value that a text holds as JSON, or else the text itself. */
export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function readJson(path: string, maxBytes = MAX_FILE_BYTES): unknown {
  return parseJson(readText(path, maxBytes), path);
}

/** Writes under another name first, so that the file is either whole or absent. */
export function writeAtomically(path: string, content: string | Uint8Array | Generator<string>): void {
  const partial = `${path}.partial`;
  if (typeof content === "string") Deno.writeTextFileSync(partial, content);
  else if (content instanceof Uint8Array) Deno.writeFileSync(partial, content);
  else {
    Deno.writeTextFileSync(partial, "");
    try {
      for (const piece of content) Deno.writeTextFileSync(partial, piece, { append: true });
    } catch (error) {
      Deno.removeSync(partial);
      throw error;
    }
  }
  Deno.renameSync(partial, path);
}

const RESUME = "and try again; eval carries on with --resume";
const WRITE_FAILURES: readonly (readonly [RegExp, string])[] = [
  [/No space left|not enough space|quota exceeded/i, `Make room ${RESUME}`],
  [/File too large/i, `Raise the limit on a file's size ${RESUME}`],
  [
    /Read-only file system|write protected/i,
    "The disk is read-only: write elsewhere with --out, or copy the run to a disk that can be written",
  ],
  [/Permission denied \(os error|Access is denied/i, "Check who owns the folder, or write elsewhere"],
  [/Input\/output error/i, `Check the disk ${RESUME}`],
];

/** What to do about an error for which the disk, rather than naveval or the user's input, is at fault. */
export function writeAdvice({ message }: Error): string | undefined {
  return message.startsWith("Cannot read") ? undefined : WRITE_FAILURES.find(([pattern]) => pattern.test(message))?.[1];
}

export function isWriteFailure(error: unknown): error is Error {
  return error instanceof Error && writeAdvice(error) !== undefined;
}
