import { Buffer } from "node:buffer";
import { z } from "zod";
import { explain, shapeOf } from "../../input/mod.ts";
import { replaceParts, updatePart } from "./parts.ts";

/**
 * The most that a line of the protocol, or the bytes after one, may hold. A request with pictures fits many times over.
 *
 * @reference Agents
 */
const MAX_BYTES = 64 * 2 ** 20;
const NEWLINE = 10;

const askSchema = z.object({
  arrays: z.array(z.object({
    path: z.array(z.union([z.string(), z.int()])).min(1),
    dtype: z.literal("uint8"),
    shape: z.tuple([z.int().min(0).max(MAX_BYTES)]),
  })),
});

/** A message as it is written to a stream: a line of JSON, and then the bytes of each typed array that it lists. */
export function toFrame(message: object): { line: string; bytes: Uint8Array[] } {
  const arrays: object[] = [];
  const bytes: Uint8Array[] = [];
  const plain = replaceParts(message, (part, path) => {
    if (!ArrayBuffer.isView(part)) return undefined;
    const array = part as Uint8Array;
    const dtype = array[Symbol.toStringTag].replace(/Big|Clamped|Array/g, "").toLowerCase();
    arrays.push({ path: [...path], dtype, shape: shapeOf(array) });
    bytes.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return null;
  });
  return { line: `${JSON.stringify(bytes.length > 0 ? { ...plain, arrays } : plain)}\n`, bytes };
}

/** A line, with what it holds as JSON or why it is not JSON. */
export interface Frame {
  readonly line: string;
  readonly json?: unknown;
  readonly error?: unknown;
}

function parseLine(line: string): Frame {
  try {
    return { line, json: JSON.parse(line) };
  } catch (error) {
    return { line, error };
  }
}

/** Yields how many bytes it wants next, or undefined for a line. Only an `ask` has bytes, as a log may hold any JSON. */
function* parseFrames(hear: (frame: Frame) => void): Generator<number | undefined, never, Buffer> {
  while (true) {
    const frame = parseLine((yield).toString().slice(0, -1));
    const { json } = frame;
    if (json instanceof Object && "arrays" in json && "type" in json && json.type === "ask") {
      const { data, error } = askSchema.safeParse(json);
      if (!data) throw new TypeError(explain(error, json));
      for (const { path, shape } of data.arrays) {
        const bytes = new Uint8Array(yield shape[0]);
        updatePart(json, path, () => bytes);
      }
    }
    hear(frame);
  }
}

/** Makes a reader of what an agent wrote, in chunks of any size. It throws if the stream can be followed no further. */
export function frameReader(hear: (frame: Frame) => void): (chunk: Buffer) => void {
  const parser = parseFrames(hear);
  let wanted = parser.next().value;
  let held: Buffer[] = [];
  let heldBytes = 0;
  return (chunk) => {
    let at = 0;
    while (true) {
      const end = wanted === undefined ? chunk.indexOf(NEWLINE, at) + 1 || Infinity : at + wanted - heldBytes;
      if (end > chunk.length) break;
      const last = chunk.subarray(at, end);
      wanted = parser.next(held.length > 0 ? Buffer.concat([...held, last]) : last).value;
      held = [];
      heldBytes = 0;
      at = end;
    }
    if (at < chunk.length) held.push(chunk.subarray(at));
    heldBytes += chunk.length - at;
    if (heldBytes > MAX_BYTES) throw new RangeError(`a line may have at most ${MAX_BYTES} bytes`);
  };
}
