import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { merge } from "../../lib/evaluate/mod.ts";
import { readBytes, writeAdvice } from "../../lib/input/mod.ts";
import { grade } from "../../mod.ts";
import { readText, tempDir, tempFile, write } from "../support/files.ts";
import { cli, room, run, scriptedAgent } from "../support/run.ts";
import { lanes } from "../support/shards.ts";

const OPTIONS = { agents: ["typesafe_policy"], models: ["scripted"], scenes: [lanes(3)], baselines: true };

Deno.test("emptied, cut and missing shadows are rebuilt, and a damaged request is named", async () => {
  const { dir, results } = await run(OPTIONS);
  const before = readText(dir, "results.jsonl");
  const [emptied, cut, missing] = results.map(({ episode }) => join(dir, episode, "shadows.jsonl"));
  write(emptied, "");
  write(cut, readText(cut).slice(0, 50));
  Deno.removeSync(missing);
  write(join(dir, results[0].episode, "001-request.json"), "");
  const compared = await cli(["compare", dir, dir]);
  assert.match(compared.stderr, /lane0.*shadows\.jsonl" as it must have \d+ lines: it has 0/);
  const { code, stderr } = await cli(["grade", dir]);
  assert.deepEqual([code, stderr.match(/Rebuilt/g).length, readText(dir, "results.jsonl")], [0, 3, before]);
  assert.match(stderr, /001-request\.json.*it is empty/);
});

Deno.test("a garbled or emptied recording costs its episode alone, and it and a damaged response are named", async () => {
  const { dir, results } = await run({ ...OPTIONS, baselines: false });
  const before = readText(dir, "results.jsonl");
  const [garbled, emptied] = results.map(({ episode }) => join(dir, episode, "recording.jsonl"));
  write(garbled, readText(garbled).split("\n").with(6, '{"type":"st').join("\n"));
  write(emptied, "");
  write(join(dir, results[2].episode, "001-response.json"), "");
  const { stderr } = await cli(["grade", dir]);
  assert.match(stderr, /lane0.*\(line 7 [^]*lane1.*is not whole[^]*lane2.*001-response\.json.*it is empty/);
  await run({ out: dir, resume: true });
  assert.equal(readText(dir, "results.jsonl"), before);
});

Deno.test("grade runs no code of the user's to rebuild shadows, and a resume does", async () => {
  const { dir, results } = await run({ agents: [scriptedAgent([])], scenes: [room()], baselines: true });
  const file = join(dir, results[0].episode, "shadows.jsonl");
  const before = readText(file);
  write(file, "");
  assert.match((await cli(["grade", dir])).stderr, /shadows\.jsonl" is missing or damaged.*--resume rebuilds it/);
  await run({ out: dir, resume: true, baselines: true });
  assert.equal(readText(file), before);
});

Deno.test("a merge that is cut short leaves no run, and can be run again", async () => {
  const shards = [];
  for (const index of [1, 2]) shards.push(await run({ ...OPTIONS, baselines: false, shard: { index, count: 2 } }));
  const dirs = shards.map(({ dir }) => dir);
  const out = tempDir();
  const second = join(dirs[1], shards[1].results[0].episode);
  Deno.renameSync(second, `${second}.aside`);
  write(second, "not a folder");
  await assert.rejects(merge(dirs, out));
  assert.deepEqual(["episodes", "run.json"].map((name) => existsSync(join(out, name))), [true, false]);
  await assert.rejects(run({ out, resume: true }), /run the same merge again/);
  Deno.removeSync(second);
  Deno.renameSync(`${second}.aside`, second);
  await merge(dirs, out);
  assert.equal((await grade(out)).summary.arms[0].scored, 3);
});

Deno.test("a recording of several megabytes, with movers, is read back whole", async () => {
  const within = [4, 1, 9, 5];
  const movers = Array.from(
    { length: 40 },
    (_, i) => ({ id: `m${i}`, radiusM: 0.05, startWithin: within, wanderWithin: within }),
  );
  const agent = scriptedAgent([{ kind: "drive", forwardMps: 0, turnRadps: 0, holdS: 199 }]);
  const { dir, results: [result] } = await run({
    agents: [agent],
    scenes: [room({ movers, testCase: { timeLimitS: 200 } })],
  });
  const file = join(dir, result.episode, "recording.jsonl");
  assert.deepEqual([Deno.statSync(file).size > 3e6, result.durationS], [true, 199]);
  write(file, readText(file).slice(0, 2.5e6));
  assert.equal((await grade(dir)).results[0].outcome, "error");
  const endless = room({ movers, stepS: 0.01, testCase: { timeLimitS: 9000 } });
  await assert.rejects(
    run({ agents: [agent], scenes: [endless] }),
    /movers times its steps must be at most 20000000: got 40 × 900000/,
  );
});

Deno.test("messages about files point at the cause", async () => {
  assert.match(writeAdvice(new Error("Read-only file system (os error 30)")), /^The disk is read-only/);
  assert.match(writeAdvice(new Error("No space left on device (os error 28)")), /^Make room/);
  assert.throws(
    () => readBytes(tempFile("big", new Uint8Array(2 ** 20 + 1)), 2 ** 20),
    /1 MiB \(1,048,576 bytes\), and it holds 1,048,577 bytes/,
  );
  const cwd = tempDir();
  write(join(cwd, ".env"), Uint8Array.of(0xff, 0xfe, 65, 0));
  const listed = await cli(["list"], { cwd });
  assert.deepEqual([listed.code, listed.stderr], [0, ""]);
  assert.match((await cli(["doctor"], { cwd })).stderr, /\.env.*UTF-8.*\n.*there is no key/);
});

Deno.test("a run that was cut short before it cast its shadows is not called damaged", async () => {
  for (const options of [OPTIONS, { ...OPTIONS, agents: [scriptedAgent([])], models: undefined }]) {
    const { dir, results } = await run(options);
    Deno.removeSync(join(dir, results[0].episode, "shadows.jsonl"));
    Deno.removeSync(join(dir, results[1].episode), { recursive: true });
    assert.doesNotMatch((await cli(["grade", dir])).stderr, /shadows/);
    assert.equal(existsSync(join(dir, results[0].episode, "shadows.jsonl")), options === OPTIONS);
  }
});
