import assert from "node:assert/strict";
import { join } from "node:path";
import { exec } from "../support/checkout.ts";
import { ROOT } from "../support/files.ts";
import { hasPackages, python } from "../support/python.ts";

const env = { PYTHONPATH: join(ROOT, "lib/python"), PYTHONDONTWRITEBYTECODE: "1", OMP_NUM_THREADS: "1" };

export async function assertPasses(args) {
  const { code, stderr } = await exec(import.meta.dirname, python, args, { ...env, NAVEVAL_DENO: Deno.execPath() });
  assert.equal(code, 0, stderr);
}

/** A test that runs the checks in a Python module of this folder. It is ignored without their packages. */
export function gymTest(name, module, ...packages) {
  Deno.test({ name, ignore: !hasPackages("gymnasium", ...packages) }, () => assertPasses(["-m", "unittest", module]));
}
