import assert from "node:assert/strict";
import { join } from "node:path";
import { readJson, ROOT, tempDir, write } from "../support/files.ts";
import { launch, run } from "../support/run.ts";
import { lanes } from "../support/shards.ts";

// Other tests run these in their own process, which may do more.
Deno.test("each command that may only use files does its job with no other permission", async () => {
  const cwd = tempDir();
  const scene = write(join(cwd, "room.json"), lanes(4));
  write(join(cwd, "drive.csv"), ["time,x,y,yaw", "0,1,3,0", "1,1.5,3,0", "2,2,3,0"].join("\n"));
  const options = { agents: ["typesafe_policy"], models: ["scripted"], errorRate: 0.3, scenes: [scene] };
  await run({ ...options, out: join(cwd, "run") });
  await run({ ...options, shard: { index: 1, count: 1 }, out: join(cwd, "shard") });
  const commands = [
    "baselines run",
    "compare run run",
    "drive import drive.csv --scene room.json --case lane0 --out driven",
    "explain run --workers 1",
    "export run --format mcap --out exported",
    "grade run",
    "history run --file history.jsonl",
    "init",
    "merge shard --out merged",
    "report run",
    "scene draw room.json --out room.svg",
    "table run",
  ].map((line) => line.split(" "));
  const tasks = Object.entries(readJson(ROOT, "deno.json").tasks).filter(([, line]) => line.includes("-P=files"));
  assert.deepEqual(commands.map(([name]) => name), tasks.map(([name]) => name).sort());
  for (const args of commands) {
    const { code, stderr } = await launch(args, { cwd });
    assert.equal(code, 0, `${args[0]}: ${stderr}`);
  }
});
