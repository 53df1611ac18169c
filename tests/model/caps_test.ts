import assert from "node:assert/strict";
import { askAgain, merge } from "../../lib/evaluate/mod.ts";
import { checkPrices } from "../../lib/evaluate/options/models.ts";
import { Budget } from "../../lib/model/client/budget.ts";
import { chargeOf } from "../../lib/model/client/charges.ts";
import { Meter } from "../../lib/model/client/meter.ts";
import { billOf } from "../../lib/model/client/usage.ts";
import { encodePng, isFree, likelyTokens, modelSpec, ofLikeSize, PNG_URL_PREFIX } from "../../lib/model/mod.ts";
import { assertNear, tempDir } from "../support/files.ts";
import { assertRefused, cli, isComplete, resume } from "../support/run.ts";
import { completion, modelServer } from "../support/server.ts";
import { QUESTIONS, REACHED, refuse, runChat, runPolicy } from "../support/services.ts";

const DEAR = { usdPerMillionInput: 15, usdPerMillionOutput: 75 };
const REMOTE = { api: "chat", baseUrl: "https://models.example" };
const REQUEST = { state: "A hall", questions: QUESTIONS };
const answer = (usage) => completion(REACHED, usage);
const dollarEach = () => answer({ cost: 1 });

Deno.test("a run stops at $5 unless told otherwise, and says so before its first call", async () => {
  const said = [];
  await using server = modelServer(() => {
    assert.equal(said.length, 1);
    return completion('{"way": "back"}', { prompt_tokens: 1e5, completion_tokens: 0 });
  });
  const { stopped, dir } = await runChat(server, {
    ...DEAR,
    seeds: 8,
    concurrency: 2,
    onSpending: (line) => said.push(line),
  });
  assert.deepEqual([server.received.length, stopped], [3, "the cap of $5 is reached"]);
  assert.match(said[0], /^Spending cap: \$5\. Estimate: about \$0\.0\d+, in 8 calls\.$/);
  assert.ok(isComplete(await resume(dir, { maxCostUsd: "none", concurrency: 1 })));

  said.length = 0;
  const again = await askAgain(dir, "m", { out: tempDir(), onSpending: (line) => said.push(line) });
  assert.deepEqual([again.stopped, again.unanswered], ["the cap of $5 is reached", 5]);
  assert.match(said[0], /^Spending cap: \$5\. .* in 8 calls/);
});

Deno.test("a bare resume has the latest allowance again, and shards with other caps merge", async () => {
  await using server = modelServer(dollarEach);
  const { dir } = await runPolicy(server, { seeds: 20, maxCostUsd: 2 });
  const totals = [];
  for (const options of [{}, { maxCostUsd: 1 }, {}]) {
    await resume(dir, options);
    totals.push(server.received.length);
  }
  assert.deepEqual(totals, [4, 5, 6]);
  const shard = (index) => runPolicy(server, { seeds: 2, shard: { index, count: 2 }, maxCostUsd: index });
  assert.ok(isComplete(await merge([(await shard(1)).dir, (await shard(2)).dir], tempDir())));
});

Deno.test("a cap that is given twice is an error", async () => {
  const { code, stderr } = await cli("eval --dry-run --max-cost 1 --max-cost 100".split(" "));
  assert.deepEqual([code, /--max-cost as a cap must be given once/.test(stderr)], [2, true]);
});

Deno.test("a server on this machine is free, unless it is priced or reports a cost", async () => {
  assert.ok(isFree(modelSpec("m", { baseUrl: "http://localhost:1" })));
  await using free = modelServer(() => answer({ prompt_tokens: 1e6, completion_tokens: 1e6 }));
  const evaluation = await runPolicy(free, { seeds: 3, onSpending: assert.fail });
  assert.deepEqual([isComplete(evaluation), evaluation.results[0].costUsd], [true, 0]);
  assert.equal((await runPolicy(free, { seeds: 3, maxTokens: 3e6 })).stopped, "the cap of 3000000 tokens is reached");
  await using billing = modelServer(dollarEach);
  await runPolicy(billing, { seeds: 20 });
  assert.equal(billing.received.length, 5);
});

Deno.test("a remote model with no price is capped in tokens, unless it reports its cost", () => {
  const callsAllowed = (caps, usage, settings = REMOTE) => {
    const meter = new Meter(new Budget(caps));
    const call = { spec: modelSpec("m", settings), request: REQUEST, body: {} };
    for (let calls = 0; calls < 100; calls++) {
      const reservation = meter.reserve(call);
      if (!reservation) return calls;
      meter.settle(call, reservation, { status: 200, latencyS: 1, body: { usage } });
    }
    return Infinity;
  };
  const usage = { prompt_tokens: 90_000, completion_tokens: 10_000 };
  assert.equal(callsAllowed({}, usage), 10);
  assert.equal(callsAllowed({}, usage, { baseUrl: REMOTE.baseUrl }), 10);
  assert.equal(callsAllowed({ maxTokens: 200_000 }, usage), 2);
  assert.equal(callsAllowed({}, { ...usage, cost: 0.25 }), 20);
  assert.equal(callsAllowed({ maxCostUsd: "none" }, usage), Infinity);
  assert.throws(() => checkPrices([{ model: "m" }], { ...REMOTE, maxCostUsd: 1 }), /"m" has no price.*--max-tokens/);
});

Deno.test("a chat model with only one of its prices is refused", async () => {
  await using server = modelServer(dollarEach);
  await assertRefused(runPolicy(server, { usdPerMillionInput: 1 }), /set --usd-per-million-output too/);
  await assertRefused(runPolicy(server, { usdPerMillionOutput: 1 }), /set --usd-per-million-input too/);
  assert.equal(server.received.length, 0);
});

Deno.test("replies with no usage, and a gateway's timeouts, reach the cap", async () => {
  const thinking = `<think>${"hm ".repeat(10_000)}</think>${REACHED}`;
  for (const respond of [() => completion(thinking, null), () => refuse(504, "Gateway timeout")]) {
    await using server = modelServer(respond);
    const { stopped } = await runPolicy(server, { ...DEAR, seeds: 8, maxCostUsd: 1 });
    assert.deepEqual([server.received.length, stopped], [1, "the cap of $1 is reached"]);
  }
});

Deno.test("what may have been billed counts, and what was turned away does not", () => {
  const usdOf = (response) => chargeOf(modelSpec("m", { ...REMOTE, ...DEAR }), REQUEST, {}, response).usd;
  const inputUsd = likelyTokens(REQUEST) * 15e-6;
  for (const status of [400, 429, 503]) assert.equal(usdOf({ status, latencyS: 1, body: "" }), 0);
  assertNear(usdOf({ status: 502, latencyS: 10, body: "" }), inputUsd + 1000 * 75e-6);
  assertNear(usdOf({ error: "reset", latencyS: 0, receivedBytes: 3000 }), inputUsd + 1000 * 75e-6);
  const long = { text: "x".repeat(30_000) };
  for (const usage of [{ prompt_tokens: 10 }, { prompt_tokens: 0, completion_tokens: 0 }]) {
    assertNear(usdOf({ status: 200, latencyS: 1, body: { ...long, usage } }), 0.75, 0.02);
  }
});

Deno.test("cache writes cost a quarter more, and pictures count", () => {
  const spec = modelSpec("m", { ...REMOTE, usdPerMillionInput: 2, usdPerMillionOutput: 0 });
  const usages = [
    { prompt_tokens: 1e4, prompt_tokens_details: { cache_write_tokens: 1e4 } },
    { input_tokens: 0, cache_creation_input_tokens: 1e4 },
  ];
  for (const usage of usages) assertNear(billOf({ usage }, spec).costUsd, 0.025);
  const tokensWith = (url) =>
    likelyTokens(ofLikeSize({ messages: [{ role: "user", content: [{ type: "image_url", image_url: { url } }] }] }));
  const png = (side) => PNG_URL_PREFIX + encodePng(side, side, () => new Uint8Array(3 * side)).toBase64();
  assertNear(tokensWith(png(500)), 300 + 1120, 40);
  assertNear(tokensWith(png(1344)), 300 + 4700, 60);
  assertNear(tokensWith("https://pictures.example/a.jpg"), 300 + 1600, 40);
});
