import assert from "node:assert/strict";
import { join } from "node:path";
import { readLines, tempDir, tempFile, walk } from "../support/files.ts";
import { cli, room, spawn, watchStderr } from "../support/run.ts";

Deno.test("a command that is deep in work says so, and an interrupt still ends it", async () => {
  const suite = tempFile("endless.ts", "export default { scenes() { while (true); } };");
  const child = spawn(["eval", "--suite", suite]);
  const stderr = watchStderr(child);
  await stderr.until(/… \d+ s/);
  child.kill("SIGINT");
  await stderr.until(/Interrupted/);
  assert.equal((await child.status).success, false);
});

Deno.test("an interrupt leaves a long episode with no score, and writes the report", async () => {
  const scene = tempFile(
    "room.json",
    room({ stepS: 0.05, testCase: { goal: { point: [9, 3] }, arrivalM: 0.001, timeLimitS: 36_000 } }),
  );
  const agent = tempFile(
    "idle.ts",
    `export default { needs: [], start: () => { console.error("driving"); return () => ({ kind: "drive", forwardMps: 0, turnRadps: 0 }); } };`,
  );
  const out = tempDir();
  const child = spawn(["eval", "--agent", agent, "--scene", scene, "--no-baselines", "--out", out]);
  await watchStderr(child).until(/driving/);
  child.kill("SIGTERM");
  assert.equal((await child.status).code, 3);
  assert.equal(readLines(out, "results.jsonl")[0].message, "Stopped: interrupted");
});

Deno.test("--dry-run foretells the files and the disk space of the episodes", async () => {
  const args = ["eval", "--agent", "typesafe_drive", "--model", "scripted", "--limit", "2"];
  const out = tempDir();
  const { files, diskBytes } = JSON.parse((await cli([...args, "--dry-run", "--json"])).stdout);
  await cli([...args, "--out", out]);
  const sizes = [...walk(join(out, "episodes"))].map((file) => Deno.statSync(file).size);
  const ratio = diskBytes / sizes.reduce((sum, bytes) => sum + bytes);
  assert.deepEqual([files, ratio > 0.9 && ratio < 1.3], [sizes.length, true], `${ratio}`);
});
