import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readJson, readText, tempDir, tempFile, write } from "../support/files.ts";
import { agentFile, finish, launch, room, run, spawn } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

Deno.test("any number of threads writes the same results", async () => {
  const options = {
    suites: ["traps", "arena"],
    agents: ["typesafe_drive"],
    models: ["scripted"],
    baselines: true,
    sample: 3,
    trace: false,
  };
  const [one, two] = [await run({ ...options, workers: 1 }), await run({ ...options, workers: 2 })];
  for (const name of ["results.jsonl", "summary.json"]) {
    assert.equal(readText(two.dir, name), readText(one.dir, name));
  }
});

/** Keeps each thread busy, so that a worker is sure to take some of the episodes. */
const SLOW = "await new Promise((resolve) => setTimeout(resolve, 100));";

Deno.test("workers are real threads, and keep an agent's logs out of the JSON", async () => {
  const agent = agentFile(
    `() => async () => { ${SLOW} console.error(globalThis.mark ??= "copy" + Math.random()); console.log("noise"); return { kind: "give_up" }; }`,
  );
  const args = [
    "--agent",
    agent,
    "--scene",
    tempFile("room.json", room()),
    "--seeds",
    "30",
    "--no-baselines",
    "--out",
    tempDir(),
  ];
  const { stdout, stderr } = await launch(["eval", ...args, "--workers", "2", "--json"]);
  assert.deepEqual(JSON.parse(stdout).arms[0].outcomes, { gave_up: 30 });
  assert.equal(new Set(stderr.match(/copy[\d.]+/g)).size, 2);
});

Deno.test("an agent that asks a model without saying so is held to the cap on any thread", async () => {
  await using server = modelServer(() => ({ q: { noul: 1 } }));
  const agent = agentFile(`({ ask }) => async () => { ${SLOW}
    await ask({ state: "s", questions: { q: { type: "noul", instructions: "?" } } });
    return { kind: "finish" };
  }`);
  const { summary, stopped } = await run({
    agents: [agent],
    scenes: [room()],
    seeds: 8,
    workers: 2,
    baseUrl: server.url,
    maxCalls: 5,
  });
  assert.deepEqual([server.received.length, summary.arms[0].scored], [5, 5]);
  assert.match(stopped, /cap of 5 calls/);
});

Deno.test("an agent that exits costs its episode, on any thread", async () => {
  const agent = agentFile(`() => async () => { ${SLOW} console.table([1]); Deno.exit(1); }`);
  const args = [
    "--agent",
    agent,
    "--scene",
    tempFile("room.json", room()),
    "--seeds",
    "6",
    "--no-baselines",
    "--out",
    tempDir(),
  ];
  const { code, stdout } = await launch(["eval", ...args, "--workers", "2", "--json"]);
  assert.deepEqual([code, JSON.parse(stdout).arms[0].outcomes], [0, { agent_fault: 6 }]);
});

Deno.test("Ctrl-C stops every thread within a few episodes, though none of them waits on anything", async () => {
  const cwd = tempDir();
  const agent = agentFile(`() => () => {
    Deno.writeTextFileSync(globalThis.mark ??= "thread" + crypto.randomUUID(), "");
    do Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    while (!Deno.readDirSync(".").some(({ name }) => name === "pressed"));
    return { kind: "finish" };
  }`);
  const flags = ["--seeds", "960", "--workers", "2", "--no-baselines", "--out", "run"];
  const child = spawn(["eval", "--agent", agent, "--scene", tempFile("room.json", room()), ...flags], { cwd });
  while ([...Deno.readDirSync(cwd)].filter(({ name }) => name.startsWith("thread")).length < 2) await sleep(20);
  child.kill("SIGINT");
  write(join(cwd, "pressed"), "");
  assert.equal((await finish(child)).code, 3);
  const { scored } = readJson(cwd, "run/summary.json").arms[0];
  assert.ok(scored >= 2 && scored < 30, `${scored} episodes ran`);
});
