import assert from "node:assert/strict";
import { join } from "node:path";
import { readText, ROOT } from "../support/files.ts";
import { referencePages } from "./reference/pages.ts";

Deno.test("docs/reference says what the code does", async () => {
  const pages = await referencePages();
  const folder = join(ROOT, "docs/reference");
  assert.deepEqual([...Deno.readDirSync(folder)].map(({ name }) => name).sort(), Object.keys(pages).sort());
  const stale = Object.keys(pages).filter((name) => readText(folder, name) !== pages[name]);
  assert.deepEqual(stale, [], "Run: deno task reference");
});
