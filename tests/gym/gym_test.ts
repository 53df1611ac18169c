import assert from "node:assert/strict";
import { join } from "node:path";
import { exec } from "../support/checkout.ts";
import { ROOT } from "../support/files.ts";
import { hasPackages, python } from "../support/python.ts";

const env = { PYTHONPATH: join(ROOT, "lib/python"), PYTHONDONTWRITEBYTECODE: "1", OMP_NUM_THREADS: "1" };

async function assertPasses(args) {
  const { code, stderr } = await exec(import.meta.dirname, python, args, { ...env, NAVEVAL_DENO: Deno.execPath() });
  assert.equal(code, 0, stderr);
}

Deno.test("importing naveval needs only the standard library", () => assertPasses(["-S", "-c", "import naveval"]));

for (
  const [name, module, ...packages] of [
    ["the environment keeps Gymnasium's contract and the task's rules", "check_environment"],
    ["a batch does as Gymnasium's own vector environment does", "check_vector"],
    ["the environment shows what the camera sees", "check_camera"],
    ["a policy drives in eval as it did in training", "check_agent"],
    ["the environment keeps the legs, referee and measures of a task", "check_task"],
    ["a dead simulator is an exception, and none outlives Python", "check_process"],
    ["Stable-Baselines3 trains in the environment", "check_sb3", "stable_baselines3"],
    ["a wheel works outside the checkout", "check_wheel", "hatchling"],
  ]
) {
  Deno.test({ name, ignore: !hasPackages("gymnasium", ...packages) }, () => assertPasses(["-m", "unittest", module]));
}
