import assert from "node:assert/strict";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readLines, readText, tempDir, tempFile, write } from "../support/files.ts";
import { agentFile, cli, finish, launch, room, run, spawn } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

const python = (decide, top = "", needs = ["goal"]) =>
  `needs = ${JSON.stringify(needs)}\n${top}\ndef start(context):\n    def decide(o):\n        ${
    decide.join("\n        ")
  }\n    return decide\n`;
const ARRIVES = [
  'if o["goal"]["rangeM"] < o["goal"]["arrivalM"]: return {"kind": "finish"}',
  'return {"kind": "drive", "forwardMps": 0.6, "turnRadps": 0, "holdS": 0.5}',
];
const processState = (pid) => new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid)] }).outputSync().stdout;

Deno.test("a Python policy and its TypeScript double give the same results, random draws included", async () => {
  const needs = ["goal", "scan", "seen", "map"];
  const py = tempFile(
    "py.py",
    python(
      [
        'if o["goal"]["rangeM"] < 1 and not o["goal"]["wallBetween"]: return {"kind": "finish"}',
        'turn = o["goal"]["bearingRad"] + context.random() - context.options["lean"] + (len(o["seen"]) + len(o["map"])) % 2',
        'return {"kind": "drive", "forwardMps": o["scan"]["rangesM"][90] / 2, "turnRadps": turn, "holdS": 2}',
      ],
      'options = {"lean": 0.5}',
      needs,
    ),
  );
  const ts = agentFile(
    `({ random }) => ({ goal, scan, seen, map }) => goal.rangeM < 1 && !goal.wallBetween ? { kind: "finish" } :
    { kind: "drive", forwardMps: scan.rangesM[90] / 2, turnRadps: goal.bearingRad + random() - 0.7 + (seen.length + map.length) % 2, holdS: 2 }`,
    needs,
  );
  const { results } = await run({ agents: [py, ts], suites: ["homes"], limit: 4, set: { lean: [0.7] }, workers: 2 });
  const facts = results.map(({ outcome, finalPose, decisions }) => [outcome, finalPose, decisions]);
  assert.deepEqual(facts.slice(0, 4), facts.slice(4));
  assert.equal(results.filter(({ pathM }) => pathM > 1).length, 8);
});

Deno.test("one process serves every episode, prints to standard error, has no key, and may ask the model", async () => {
  await using server = modelServer(() => ({ done: { noul: 1 } }));
  const agent = tempFile(
    "asker.py",
    python([
      'reply = context.ask({"state": os.environ.get("MY_KEY", "none"), "questions": {"done": {"type": "noul", "instructions": "Done?"}}})',
      'context.note("asked"); os.write(1, b"raw\\n")',
      'return {"kind": "finish" if reply["answers"]["done"]["noul"] else "give_up"}',
    ], 'import os\nasks_model = True\nprint("loaded")'),
  );
  const flags = ["--base-url", server.url, "--api-key-env", "MY_KEY", "--concurrency", "1", "--seeds", "3", "--json"];
  const scene = tempFile("room.json", room({ testCase: { timeLimitS: 1 } }));
  const { stdout, stderr } = await launch(["eval", "--agent", agent, "--scene", scene, ...flags], {
    env: { MY_KEY: "secret-key" },
  });
  const { dir, arms: [arm] } = JSON.parse(stdout || assert.fail(stderr));
  assert.deepEqual([arm.outcomes, stderr.match(/loaded/g).length], [{ false_stop: 3 }, 1]);
  assert.deepEqual(server.received.map(({ body }) => body.state), ["none", "none", "none"]);
  assert.match((await cli(["replay", dir])).stdout, /all are identical/);
});

Deno.test("an exception is a fault with its traceback, a hang costs one episode, and a lost process is an error", async () => {
  const outcomeOf = async (line) => {
    const agent = tempFile(
      "odd.py",
      python(
        [`if not os.path.exists(MARK): open(MARK, "w"); ${line}`, ...ARRIVES],
        'import os\nMARK = __file__ + ".mark"',
      ),
    );
    const { results } = await run({ agents: [agent], scenes: [room()], seeds: 2, agentTimeoutS: 2 });
    assert.equal(results[1].outcome, "arrived");
    return `${results[0].outcome}: ${results[0].message}`;
  };
  assert.match(await outcomeOf("1 / 0"), /^agent_fault: ZeroDivisionError.*Traceback.*odd\.py", line 6/s);
  assert.match(await outcomeOf("sum(iter(lambda: 0, 1))"), /^agent_fault: .* within 2 s/);
  assert.match(await outcomeOf("os._exit(7)"), /^error: .*exit code 7/);
});

Deno.test("a failed import or a missing interpreter stops the run before it begins", async () => {
  const cwd = tempDir();
  write(join(cwd, "mine.py"), "import no_such_package");
  const failed = await cli(["eval", "--agent", "mine.py"], { cwd });
  const missing = await cli(["eval", "--agent", "mine.py", "--python", "./no_python"], { cwd });
  assert.deepEqual([failed.code, missing.code, existsSync(join(cwd, "runs"))], [2, 2, false]);
  assert.match(failed.stderr, /ModuleNotFoundError: No module named 'no_such_package'/);
  assert.match(missing.stderr, /no_python" cannot be started: it does not exist/);
});

Deno.test("an exec: command drives, and a resume starts it only if the user names it", async () => {
  const cwd = tempDir();
  write(
    join(cwd, "stay.sh"),
    `echo $$ >> started; echo 'A banner'; echo '{"type":"agent","needs":[]}'
    while read -r line; do case $line in *observation*) echo '{"type":"action","action":{"kind":"give_up"}}';; esac; done`,
  );
  const agent = ["--agent", "exec:sh stay.sh"];
  await cli(["eval", ...agent, "--case", "couch", "--no-baselines", "--out", "run"], { cwd });
  assert.deepEqual(readLines(cwd, "run/results.jsonl").map(({ arm, outcome }) => [arm, outcome]), [[
    "stay",
    "gave_up",
  ]]);
  Deno.removeSync(join(cwd, "run/episodes"), { recursive: true });
  const refused = await cli(["eval", "--resume", "--out", "run"], { cwd });
  assert.deepEqual([refused.code, readLines(cwd, "started").length], [2, 1]);
  assert.match(refused.stderr, /add --agent "exec:sh stay.sh"/);
  assert.equal((await cli(["eval", "--resume", "--out", "run", ...agent], { cwd })).code, 0);
});

Deno.test("an interrupt leaves no process behind", async () => {
  const cwd = tempDir();
  write(
    join(cwd, "slow.py"),
    python(['open("pid", "w").write(str(os.getpid())); time.sleep(0.05)', ...ARRIVES], "import os, time"),
  );
  const child = spawn([
    "eval",
    "--agent",
    "slow.py",
    "--scene",
    tempFile("room.json", room()),
    "--seeds",
    "50",
    "--no-baselines",
  ], {
    cwd,
  });
  let pid = "";
  while (!pid) pid = await sleep(20).then(() => existsSync(join(cwd, "pid")) && readText(cwd, "pid"));
  child.kill("SIGINT");
  assert.equal((await finish(child)).code, 3);
  assert.match(new TextDecoder().decode(processState(pid)), /^(Z.*)?\s*$/);
});

/** An endless loop outlasts its episode by a little, so these agents run in a process of their own. */
async function resultsOfSpinning(agent, ...flags) {
  const out = tempDir();
  const scene = tempFile("room.json", room());
  await launch(["eval", "--agent", agent, "--scene", scene, "--no-baselines", "--out", out, ...flags]);
  return readLines(out, "results.jsonl");
}

Deno.test("an endless loop in TypeScript costs one episode, wherever it is", async () => {
  const starts = ["() => { for (;;); }", "() => () => { for (;;); }", "() => async () => { for (;;) await null; }"];
  const agents = starts.map((start, i) => agentFile(start, [], `spin${i}`));
  const others = [...agents.slice(1), "planner"].flatMap((agent) => ["--agent", agent]);
  const results = await resultsOfSpinning(agents[0], ...others, "--agent-timeout", "0.2");
  assert.deepEqual(results.map(({ outcome }) => outcome), ["agent_fault", "agent_fault", "agent_fault", "arrived"]);
  await assert.rejects(
    run({ agents: [tempFile("stuck.ts", "await new Promise(() => setInterval(() => {}, 99));")], agentTimeoutS: 1 }),
    /did not finish loading/,
  );
});

Deno.test("nothing that an agent writes corrupts --json, and a field of its own draws one warning", async () => {
  const agent = tempFile(
    "noisy.ts",
    `import process from "node:process";
    const shout = () => { console.log("a"); process.stdout.write("b"); Deno.stdout.writeSync(new Uint8Array([99])); };
    shout();
    export default { needs: [], start: () => ({ timeS }) => (shout(), timeS > 0.3 ? { kind: "give_up" } : { kind: "drive", forwardMps: 0, turnRadps: 0, debug: 1 }) };`,
  );
  const { stdout, stderr } = await launch(["eval", "--agent", agent, "--limit", "3", "--no-baselines", "--json"]);
  assert.equal(JSON.parse(stdout).arms[0].scored, 3);
  assert.deepEqual(stderr.match(/"debug".*/g), ['"debug", which is ignored']);
});

Deno.test("a run resumes after its project has moved, and alone beside a named agent", async () => {
  const before = tempDir();
  const after = join(tempDir(), "moved");
  write(join(before, "mine.py"), python(ARRIVES));
  await cli([
    "eval",
    "--agent",
    "mine.py",
    "--scene",
    tempFile("room.json", room()),
    "--no-baselines",
    "--out",
    "runs/a",
  ], {
    cwd: before,
  });
  renameSync(before, after);
  const resumes = async (cwd, out, ...flags) => {
    Deno.removeSync(join(cwd, out, "episodes/mine"), { recursive: true });
    assert.equal((await cli(["eval", "--resume", "--out", out, ...flags], { cwd })).code, 0);
  };
  await resumes(join(after, "runs"), "a");
  renameSync(join(after, "runs/a"), join(after, "artifact"));
  await resumes(after, "artifact");
  write(join(after, "policies/mine.py"), python(ARRIVES));
  Deno.removeSync(join(after, "mine.py"));
  await resumes(after, "artifact", "--agent", "policies/mine.py");
});

Deno.test("a Python agent may finish its own work as the run ends", async () => {
  const agent = tempFile(
    "tidy.py",
    python(ARRIVES, 'import atexit\natexit.register(lambda: open(__file__ + ".log", "w").write("saved"))'),
  );
  await run({ agents: [agent], scenes: [room()] });
  assert.equal(readText(`${agent}.log`), "saved");
});

Deno.test("a twin that loops for ever costs one episode", async () => {
  const agent = tempFile(
    "spin.ts",
    `export default { needs: [], twin() { for (;;); },
    start: ({ ask }) => () => ask({ state: "s", questions: { done: { type: "noul", instructions: "Done?" } } }) };`,
  );
  const [result] = await resultsOfSpinning(agent, "--model", "scripted", "--agent-timeout", "1");
  assert.equal(result.outcome, "agent_fault");
  assert.match(result.message, /timed out/);
});
