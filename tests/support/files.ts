import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DATA = join(ROOT, "../shared/data");

const scratch = Deno.makeTempDirSync({ prefix: "naveval test " });
addEventListener("unload", () => Deno.removeSync(scratch, { recursive: true }));

/** A new empty folder, with a space in its path. */
export const tempDir = () => Deno.makeTempDirSync({ dir: scratch });

export function write(path, content) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  if (content instanceof Uint8Array) Deno.writeFileSync(path, content);
  else Deno.writeTextFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

export const tempFile = (name, content) => write(join(tempDir(), name), content);
export const readText = (...path) => Deno.readTextFileSync(join(...path));
export const readJson = (...path) => JSON.parse(readText(...path));
export const readLines = (...path) => readText(...path).trim().split("\n").map((line) => JSON.parse(line));

export function* walk(dir) {
  for (const entry of Deno.readDirSync(dir)) {
    if (entry.isDirectory) yield* walk(join(dir, entry.name));
    else yield join(dir, entry.name);
  }
}

/** A test against outside data, which is ignored where that data is absent. */
export const dataTest = (name, fn) => Deno.test({ name, fn, ignore: !existsSync(DATA) });

export function assertNear(actual, expected, tolerance = 1e-9, what = "") {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} ${actual} is not within ${tolerance} of ${expected}`);
}
