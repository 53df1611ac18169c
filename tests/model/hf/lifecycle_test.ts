import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { askAgain, checkUp, forecast, merge } from "../../../lib/evaluate/mod.ts";
import { modelSpec } from "../../../lib/model/mod.ts";
import { assertNear, readJson, readLines, ROOT, tempDir, tempFile, write } from "../../support/files.ts";
import {
  assertRefused,
  assertReplays,
  isComplete,
  launch,
  resume,
  room,
  run,
  spawn,
  watchStderr,
} from "../../support/run.ts";
import { modelServer, pick } from "../../support/server.ts";
import { asker, sceneFile } from "./support.ts";

function script(text) {
  const file = tempFile("python", `#!/bin/sh\n${text}\n`);
  Deno.chmodSync(file, 0o755);
  return file;
}

const stubServer = join(import.meta.dirname, "stub_server.py");
const python = script(`shift 2; PYTHONPATH="${join(ROOT, "lib/python")}" exec python3 -B "${stubServer}" "$@"`);

function stubModel(revision) {
  const folder = tempDir();
  const file = write(join(folder, "weights"), revision);
  const log = join(folder, "starts.jsonl");
  return { name: `hf:${file}`, file, starts: () => existsSync(log) ? readLines(log) : [] };
}

const optionsFor = ({ name }, rest) => ({ agents: [asker], scenes: [sceneFile], models: [name], python, ...rest });
/** One call an episode, from an agent that needs no thread. */
const BRIEF = { agents: ["typesafe_policy"], scenes: [room({ testCase: { timeLimitS: 0.5 } })], seeds: 2 };
const flagsFor = ({ name }) => ["eval", "--agent", asker, "--scene", sceneFile, "--model", name, "--python", python];

function isRunning({ pid }) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

Deno.test("modelSpec() gives an hf: model none of the server flags, unless its entry has an address", () => {
  const flags = { api: "chat", baseUrl: "http://127.0.0.1:1", apiKeyEnv: "MY_KEY", concurrency: 8 };
  const { api, baseUrl, apiKeyEnv, concurrency, timeoutS } = modelSpec("hf:a/b", flags);
  assert.deepEqual([api, baseUrl, apiKeyEnv, concurrency, timeoutS], ["systemone", undefined, undefined, 1, 3600]);
  assert.ok(!modelSpec("far", { namedModels: { far: { model: "hf:a/b", baseUrl: flags.baseUrl } } }).isLocal);
});

Deno.test("hf: models run beside a server, each loaded once, free, with no key, and ended with the run", async () => {
  await using server = modelServer(() => ({ way: pick("bed"), done: { noul: 1 }, speed: { score: 0 } }));
  const models = [stubModel("one"), stubModel("two")];
  const modelsFile = tempFile("models.json", { second: { model: models[1].name }, far: { usdPerMillionInput: 1 } });
  const out = tempDir();
  const { code, stderr } = await launch([
    ...flagsFor(models[0]),
    ...["--models", modelsFile, "--model", "second", "--model", "far", "--seeds", "3", "--no-baselines"],
    ...["--base-url", server.url, "--api-key-env", "MY_KEY", "--max-cost", "1", "--out", out],
  ], { env: { MY_KEY: "secret-key", HTTP_PROXY: server.url, NO_PROXY: "", no_proxy: "" } });
  assert.equal(code, 0, stderr);
  assert.doesNotMatch(stderr, /has no "hf:/);
  assert.deepEqual(server.received.map(({ body }) => body.model), ["far", "far", "far"]);
  const starts = models.flatMap((model) => model.starts());
  assert.deepEqual(starts.map((start) => [start.key, isRunning(start)]), [[null, false], [null, false]]);
  assert.ok(starts.every(({ hasEmptyStdin }) => hasEmptyStdin));
  const results = readLines(out, "results.jsonl").filter(({ seed }) => seed === 0);
  assert.deepEqual(results.map(({ model, costUsd }) => [model, costUsd > 0]), [
    [`${models[0].name}@one (loglik-1, float32)`, false],
    [`${models[1].name}@two (loglik-1, float32)`, false],
    ["loopback-1", true],
  ]);
  await assertReplays(out);
  assert.deepEqual(models.map((model) => model.starts().length), [1, 1]);
});

Deno.test("doctor and a replay with --model ask an hf: model, and a dry run does not", async () => {
  const model = stubModel("one");
  await forecast(optionsFor(model));
  assert.deepEqual(model.starts(), []);
  const [{ call }] = await Array.fromAsync(checkUp({ models: [model.name], python }));
  assertNear(call.answers.way.probabilities.ahead, 1 / (1 + Math.exp(-1)));
  assert.deepEqual([call.costUsd, call.events], [0, []]);
  const { dir } = await run(optionsFor(model));
  const { tallies } = await askAgain(dir, model.name, { python, out: tempDir() });
  assert.deepEqual(tallies.map(({ agreed }) => agreed), [1, 1, 1]);
  assert.deepEqual(model.starts().map(isRunning), [false, false, false]);
});

Deno.test("a resume and a merge refuse other weights", async () => {
  const model = stubModel("one");
  const { dir } = await run(optionsFor(model, { ...BRIEF, maxCalls: 1 }));
  const shard = (index) => run(optionsFor(model, { ...BRIEF, shard: { index, count: 2 } }));
  const first = await shard(1);
  write(model.file, "two");
  await assertRefused(resume(dir, { python }), /its weights changed from one to two/);
  await assertRefused(merge([first.dir, (await shard(2)).dir], tempDir()), /its weights changed from one to two/);
  write(model.file, "one");
  assert.ok(isComplete(await resume(dir, { python })));
  assert.equal(model.starts().at(-1).wanted, "one");
  assert.equal(readJson(dir, "run.json").weights[model.name].revision, "one");
});

Deno.test("a resume keeps to its run's precision, and neither it nor a merge mixes two", async () => {
  const model = stubModel("one");
  const told = (dtype) => script(`NAVEVAL_HF_DTYPE=${dtype} exec "${python}" "$@"`);
  const { dir } = await run(optionsFor(model, { ...BRIEF, maxCalls: 1, python: told("bfloat16") }));
  await assertRefused(resume(dir, { python: told("float32") }), /its precision changed from bfloat16 to float32/);
  const { results } = await resume(dir, { python });
  assert.deepEqual(results.map((result) => result.model), Array(2).fill(`${model.name}@one (loglik-1, bfloat16)`));
  const shard = async (index, python) =>
    (await run(optionsFor(model, { ...BRIEF, shard: { index, count: 2 }, python }))).dir;
  const shards = [await shard(1, python), await shard(2, told("bfloat16"))];
  await assertRefused(merge(shards, tempDir()), /its precision changed from float32 to bfloat16/);
});

Deno.test("what an hf: model cannot do is one error, and never a score", async () => {
  const model = stubModel("one");
  await assertRefused(run(optionsFor(model, { python: join(tempDir(), "absent") })), /does not exist.*--python/);
  const withoutPackages = script('exec python3 -S "$@"');
  await assertRefused(run(optionsFor(model, { python: withoutPackages })), /-m pip install torch transformers$/);
  await assertRefused(run(optionsFor(stubModel("short"), { seeds: 9 })), /too long.*context length is 4 tokens/);
  const withImage = { agents: ["typesafe_costmap"], set: { evidence: ["image"] } };
  await assertRefused(run(optionsFor(model, withImage)), /reads text only/);
  const { results, stopped } = await run(optionsFor(stubModel("crashes"), { seeds: 2 }));
  assert.deepEqual(results.map(({ success }) => success), [null, null]);
  assert.match(stopped, /is lost: its process ended with exit code 7/);
});

Deno.test("a load that fails leaves no run folder, and removes nothing that was there or was scored", async () => {
  const broken = stubModel("broken");
  const cwd = tempDir();
  const { code, stderr } = await launch(flagsFor(broken), { cwd });
  assert.deepEqual([code, readdirSync(cwd)], [2, []]);
  assert.match(stderr, /^Cannot load the model .* as it is broken\n$/);

  const refused = (options) => assertRefused(run(optionsFor(broken, options)), /it is broken$/);
  await refused({ out: join(cwd, "new/run"), seeds: 2 });
  await refused({ out: cwd });
  assert.deepEqual(readdirSync(cwd), []);
  write(join(cwd, ".lock"), "");
  write(join(cwd, "scenes/mine.json"), "{}");
  await refused({ out: cwd });
  assert.ok(existsSync(join(cwd, "scenes/mine.json")) && !existsSync(join(cwd, "run.json")));

  const model = stubModel("one");
  const out = tempDir();
  await refused({ out, models: [model.name, broken.name] });
  assert.deepEqual(readLines(out, "results.jsonl").map(({ success }) => success), [false, null]);
  const replies = join(tempDir(), "replies");
  await assertRefused(askAgain(out, broken.name, { python, out: replies }), /it is broken$/);
  assert.ok(!existsSync(replies));
  await assertRefused(resume(out, { python }), /it is broken$/);
  assert.ok(existsSync(join(out, "report.html")));
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  Deno.test(`a model that is loading ends when naveval gets ${signal}`, async () => {
    const model = stubModel("hangs");
    const child = spawn([...flagsFor(model), "--no-baselines"]);
    await watchStderr(child).until(/hanging/);
    child.kill(signal);
    assert.equal((await child.status).code, signal === "SIGINT" ? 3 : 137);
    const [start] = model.starts();
    for (let tries = 0; tries < 100 && isRunning(start); tries++) await sleep(50);
    assert.ok(!isRunning(start));
  });
}
