import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readLines, readText, tempDir, tempFile, write } from "../support/files.ts";
import { hasEnded } from "../support/processes.ts";
import { agentFile, assertRefused, launch, resume, room, run, spawn, watchStderr } from "../support/run.ts";

const LATE = "The agent did not settle on an action within 1 s";
/** Blocks its thread as an endless loop does, but leaves the core to other tests. */
const BLOCK = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";

/** Long enough to be driven on a watched worker. A short run keeps the agent on a thread apart from its episode. */
const longRoom = () => room({ testCase: { timeLimitS: 600 } });

/** It asks its twin, notes and rechecks, and runs `fail` in the third recheck of its first episode. */
const busyAgent = (fail) =>
  tempFile(
    "busy.ts",
    `const mark = import.meta.filename + ".mark";
    const isFirst = () => { try { return Deno.mkdirSync(mark) ?? true; } catch { return false; } };
    export default { needs: [], twin: () => ({ go: { type: "noul", noul: 1 } }),
    start: ({ ask, note }) => { let made = 0; return async () => {
      note("asking");
      await ask({ state: { made }, questions: { go: { type: "noul", instructions: "Go?" } } });
      const action = { kind: "drive", forwardMps: 0.3, turnRadps: 0.1, holdS: 0.2, overlaps: true, debug: 1 };
      const recheck = async () => { if (++made === 3 && isFirst()) { note("last"); ${fail} } return action; };
      return made > 4 ? { kind: "give_up" } : { ...action, recheck };
    }; } };`,
  );

Deno.test("an agent that hangs leaves the recording of one that throws there, and the run goes on", async () => {
  const recordings = async (fail, scene) => {
    const options = { scenes: [scene], seeds: 2, models: ["scripted"], latency: 0.3, agentTimeoutS: 1 };
    const { dir, results } = await run({ agents: [busyAgent(fail)], ...options });
    assert.deepEqual(results.map(({ outcome }) => outcome), ["agent_fault", "gave_up"]);
    return results.map(({ episode }) => readText(dir, episode, "recording.jsonl"));
  };
  const thrown = await recordings(`throw ${JSON.stringify(LATE)};`, room());
  assert.deepEqual(await recordings(`await new Promise((go) => setTimeout(go)); ${BLOCK};`, longRoom()), thrown);
});

Deno.test("the processes that an agent starts end when it is late", async () => {
  const pids = join(tempDir(), "pids");
  const script = JSON.stringify(["-c", `sleep 60 & echo $! >> "${pids}"; echo; wait`]);
  const agent = agentFile(`async () => {
    const child = (await import("node:child_process")).spawn("sh", ${script});
    await new Promise((go) => child.stdout.once("data", go));
    await new Deno.Command("sh", { args: ${script}, stdout: "piped" }).spawn().stdout.getReader().read();
    ${BLOCK};
  }`);
  const { results } = await run({ agents: [agent], scenes: [longRoom()], agentTimeoutS: 2 });
  assert.equal(results[0].outcome, "agent_fault");
  assert.deepEqual(await Promise.all(readText(pids).trim().split("\n").map(hasEnded)), [true, true]);
});

Deno.test("an endless loop is cut off, though it follows a wait for a timer and a file", async () => {
  await Promise.all([room(), longRoom()].map(async (scene) => {
    const turns = tempFile("turns", "");
    const agent = agentFile(`() => async () => {
      await new Promise((go) => setTimeout(go, 5));
      await Deno.stat(".");
      for (;;) {
        Deno.writeTextFileSync(${JSON.stringify(turns)}, ".", { append: true });
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
    }`);
    assert.equal((await run({ agents: [agent], scenes: [scene], agentTimeoutS: 1 })).results[0].message, LATE);
    let seen = "";
    for (let tries = 0; seen !== readText(turns); tries++) {
      assert.ok(tries < 30, "it is still looping");
      seen = readText(turns);
      await sleep(500);
    }
    assert.notEqual(seen, "");
  }));
});

Deno.test("a later run or resume in the same process sees an edit to the agent", async () => {
  const dir = tempDir();
  const agent = join(dir, "mine.ts");
  const edit = (kind, needs) => {
    write(join(dir, "kind.ts"), `export const kind = "${kind}";`);
    write(
      agent,
      `import { kind } from "./kind.ts"; export default { needs: ${needs}, start: () => () => ({ kind }) };`,
    );
  };
  edit("give_up", "[]");
  const first = await run({ agents: [agent], scenes: [room()] });
  edit("finish", "[]");
  await assertRefused(() => resume(first.dir), /source of the agent "mine" has changed/);
  edit("finish", '["map"]');
  const { results, summary } = await run({ agents: [agent], scenes: [room()] });
  assert.deepEqual([results[0].outcome, summary.arms[0].isPrivileged], ["false_stop", true]);
});

const STUCK = {
  "stuck.ts": `let episodes = 0;
    export default { needs: [], start: () => () => {
      if (++episodes === 1) return { kind: "give_up" };
      console.error("stuck " + new Deno.Command("sleep", { args: ["60"], stderr: "null" }).spawn().pid);
      ${BLOCK};
    } };`,
  "stuck.py": `import subprocess, time
needs = []
episodes = []
def start(context):
    episodes.append(1)
    if len(episodes) > 1:
        print("stuck", subprocess.Popen(["sleep", "60"]).pid)
        time.sleep(600)
    return lambda observation: {"kind": "give_up"}`,
};

for (const [name, source] of Object.entries(STUCK)) {
  Deno.test(`Ctrl-C does not wait for ${name}, and ends what it started`, async () => {
    const out = tempDir();
    const flags = ["--seeds", "2", "--agent-timeout", "600", "--no-baselines", "--out", out];
    const child = spawn([
      "eval",
      "--agent",
      tempFile(name, source),
      "--scene",
      tempFile("r.json", longRoom()),
      ...flags,
    ]);
    const stderr = watchStderr(child);
    const [, pid] = (await stderr.until(/stuck \d+\n/)).trim().split(" ");
    child.kill("SIGINT");
    await stderr.until(/Stopping/);
    assert.equal((await child.status).code, 3);
    assert.deepEqual(readLines(out, "results.jsonl").map(({ success }) => success), [false, null]);
    assert.ok(await hasEnded(pid));
  });
}

Deno.test("a start that fails in every episode is named, and one that fails in some is only scored", async () => {
  const options = { scenes: [longRoom()], seeds: 2 };
  const always = agentFile(`() => { throw new Error("no weights"); }`, [], "always");
  const once = agentFile(`() => { if (globalThis.ran) return () => ({ kind: "give_up" }); throw globalThis.ran = 1; }`);
  assert.deepEqual((await run({ agents: [always, once], ...options })).failedToStart, ["always"]);
});

Deno.test("a start that always hangs is named, and a first decision that hangs is only scored", async () => {
  const python = (name, body) => tempFile(`${name}.py`, `import time\nneeds = []\ndef start(context): ${body}`);
  const inThreads = [agentFile(`() => ${BLOCK}`, [], "setup"), agentFile(`() => () => ${BLOCK}`, [], "first")];
  const inProcesses = [python("setup", "time.sleep(600)"), python("first", "return lambda _: time.sleep(600)")];
  const hostings = [[inThreads, room()], [inThreads, longRoom()], [inProcesses, room()]];
  await Promise.all(hostings.map(async ([agents, scene]) => {
    const { results, failedToStart } = await run({ agents, scenes: [scene], agentTimeoutS: 1 });
    assert.deepEqual([results.map(({ outcome }) => outcome), failedToStart], [["agent_fault", "agent_fault"], [
      "setup",
    ]]);
  }));
});

Deno.test("Python: a class pickled from __main__ loads, prints name their case, and a traceback keeps its lines", async () => {
  const cwd = tempDir();
  write(
    join(cwd, "policy.py"),
    `import logging, pickle; logging.basicConfig()
needs = []
class Actor: pass
if __name__ == "__main__": open("ran_as_script", "w")
actor = pickle.loads(b"c__main__\\nActor\\n)R.")
def start(context):
    print('{"type": "action"} 100%s', type(actor).__name__, end=""); logging.error("logged")
    open("weights.pt")`,
  );
  const flags = ["--scene", tempFile("room.json", room()), "--no-baselines"];
  const { code, stdout, stderr } = await launch(["eval", "--agent", "policy.py", ...flags], { cwd });
  assert.deepEqual([code, existsSync(join(cwd, "ran_as_script"))], [2, false]);
  assert.match(stderr, /^\[room\/go, seed 0\] \{"type": "action"\} 100%s Actor$/m);
  assert.match(stderr, /^\[room\/go, seed 0\] ERROR:root:logged$/m);
  assert.match(stderr, /"start" failed in every episode: FileNotFoundError/);
  assert.match(stdout, /^ +File ".*policy\.py", line 8, in start\n +open\("weights\.pt"\)$/m);
});

Deno.test("a JSON log line is passed on, even with a type of its own", async () => {
  const script = tempFile(
    "logs.sh",
    `echo '{"type":"agent","needs":[]}'
    while read -r line; do case $line in *observation*)
      echo '{"type":"metric","loss":1}'; echo '{"type":"metric","loss":NaN}'
      echo '{"type":"action","action":{"kind":"give_up"}}';;
    esac; done`,
  );
  const flags = ["--scene", tempFile("room.json", room()), "--no-baselines", "--json"];
  const { stdout, stderr } = await launch(["eval", "--agent", `exec:sh "${script}"`, ...flags]);
  assert.deepEqual(JSON.parse(stdout).arms[0].outcomes, { gave_up: 1 });
  assert.match(stderr, /\{"type":"metric","loss":1\}\n.*"loss":NaN\}/);
});
