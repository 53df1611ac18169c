import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { merge } from "../../lib/evaluate/mod.ts";
import { commitAll } from "../support/checkout.ts";
import { readJson, readLines, readText, ROOT, tempDir, write } from "../support/files.ts";
import { cli, isComplete, resume, run } from "../support/run.ts";
import { editManifest, lanes } from "../support/shards.ts";

const OPTIONS = { agents: ["typesafe_policy"], models: ["scripted"], scenes: [lanes(2), lanes(2, "hall")], seeds: 2 };
const fresh = () => join(tempDir(), "merged");

async function shards(count, options = {}) {
  const dirs = [];
  for (let index = 1; index <= count; index++) {
    dirs.push((await run({ ...OPTIONS, ...options, shard: { index, count } })).dir);
  }
  return dirs;
}

Deno.test("three shards merge into the files of one run, in any order", async () => {
  const whole = await run({ ...OPTIONS, baselines: true });
  const [a, b, c] = await shards(3, { baselines: true });
  const inOrder = fresh();
  const shuffled = fresh();
  assert.equal((await cli(["merge", "--out", inOrder, a, b, c])).code, 0);
  assert.deepEqual((await merge([c, a, b], shuffled)).missing, []);
  for (const out of [inOrder, shuffled]) {
    for (const name of ["results.jsonl", "results.csv", "summary.json", "summary.md"]) {
      assert.equal(readText(out, name), readText(whole.dir, name), name);
    }
  }
});

Deno.test("merge takes empty shards, and does not miss them", async () => {
  const dirs = await shards(3, { scenes: [lanes(1)] });
  for (const given of [dirs, dirs.slice(0, 2)]) {
    const { results, missing } = await merge(given, fresh());
    assert.deepEqual([results.filter(({ success }) => success !== null).length, missing], [2, []]);
  }
});

Deno.test("merge names a missing shard, and a resume then runs its episodes", async () => {
  const [a, , c] = await shards(3);
  const out = fresh();
  const { code, stderr } = await cli(["merge", "--out", out, a, c]);
  assert.equal(code, 3);
  assert.match(stderr, /Missing 1 shard: 2\/3\nIncomplete: 3 of 8/);
  assert.equal(readLines(out, "results.jsonl").filter(({ success }) => success === null).length, 3);
  assert.equal(readJson(out, "run.json").options.shard, undefined);
  assert.ok(isComplete(await resume(out)));
  assert.equal(readText(out, "results.jsonl"), readText((await run(OPTIONS)).dir, "results.jsonl"));
});

Deno.test("merge refuses duplicates and mismatches by name, and writes nothing", async () => {
  const [a, b] = await shards(2);
  const original = readText(b, "run.json");
  const out = fresh();
  await assert.rejects(merge([a, b, a], out), /duplicates: both are shard 1\/2/);
  for (
    const [edit, message] of [
      [({ options }) => options.shard.count = 3, /the shard count: 2 against 3/],
      [({ options }) => options.latency = 1, /the option "latency": none against 1/],
      [({ arms }) => arms.push({ ...arms[0], name: "extra" }), /the arms: .*extra/],
      [({ arms }) => arms[0].sourceHash = "0", /"sourceHash" of the arm "typesafe_policy@scripted"/],
      [({ scenes }) => scenes[1].sha256 = "0", /"sha256" of the scene "hall"/],
    ]
  ) {
    editManifest(b, edit);
    await assert.rejects(merge([a, b], out), message);
    write(join(b, "run.json"), original);
  }
  write(join(b, "scenes/hall.json"), lanes(3, "hall"));
  await assert.rejects(merge([a, b], out), /hall.json" as it has changed/);
  assert.ok(!existsSync(out));
});

Deno.test("merge ignores what varies between machines, and never overwrites a run", async () => {
  const [a, b] = await shards(2);
  editManifest(b, ({ options, arms, scenes }) => options.apiKeyEnv = arms[0].file = scenes[0].file = "OTHER");
  assert.deepEqual((await merge([a, b], fresh())).missing, []);
  await assert.rejects(merge([a, b], a), /in use/);
});

Deno.test("merge refuses shards that different code of naveval's made", async () => {
  const lib = join(tempDir(), "lib");
  cpSync(join(ROOT, "lib"), lib, { recursive: true });
  const module = pathToFileURL(join(lib, "evaluate/plan/code_hash.ts"));
  const hashOfCopy = async (version) => (await import(`${module}?${version}`)).codeHash();
  const [first, second] = await shards(2);
  assert.equal(readJson(first, "run.json").codeHash, await hashOfCopy("same"));
  Deno.writeTextFileSync(join(lib, "world/simulator/slide.ts"), "// An edit.\n", { append: true });
  const edited = await hashOfCopy("edited");
  editManifest(second, (manifest) => manifest.codeHash = edited);
  const { code, stderr } = await cli(["merge", first, second, "--out", tempDir()]);
  assert.equal(code, 2);
  assert.match(stderr, /differ in naveval's code/);
});

Deno.test("run.json records the revision of the user's own repository", async () => {
  const dir = tempDir();
  const git = await commitAll(dir);
  await cli("eval --agent random --limit 1 --no-baselines --out runs/a".split(" "), { cwd: dir });
  assert.equal(readJson(dir, "runs/a/run.json").projectRevision, (await git("rev-parse", "HEAD")).stdout.trim());
});
