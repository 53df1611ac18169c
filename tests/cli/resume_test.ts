import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { readLines, readText, tempDir, walk, write } from "../support/files.ts";
import { assertRefused, cli, finish, isComplete, launch, resume, room, run, spawn } from "../support/run.ts";
import { modelServer, never } from "../support/server.ts";

const CONCURRENCY = 2;
const RESUME = ["eval", "--resume", "--out", "run", "--concurrency", String(CONCURRENCY)];
const resultsOf = (...path) =>
  readLines(...path, "results.jsonl").map(({ latencyP50S: _p50, latencyP95S: _p95, ...rest }) => rest);
const snapshot = (dir) =>
  Object.fromEntries(walk(dir).map((path) => [path, `${Deno.statSync(path).mtime.getTime()} ${readText(path)}`]));

/** A folder with a scene, and a server that answers as the twin unless `disturb` takes over. */
function setUp(disturb = () => false) {
  const cwd = tempDir();
  const server = modelServer((request, index) => disturb(index) || twin(request));
  write(join(cwd, "room.json"), room({ testCase: { timeLimitS: 20 } }));
  const start = `eval --agent typesafe_policy --scene room.json --seeds 6 --concurrency ${CONCURRENCY} --out run`;
  const out = join(cwd, "run");
  const options = {
    agents: ["typesafe_policy"],
    scenes: [join(cwd, "room.json")],
    seeds: 6,
    baselines: true,
    usdPerMillionInput: 1,
  };
  return {
    ...server,
    cwd,
    out,
    start: [...start.split(" "), "--base-url", server.url, "--usd-per-million-input", "1"],
    run: (more) => run({ ...options, concurrency: CONCURRENCY, baseUrl: server.url, out, ...more }),
    resume: (more) => resume(out, { concurrency: CONCURRENCY, ...more }),
    paid: () => server.received.length,
  };
}

async function unbrokenRun() {
  await using world = setUp();
  assert.ok(isComplete(await world.run()));
  return { dir: world.out, calls: world.paid() };
}

const whole = await unbrokenRun();

Deno.test("a run that is killed at several points resumes to the results of an unbroken run", async () => {
  const kills = new Map([[0, "SIGKILL"], [9, "SIGKILL"], [20, "SIGINT"], [36, "SIGKILL"], [45, "SIGTERM"]]);
  let child;
  await using world = setUp((call) => kills.has(call) && (child.kill(kills.get(call)), never()));
  const { cwd } = world;
  const finished = {};
  for (const [i, signal] of [...kills.values()].entries()) {
    const { code, stderr } = await finish(child = spawn(i === 0 ? world.start : RESUME, { cwd }));
    assert.equal(code, signal === "SIGKILL" ? 137 : 3, stderr);
    for (const seed of [0, 1, 2, 3, 4, 5]) {
      const dir = join(cwd, `run/episodes/typesafe_policy@jev-latest/room/go/seed-${seed}`);
      const recording = join(dir, "recording.jsonl");
      if (existsSync(recording) && readText(recording).includes('"reason":"finish"')) {
        Object.assign(finished, snapshot(dir), { ...finished });
      }
    }
  }
  assert.ok(isComplete(await world.resume()));
  assert.deepEqual(resultsOf(cwd, "run"), resultsOf(whole.dir));
  assert.ok(world.paid() <= whole.calls + kills.size * CONCURRENCY);
  const after = snapshot(join(cwd, "run"));
  assert.ok(Object.keys(finished).length > 0);
  for (const [path, content] of Object.entries(finished)) assert.equal(after[path], content);
});

Deno.test("caps stop a run cleanly, count for each invocation, and waste no call", async () => {
  await using world = setUp();
  const { cwd } = world;
  const first = await cli([...world.start, "--max-calls", "10"], { cwd });
  assert.deepEqual([first.code, world.paid()], [3, 10]);
  assert.match(first.stderr, /cap of 10 calls.*\n.*resume has the same allowance.*naveval eval --resume --out run/);
  const bare = await world.resume();
  assert.deepEqual([isComplete(bare), world.paid()], [false, 20]);
  const usdPerCall = world.received[0].reply.usage.input_tokens / 1e6;
  const cheap = await world.resume({ maxCostUsd: 7.5 * usdPerCall });
  assert.deepEqual([isComplete(cheap), world.paid()], [false, 27]);
  assert.ok(isComplete(await world.resume({ maxCalls: "none", maxCostUsd: "none" })));
  assert.equal(world.paid(), whole.calls);
  assert.deepEqual(resultsOf(cwd, "run"), resultsOf(whole.dir));
});

Deno.test("a resume that fails, and a file cut short, lose nothing that was paid for", async () => {
  let status = 0;
  await using world = setUp(() => status && new Response("no", { status, headers: { "retry-after": "0" } }));
  const { cwd } = world;
  await world.run({ maxCalls: 10 });
  write(walk(join(cwd, "run")).find((path) => path.endsWith("002-response.json")), '{"status":200,"lat');
  status = 401;
  await assertRefused(world.resume(), /refused the key/);
  status = 500;
  assert.ok(!isComplete(await world.resume()));
  status = 0;
  assert.ok(isComplete(await world.resume({ maxCalls: "none" })));
  assert.equal(world.received.filter(({ reply }) => reply).length, whole.calls + 1);
  const scores = (...path) => resultsOf(...path).map(({ requestAttempts: _attempts, ...rest }) => rest);
  assert.deepEqual(scores(cwd, "run"), scores(whole.dir));
});

Deno.test("a disk that takes no more ends the run with exit 3, and it resumes", async () => {
  await using world = setUp();
  const { cwd } = world;
  const { code, stderr } = await launch(world.start, { cwd, shell: `trap '' XFSZ; ulimit -f 24` });
  assert.equal(code, 3);
  assert.match(stderr, /Cannot write: File too large/);
  assert.ok(isComplete(await world.resume()));
  assert.deepEqual([resultsOf(cwd, "run"), world.paid()], [resultsOf(whole.dir), whole.calls]);
});

Deno.test("a second process cannot write a folder that is in use", async () => {
  const asked = Promise.withResolvers();
  await using world = setUp(() => (asked.resolve(), never()));
  const child = spawn(world.start, world);
  await asked.promise;
  await assertRefused(world.resume(), /another process is using it/);
  assert.match((await cli(["grade", "run"], world)).stderr, /another process is using it/);
  child.kill("SIGKILL");
  await finish(child);
  await assertRefused(world.run(), /in use by a run; add --resume/);
});

Deno.test("a resume under a changed option, scene or agent is refused, with what changed", async () => {
  const cwd = tempDir();
  const start = ["eval", "--agent", "./mine.ts", "--scene", "room.json", "--no-baselines", "--out", "run"];
  write(join(cwd, "room.json"), room());
  write(join(cwd, "helper.ts"), 'export const kind = "finish";');
  write(
    join(cwd, "mine.ts"),
    'import { kind } from "./helper.ts";\nexport default { needs: [], start: () => () => ({ kind }) };',
  );
  await cli(start, { cwd });
  assert.equal((await cli([...start, "--resume", "--max-calls", "5"], { cwd })).code, 0);
  const before = snapshot(join(cwd, "run"));
  const { code, stderr } = await cli([...RESUME, "--seeds", "2", "--latency", "1"], { cwd });
  assert.equal(code, 2);
  assert.match(stderr, /seeds changed from \[0\] to \[0,1\]; --latency changed from not set to 1/);
  const refused = (options, message) => assertRefused(resume(join(cwd, "run"), options), message);
  await refused({ agents: ["planner"] }, /arms .* changed from \["mine"\] to \["planner"\]/);
  await refused({ suites: ["arena"] }, /cases changed/);
  write(join(cwd, "room.json"), room({ bounds: [0, 0, 11, 6] }));
  await refused({}, /scene "room" has changed/);
  write(join(cwd, "helper.ts"), 'export const kind = "give_up";');
  // This process has loaded the agent, so only a new one reads its source again.
  const edited = await launch(RESUME, { cwd });
  assert.equal(edited.code, 2);
  assert.match(edited.stderr, /source of the agent "mine" has changed/);
  assert.deepEqual(snapshot(join(cwd, "run")), before);
});

Deno.test("replay needs no server, finds an edited reply, and can ask another model", async () => {
  await using world = setUp(() => ({
    step: { choice: "1,0", probabilities: { "1,0": 1 } },
    reached: { noul: 1 },
  }));
  const { cwd } = world;
  cpSync(whole.dir, join(cwd, "whole"), { recursive: true });
  const same = await cli(["replay", "whole"], { cwd });
  assert.equal(same.code, 0);
  assert.match(same.stdout, /42 episodes: all are identical/);
  const askOther = ["replay", "whole", "--model", "other", "--base-url", world.url, "--out", "other", "--json"];
  const perSeed = whole.calls / 6;
  assert.equal((await cli([...askOther, "--max-calls", "5"], { cwd })).code, 3);
  const { tallies } = JSON.parse((await cli(askOther, { cwd })).stdout);
  assert.deepEqual(tallies.map(({ question, asked, agreed }) => [question, asked, agreed]), [[
    "reached",
    6 * perSeed,
    6,
  ], ["step", 6 * perSeed, 6 * perSeed - 6]]);
  assert.deepEqual([world.paid(), world.received.at(-1).body.model], [whole.calls, "other"]);
  const reply = join(cwd, "whole/episodes/typesafe_policy@jev-latest/room/go/seed-2/003-response.json");
  write(reply, readText(reply).replace('"choice":"1,0"', '"choice":"0,1"'));
  const edited = await cli(["replay", "whole"], { cwd });
  assert.equal(edited.code, 4);
  assert.match(edited.stdout, /seed-2: decision 3 was .*drive.* and is now .*drive.*\n.*: 1 differ/);
});

Deno.test("--dry-run counts what a model like the twin would use, and sends and writes nothing", async () => {
  await using world = setUp();
  const { code, stdout } = await cli([...world.start, "--dry-run", "--json"], world);
  const { episodes, calls, mostCalls, costUsd } = JSON.parse(stdout);
  assert.deepEqual([code, episodes, calls, world.paid(), existsSync(join(world.cwd, "run"))], [
    0,
    42,
    whole.calls,
    0,
    false,
  ]);
  assert.ok(mostCalls > calls && costUsd > 0);
  assert.match(
    (await cli(["eval", "--agent", "typesafe_drive", "--limit", "1", "--dry-run"])).stdout,
    /total +7 +\d+ +\d+ +\$0\.0/,
  );
});
