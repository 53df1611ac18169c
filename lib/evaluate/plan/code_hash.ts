import { readdirSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../input/mod.ts";
import { ROOT } from "./git.ts";

let known: string | undefined;

/** A hash of the library's source, the same on every system and in every kind of install. */
export function codeHash(): string {
  if (known !== undefined) return known;
  const folder = join(ROOT, "lib");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => /\.(ts|py)$/.test(file));
  const texts = files.map((file) => file.replaceAll("\\", "/")).sort().map((file) =>
    Deno.readTextFileSync(join(folder, file))
  );
  known = sha256(texts.join("").replaceAll("\r\n", "\n")).slice(0, 16);
  return known;
}
