import assert from "node:assert/strict";
import { readJson, tempDir, tempFile } from "../support/files.ts";
import { assertRefused, cli, isComplete, room, run } from "../support/run.ts";
import { modelServer, never, pick } from "../support/server.ts";

const FINISH = { step: pick("0,0"), reached: { noul: 1 } };
const status = (code, retryAfter) => () =>
  Response.json({ detail: "because" }, { status: code, headers: retryAfter ? { "retry-after": retryAfter } : {} });
const cutOff = () => new Response(new ReadableStream({ pull: (stream) => stream.error(new Error("dropped")) }));

const PASSING = {
  "429": status(429, "0.1"),
  "529": status(529),
  "a dropped connection": cutOff,
  "a hang": never,
  "HTML under 200": () => new Response("<html>Welcome</html>"),
  "cut-off JSON under 200": () => new Response('{"model":"m","answers":{"st'),
  "a missing answer": () => ({ step: pick("0,0") }),
};

const countsOf = ({ arms: [arm] }) => [arm.planned, arm.scored, arm.errored, arm.requestAttempts];

/** Only a hang gets a short timeout, so that a busy machine cannot add a fault. */
const timeoutFor = (fault) => fault === never ? 1 : 60;

const runOn = ({ url }, options) => run({ agents: ["typesafe_policy"], scenes: [room()], baseUrl: url, ...options });

async function runAgainst(respond, options) {
  await using server = modelServer(respond);
  const evaluation = await runOn(server, options);
  return { isComplete: isComplete(evaluation), calls: server.received.length, counts: countsOf(evaluation.summary) };
}

async function evalAgainst(respond, ...flags) {
  await using server = modelServer(respond);
  const out = tempDir();
  const args = ["eval", "--agent", "typesafe_policy", "--scene", tempFile("room.json", room()), "--no-baselines"];
  const { code, stderr } = await cli([...args, "--base-url", server.url, "--out", out, ...flags]);
  const counts = code === 2 ? undefined : countsOf(readJson(out, "summary.json"));
  return { code, stderr, calls: server.received.length, counts };
}

Deno.test("a passing fault costs one more attempt, and no score", async () => {
  await Promise.all(
    Object.entries(PASSING).map(async ([name, fault]) => {
      const ended = await runAgainst((_, index) => index === 0 ? fault() : FINISH, { timeoutS: timeoutFor(fault) });
      assert.deepEqual([ended.isComplete, ended.counts], [true, [1, 1, 0, 2]], name);
    }),
  );
});

Deno.test("a lasting fault is an error with exit 3", async () => {
  const { "a hang": hang, ...others } = { ...PASSING, "529": status(529, "0.1") };
  const [hung] = await Promise.all([
    evalAgainst(hang, "--timeout", "1"),
    ...Object.entries(others).map(async ([name, fault]) => {
      const ended = await runAgainst(fault);
      assert.deepEqual([ended.isComplete, ended.counts], [false, [1, 0, 1, /^\d/.test(name) ? 12 : 4]], name);
    }),
  ]);
  assert.deepEqual([hung.code, hung.counts], [3, [1, 0, 1, 4]]);
});

Deno.test("401 and 422 stop the run at the first reply, with exit 2", async () => {
  for (const [code, message] of [[401, /refused the key/], [422, /calls the request invalid.*because/]]) {
    const ended = await evalAgainst(status(code), "--seeds", "9", "--concurrency", "1");
    assert.deepEqual([ended.code, ended.calls], [2, 1]);
    assert.match(ended.stderr, message);
    await using server = modelServer(status(code));
    await assertRefused(runOn(server, { seeds: 20, concurrency: 8 }), message);
    assert.ok(server.received.length <= 8);
  }
});

Deno.test("a day-long wait, or a server that stays down, ends the run without trying every episode", async () => {
  const waiting = await evalAgainst(status(429, "86400"), "--seeds", "50", "--concurrency", "1");
  assert.deepEqual([waiting.code, waiting.counts], [3, [50, 0, 50, 1]]);
  assert.match(waiting.stderr, /wait of 1440 minutes/);
  const down = await runAgainst(status(503, "0"), { seeds: 50, concurrency: 1 });
  assert.deepEqual([down.isComplete, down.counts], [false, [50, 0, 50, 12]]);
});

Deno.test("episodes share one announced pause, and honour Retry-After", async () => {
  const timesMs = [];
  const allIn = Promise.withResolvers();
  const { code, stderr } = await evalAgainst(
    async (_, index) => {
      timesMs.push(performance.now());
      if (index === 3) allIn.resolve();
      if (index > 3) return FINISH;
      await allIn.promise;
      return status(429, "1")();
    },
    "--seeds",
    "8",
    "--concurrency",
    "4",
    // Under a cap the first call goes alone.
    "--max-cost",
    "none",
  );
  assert.deepEqual([code, timesMs.length, stderr.match(/Pausing all calls for 1 s/g).length], [0, 12, 1]);
  assert.ok(timesMs[4] - timesMs[3] > 950);
});

Deno.test("the cost cap counts a billed reply that is no use, and waits for a real bill", async () => {
  const billed = (answers) => Response.json({ answers, usage: { cost: 0.5 } });
  assert.equal((await evalAgainst(() => billed({}), "--seeds", "8", "--max-cost", "1.2")).calls, 2);
  const unbilledFirst = (_, index) => index === 0 ? new Response("<html>") : billed(FINISH);
  assert.equal((await runAgainst(unbilledFirst, { seeds: 8, maxCostUsd: 1.2 })).calls, 3);
});
