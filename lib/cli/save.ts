import { dirname } from "node:path";
import { badInput, quote, reasonOf } from "../input/mod.ts";

/** Writes a file that the user named, and makes its folder. */
export function save(
  path: string,
  text: string,
  write: (path: string, text: string) => void = Deno.writeTextFileSync,
): void {
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    write(path, text);
  } catch (error) {
    throw badInput(new RangeError(`Cannot write ${quote(path)}: ${reasonOf(error)}`));
  }
}
