import assert from "node:assert/strict";
import { join } from "node:path";
import { readLines, readText, tempDir, tempFile } from "../support/files.ts";
import { hasEnded, isRunning } from "../support/processes.ts";
import { agentFile, launch, room, run, spawn, watchStderr } from "../support/run.ts";

/** Short runs give the agent a thread apart from its episode, and long ones a watched worker. */
const SCENES = [room(), room({ testCase: { timeLimitS: 600 } })];

const pidsIn = (file) => readText(file).trim().split("\n");
const background = (pids) => `sleep 60 >/dev/null 2>&1 & echo $! >> '${pids}'`;

Deno.test("what a TypeScript agent leaves running ends with evaluate(), however it was started", async () => {
  const own = new Deno.Command("sleep", { args: ["60"] }).spawn();
  for (const scene of SCENES) {
    const pids = join(tempDir(), "pids");
    const agent = tempFile(
      "starter.ts",
      `import { exec, execSync, spawnSync } from "node:child_process";
      const line = ${JSON.stringify(background(pids))};
      const args = ["-c", line];
      execSync(line);
      export default { needs: [], start: () => async () => {
        await new Deno.Command("sh", { args }).output();
        new Deno.Command("sh", { args, clearEnv: true }).outputSync();
        await Deno.spawn("sh", args).status;
        await Deno.spawnAndWait("sh", { args });
        Deno.spawnAndWaitSync("sh", args);
        spawnSync("sh", args, { env: { PATH: Deno.env.get("PATH") } });
        await new Promise((go) => exec(line, go));
        return { kind: "give_up" };
      } };`,
    );
    assert.equal((await run({ agents: [agent], scenes: [scene] })).results[0].outcome, "gave_up");
    assert.ok(pidsIn(pids).length >= 9);
    assert.deepEqual(pidsIn(pids).filter(isRunning), []);
  }
  assert.ok(isRunning(String(own.pid)));
  own.kill();
  await own.status;
});

Deno.test("a late agent's blocking call is ended, and it can start no other", async () => {
  for (const scene of SCENES) {
    const pids = join(tempDir(), "pids");
    const args = JSON.stringify(["-c", `echo $$ >> '${pids}'; exec sleep 60`]);
    const agent = agentFile(`() => () => { for (;;) new Deno.Command("sh", { args: ${args} }).outputSync(); }`);
    assert.equal((await run({ agents: [agent], scenes: [scene], agentTimeoutS: 1 })).results[0].outcome, "agent_fault");
    assert.deepEqual(pidsIn(pids).map(isRunning), [false]);
  }
});

Deno.test("a Python agent's child ends with the run, though it has a session of its own", async () => {
  const pids = join(tempDir(), "pids");
  const agent = tempFile(
    "daemon.py",
    `import subprocess
needs = []
subprocess.run(${JSON.stringify(background(pids))}, shell=True, start_new_session=True)
def start(context): return lambda _: {"kind": "give_up"}`,
  );
  await run({ agents: [agent], scenes: [room()] });
  assert.deepEqual(pidsIn(pids).map(isRunning), [false]);
});

const WAIT = 'sleep 60 >/dev/null 2>&1 & sleep 0.3; echo "waits $!" >&2; wait';
const WAITERS = {
  TypeScript: () =>
    agentFile(`() => () => new Deno.Command("sh", { args: ["-c", '${WAIT}'], stderr: "inherit" }).outputSync()`),
  "exec:": () => `exec:echo '{"type":"agent","needs":[]}'; ${WAIT}`,
};

for (const [kind, agent] of Object.entries(WAITERS)) {
  for (const signal of ["SIGINT", "SIGKILL"]) {
    Deno.test(`the processes of an agent in ${kind} end when naveval gets ${signal}`, async () => {
      const child = spawn(["eval", "--agent", agent(), "--scene", tempFile("room.json", room()), "--no-baselines"]);
      const [, pid] = (await watchStderr(child).until(/waits \d+\n/)).match(/waits (\d+)/);
      child.kill(signal);
      await child.status;
      assert.ok(await hasEnded(pid));
    });
  }
}

Deno.test("a Ctrl-C that reaches a blocking call's process too is not scored as the agent's fault", async () => {
  const calls = [
    '(await import("node:child_process")).execFileSync("sh", args)',
    'new Deno.Command("sh", { args }).outputSync()',
  ];
  await Promise.all(calls.map(async (call) => {
    const agent = agentFile(`() => async () => { const args = ["-c", "kill -INT " + Deno.pid + " $$"]; ${call}; }`);
    const out = tempDir();
    await launch(["eval", "--agent", agent, "--scene", tempFile("room.json", room()), "--no-baselines", "--out", out]);
    assert.deepEqual(readLines(out, "results.jsonl").map(({ success }) => success), [null]);
  }));
});
