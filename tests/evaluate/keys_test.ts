import assert from "node:assert/strict";
import { cpSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { askAgain } from "../../lib/evaluate/mod.ts";
import { readJson, readText, tempDir, tempFile, walk } from "../support/files.ts";
import { assertRefused, isComplete, resume, room, run } from "../support/run.ts";
import { completion, modelServer } from "../support/server.ts";
import { REACHED, runPolicy } from "../support/services.ts";

const KEY = "plainwordsforakey";
Deno.env.set("KEYS_TEST_KEY", KEY);
const answering = (usage) => modelServer(() => completion(REACHED, usage));

function copyOf(dir) {
  const copy = join(tempDir(), "copy");
  cpSync(dir, copy, { recursive: true });
  return copy;
}

Deno.test("a key goes to a copied run's server only once both are named again", async () => {
  await using server = answering();
  const told = { baseUrl: server.url, apiKeyEnv: "KEYS_TEST_KEY" };
  const { dir } = await runPolicy(server, { ...told, seeds: 2, maxCalls: 1 });
  const copy = copyOf(dir);
  for (const options of [{}, { apiKeyEnv: told.apiKeyEnv }, { baseUrl: told.baseUrl }]) {
    await assertRefused(resume(copy, options), /add --base-url \S+ --api-key-env KEYS_TEST_KEY$/);
  }
  await assertRefused(askAgain(copy, "m", { out: tempDir() }), /did not begin in this very folder/);
  assert.equal(server.received.length, 1);
  assert.ok(isComplete(await resume(copy, told)));
  const moved = join(tempDir(), "moved");
  renameSync(dir, moved);
  assert.ok(isComplete(await resume(moved)));
  assert.deepEqual(server.received.map(({ headers }) => headers.get("authorization")), Array(3).fill(`Bearer ${KEY}`));
});

Deno.test("a run that was edited in its own folder, or that names a key in its models, must be told again", async () => {
  await using server = answering();
  const entry = { api: "chat", baseUrl: server.url };
  const modelsFile = tempFile("models.json", JSON.stringify({ m: entry }));
  const { dir } = await runPolicy(server, { modelsFile, maxCalls: 0 });
  const manifest = readJson(dir, "run.json");
  manifest.options.namedModels.m.apiKeyEnv = "KEYS_TEST_KEY";
  Deno.writeTextFileSync(join(dir, "run.json"), JSON.stringify(manifest));
  await assertRefused(resume(dir, { maxCalls: 1 }), /add --models with an entry "m"/);
  assert.ok(isComplete(await resume(dir, { modelsFile, maxCalls: 1 })));
  assert.equal(server.received[0].headers.get("authorization"), null);
});

Deno.test("a copied run cannot lift the cap", async () => {
  await using server = answering({ cost: 1 });
  const { dir } = await runPolicy(server, { seeds: 9, maxCostUsd: "none", maxCalls: 0 });
  assert.equal((await resume(copyOf(dir), { maxCalls: "none" })).stopped, "the cap of $5 is reached");
});

Deno.test("no file that holds a key is copied into a run", async () => {
  const project = tempDir();
  const files = {
    "keys.ts": 'export default "short";',
    "a.ts": `export default ["${KEY}"];`,
    "b.ts": 'export default () => fetch("x", { headers: { a: "sk-proj-Abcdefghijklmnopqrstuvwx" } });',
    "c.ts": 'export const apiKey: string = "hunter-two";',
    "d.ts": 'export default "9f86d081884c7d659a2feaa0c55ad015";',
    "plain.ts": 'export const apiKeyEnv = "OPENAI_API_KEY"; export const key = "left"; // A task-planner-for-the-robot',
  };
  const imports = Object.keys(files).map((name) => `import "./${name}";`).join("\n");
  files["mine.ts"] = `${imports} export default { needs: [], start: () => () => ({ kind: "give_up" }) };`;
  for (const [name, text] of Object.entries(files)) Deno.writeTextFileSync(join(project, name), text);
  const { dir } = await run({ agents: [join(project, "mine.ts")], scenes: [room()] });
  assert.deepEqual([...walk(join(dir, "agents"))].map((file) => basename(file)).sort(), ["mine.ts", "plain.ts"]);
  assert.ok([...walk(dir)].every((file) => !readText(file).includes(KEY)));

  const modelsFile = tempFile("models.json", JSON.stringify({ m: { extraBody: { api_key: KEY } } }));
  await assertRefused(runPolicy({ url: "http://127.0.0.1:1" }, { modelsFile }), /run.json would hold a key/);
});
