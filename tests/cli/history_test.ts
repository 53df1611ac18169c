import assert from "node:assert/strict";
import { join } from "node:path";
import { readHistory, withRun } from "../../lib/grade/mod.ts";
import { readJson, readLines, readText, tempDir, tempFile } from "../support/files.ts";
import { cli, run } from "../support/run.ts";
import { lanes } from "../support/shards.ts";

const OPTIONS = { agents: ["greedy_bearing"], scenes: [lanes(3)] };

const first = await run(OPTIONS);

Deno.test("history grows by a run, and adding a run again changes nothing", async () => {
  const second = await run(OPTIONS);
  const cwd = tempDir();
  const add = ({ dir }) => cli(["history", dir, "--file", "kept/h.jsonl", "--markdown", "h.md"], { cwd });
  await add(second);
  await add(first);
  const text = readText(cwd, "kept/h.jsonl");
  assert.equal((await add(first)).code, 0);
  assert.equal(readText(cwd, "kept/h.jsonl"), text);
  assert.deepEqual(
    readLines(cwd, "kept/h.jsonl").map(({ createdAt, success, scored }) => [createdAt, success.mean, scored]),
    [first, second].map(({ dir }) => [readJson(dir, "run.json").createdAt, 1, 3]),
  );
  assert.equal(readText(cwd, "h.md").match(/^\| greedy_bearing .* 100% .* 3\/3 \|$/gm).length, 2);
  const resaved = tempFile("h.jsonl", `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`);
  assert.deepEqual(readHistory(resaved), readHistory(join(cwd, "kept/h.jsonl")));
});

Deno.test("history keeps apart the model versions that answered in one run", () => {
  const { dir, results } = first;
  const mixed = results.map((result, i) => ({ ...result, model: i ? "v2" : "v1", success: i > 0, costUsd: 0.25 }));
  const entries = withRun([], { manifest: readJson(dir, "run.json"), results: mixed });
  assert.deepEqual(entries.map(({ model, success, costUsd }) => [model, success.mean, costUsd]), [
    ["v1", 0, 0.25],
    ["v2", 1, 0.5],
  ]);
});

Deno.test("history leaves alone a file that is not a history", async () => {
  const { dir } = first;
  const file = join(dir, "results.jsonl");
  const before = readText(file);
  const { code, stderr } = await cli(["history", dir, "--file", file]);
  assert.deepEqual([code, readText(file)], [2, before]);
  assert.match(stderr, /line 1 of .*"createdAt"/);
});

Deno.test("history does not show a run with another robot as comparable", async () => {
  const hashOf = ({ dir, results }) => withRun([], { manifest: readJson(dir, "run.json"), results })[0].casesHash;
  assert.notEqual(hashOf(await run({ ...OPTIONS, robots: ["jackal"] })), hashOf(first));
});
