import assert from "node:assert/strict";
import { exec } from "../support/checkout.ts";
import { ROOT } from "../support/files.ts";

/** The modules that load with one, less those behind an `import()`. */
async function loadedWith(path) {
  const { roots, modules } = JSON.parse((await exec(ROOT, Deno.execPath(), ["info", "--json", path])).stdout);
  const loaded = new Set(roots);
  for (const url of loaded) {
    const { dependencies = [] } = modules.find(({ specifier }) => specifier === url) ?? {};
    for (const { code, isDynamic } of dependencies) if (code && !isDynamic) loaded.add(code.specifier);
  }
  return [...loaded];
}

Deno.test("the furniture is loaded to draw a frame, and not to start a command", async () => {
  const hasFurniture = async (path) => (await loadedWith(path)).some((url) => url.includes("/camera/furniture/"));
  assert.equal(await hasFurniture("lib/sensors/rendering.ts"), true);
  assert.equal(await hasFurniture("lib/cli/eval.ts"), false);
});

Deno.test("the command line loads the library only for the command that is run", async () => {
  const hasRunner = async (path) => (await loadedWith(path)).some((url) => url.includes("/lib/runner/"));
  assert.deepEqual([await hasRunner("lib/cli/main.ts"), await hasRunner("lib/cli/eval.ts")], [false, true]);
});
