import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { readJson, ROOT, tempDir } from "../support/files.ts";
import { hasPackages, python } from "../support/python.ts";
import { assertReplays, launch } from "../support/run.ts";
import { asker, sceneFile } from "../model/hf/support.ts";

const ignore = !hasPackages("torch", "transformers", "peft", "PIL", "sentencepiece");

const env = { HF_HUB_OFFLINE: "1", NAVEVAL_HF_DEVICE: "cpu", OMP_NUM_THREADS: "1", NAVEVAL_HF_DTYPE: "" };

// Importing torch takes seconds, so the checks share one process, and the run uses a model that they built.
Deno.test({ name: "tiny models of each kind", ignore }, async (t) => {
  const cwd = tempDir();

  await t.step("score as a plain computation does", async () => {
    const { success, stderr } = await new Deno.Command(python, {
      args: ["-B", "-m", "unittest", "discover", "-s", join(ROOT, "tests/model/hf"), "-p", "check_*.py"],
      cwd,
      env: { ...env, PYTHONPATH: join(ROOT, "lib/python"), NAVEVAL_HF_DTYPE: "float32" },
    }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
  });

  await t.step("answer a run, which replays without them", async () => {
    const flags = ["--agent", asker, "--scene", sceneFile, "--model", "hf:./llama", "--no-baselines"];
    const { code, stdout, stderr } = await launch(["eval", ...flags, "--json"], { cwd, env });
    assert.deepEqual([code, stderr], [0, "1/1 episodes\n"]);
    const { dir, arms: [{ answeredBy }] } = JSON.parse(stdout);
    const { revision, dtype, device } = readJson(resolve(cwd, dir), "run.json").weights["hf:./llama"];
    assert.deepEqual(answeredBy, [`hf:./llama@${revision.slice(0, 12)} (loglik-1, float32)`]);
    assert.deepEqual([dtype, device], ["float32", "cpu"]);
    Deno.removeSync(join(cwd, "llama"), { recursive: true });
    await assertReplays(resolve(cwd, dir));
  });
});
