import { existsSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { sha256 } from "../input/mod.ts";
import { importsOf } from "./syntax.ts";

interface Source {
  readonly hash: string;
  readonly imports: readonly string[];
}

const SCRIPT_ENDINGS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];

/** A bundled module is loaded once for each process, so its first reading is the one that runs. */
const bundledSources = new Map<string, Promise<Source>>();

/** A file that cannot be parsed cannot run, so it leads to no other. */
function ignoreSyntaxError(error: unknown): string[] {
  if (error instanceof SyntaxError) return [];
  throw error;
}

async function readSource(path: string): Promise<Source> {
  const text = Deno.readTextFileSync(path).replaceAll("\r\n", "\n");
  const specifiers = SCRIPT_ENDINGS.includes(extname(path).toLowerCase())
    ? await importsOf(text, path).catch(ignoreSyntaxError)
    : [];
  const imports = specifiers.filter((other) => other.startsWith("./") || other.startsWith("../"))
    .map((other) => join(dirname(path), other));
  return { hash: sha256(text), imports: imports.filter((other) => extname(other) && existsSync(other)) };
}

/** A module and all that it imports by relative path, with a hash of them that is the same wherever they are kept. */
export async function readSources(path: string, isBundled = false): Promise<{ sources: string[]; hash: string }> {
  const files = new Set([path]);
  const hashes: string[] = [];
  for (const file of files) {
    const { hash, imports } =
      await (isBundled ? bundledSources.getOrInsertComputed(file, readSource) : readSource(file));
    hashes.push(hash);
    for (const other of imports) files.add(other);
  }
  return { sources: [...files], hash: sha256(hashes.join()).slice(0, 16) };
}
