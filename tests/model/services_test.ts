import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { readModelsFile } from "../../lib/evaluate/options/models.ts";
import { chatBody } from "../../lib/model/backends/chat.ts";
import { billOf } from "../../lib/model/client/usage.ts";
import { waitInBodyS } from "../../lib/model/client/error_body.ts";
import { modelSpec } from "../../lib/model/mod.ts";
import { refusedNote } from "../../lib/report/mod.ts";
import { assertNear, readJson, tempFile } from "../support/files.ts";
import { assertRefused, isComplete, resume } from "../support/run.ts";
import { completion, modelServer, never } from "../support/server.ts";
import { asker, chatter, REACHED, refuse, runChat, runPolicy } from "../support/services.ts";

const answer = (usage) => completion(REACHED, usage);
const PRICES = { usdPerMillionInput: 10, usdPerMillionOutput: 100, usdPerMillionCachedInput: 1 };
const NO_WAIT = { headers: { "retry-after": "0" } };

Deno.test("cost and cap count a provider's own bill, thinking and cached tokens", async () => {
  const bills = [
    [{ cost: 0, is_byok: true, cost_details: { upstream_inference_cost: 0.4 } }, 0.4],
    [{ prompt_tokens: 1000, completion_tokens: 10, total_tokens: 5000 }, 0.41],
    [{ prompt_tokens: 1e5, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 7e4 } }, 0.37],
  ];
  for (const [usage, eachUsd] of bills) {
    await using server = modelServer(() => answer(usage));
    const { results, stopped, dir } = await runPolicy(server, { ...PRICES, seeds: 4, maxCostUsd: 1, concurrency: 1 });
    assert.deepEqual([server.received.length, stopped], [2, "the cap of $1 is reached"]);
    assertNear(results[0].costUsd, eachUsd);
    assertNear((await resume(dir)).results[3].costUsd, eachUsd);
  }
});

Deno.test("a provider's bill is added only with the user's own key, and is never taken to be 0", () => {
  const costOf = (usage) => billOf({ usage }, modelSpec("m", { api: "chat" })).costUsd;
  assert.equal(costOf({ cost: 1, is_byok: false, cost_details: { upstream_inference_cost: 1 } }), 1);
  assert.equal(costOf({ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 1 } }), 1.25);
  assert.equal(costOf({ cost: 0, is_byok: true }), null);
  assert.equal(costOf({ cost: 1, total_tokens: "many", prompt_tokens_details: null }), 1);
});

Deno.test("a call that times out names --timeout, and counts toward the cap", async () => {
  assert.equal(modelSpec("m", { api: "chat" }).timeoutS, 600);
  await using server = modelServer(never);
  const [capped, free] = await Promise.all([
    runPolicy(server, { ...PRICES, timeoutS: 0.05, maxCostUsd: 1 }),
    runPolicy(server, { timeoutS: 0.05 }),
  ]);
  assert.deepEqual([capped.results[0].requestAttempts, capped.stopped], [1, "the cap of $1 is reached"]);
  assert.match(free.results[0].message, /timed out after 0\.05 s: allow more with --timeout/);
});

Deno.test("no more calls go at once than the cap could bear if they all timed out", async () => {
  // A timeout counts as $6 here, so a third call must wait.
  const filled = Promise.withResolvers();
  let inFlight = 0;
  let most = 0;
  await using server = modelServer(async (_, index) => {
    most = Math.max(most, ++inFlight);
    if (inFlight === 2) filled.resolve();
    if (index > 0) await filled.promise.then(() => sleep(30));
    inFlight--;
    return answer();
  });
  assert.ok(isComplete(await runPolicy(server, { ...PRICES, seeds: 8, concurrency: 8, maxCostUsd: 10 })));
  assert.equal(most, 2);
});

Deno.test("a model's refusal is bought once, shows its reason, and brings no advice to resume", async () => {
  for (const agent of [asker, chatter]) {
    await using server = modelServer(() =>
      Response.json({ choices: [{ message: { content: null, refusal: "Unsafe" } }] })
    );
    const { results, stopped } = await runChat(server, { agents: [agent] });
    assert.deepEqual([results[0].outcome, server.received.length], ["error", 1]);
    assert.match(results[0].message, /declines to answer: Unsafe/);
    assert.match(refusedNote(results, stopped), /will be again/);
  }
});

Deno.test("no credit stops the run at once, under 429 or 402", async () => {
  for (const [status, code] of [[429, "insufficient_quota"], [402, 402]]) {
    await using server = modelServer(() => refuse(status, { message: "Check your plan", code }));
    await assertRefused(runPolicy(server), /no credit.*Check your plan/);
    assert.equal(server.received.length, 1);
  }
});

Deno.test("a wait is taken from Gemini's body and OpenRouter's 402, and a spell of them is announced once", async () => {
  const details = [{ "@type": "type.googleapis.com/google.rpc.Help" }, { retryDelay: "0.02s" }];
  const gemini = () => Response.json([{ error: { code: 429, message: "Over quota", details } }], { status: 429 });
  const openRouter = () => refuse(402, { code: 402, message: "Calls are in flight" }, { "retry-after": "0.02" });
  for (const busy of [gemini, openRouter]) {
    await using server = modelServer((_, index) => index < 7 ? busy() : answer());
    const warnings = [];
    const evaluation = await runPolicy(server, { onWarning: (warning) => warnings.push(warning) });
    assert.ok(isComplete(evaluation));
    assert.equal(readJson(evaluation.dir, evaluation.results[0].episode, "000-response.json").retryAfterS, 0.02);
    assert.equal(warnings.filter((warning) => warning.startsWith("Pausing all calls for 0.02 s")).length, 1);
  }
});

Deno.test("a wait is read from an error's words", () => {
  const said = ["Please try again in 1m2.5s.", "try again in 250ms", "Retry after 6 seconds", "Try again later"];
  assert.deepEqual(said.map((message) => waitInBodyS({ error: { message } })), [62.5, 0.25, 6, undefined]);
});

Deno.test("OpenRouter's errors show the provider's own reason", async () => {
  const error = { code: 502, message: "Provider returned error", metadata: { raw: '{"error":{"message":"Asleep"}}' } };
  const inChoice = { choices: [{ message: { content: "" }, finish_reason: "error", error }] };
  for (const [body, status, agent] of [[{ error }, 502, asker], [inChoice, 200, asker], [inChoice, 200, chatter]]) {
    await using server = modelServer(() => Response.json(body, { status, ...NO_WAIT }));
    assert.match((await runChat(server, { agents: [agent] })).results[0].message, /Provider returned error: Asleep/);
  }
});

Deno.test("a reply without log-probabilities is tried again, and OpenRouter is asked for them", async () => {
  await using server = modelServer((_, index) => completion(index === 0 ? "A" : { A: 0.9, B: 0.1 }));
  assert.ok(isComplete(await runChat(server, { readout: "logprobs" })));
  assert.deepEqual(server.received.map(({ body }) => body.provider), [undefined, undefined]);
  const spec = modelSpec("m", { api: "chat", baseUrl: "https://openrouter.ai/api" });
  assert.deepEqual(chatBody(spec, { messages: [], logprobs: true }).provider, { require_parameters: true });
});

Deno.test("both of Azure's addresses work, each with its own header for the key", async () => {
  Deno.env.set("AZURE_TEST_KEY", "azure-secret");
  const deployment = "/openai/deployments/m/chat/completions";
  const forms = [
    ["/openai/v1/", ["/openai/v1/chat/completions", "", "Bearer azure-secret", null]],
    [`${deployment}?api-version=2024-10-21`, [deployment, "?api-version=2024-10-21", null, "azure-secret"]],
  ];
  for (const [given, expected] of forms) {
    await using server = modelServer(() => answer());
    assert.ok(isComplete(await runPolicy({ url: server.url + given }, { apiKeyEnv: "AZURE_TEST_KEY" })));
    const [{ path, query, headers }] = server.received;
    assert.deepEqual([path, query, headers.get("authorization"), headers.get("api-key")], expected);
    await assertRefused(runPolicy({ url: `${server.url}?api-version=1&key=secret` }), /no password or query/);
  }
});

Deno.test("a name that is twice in a models file is an error", () => {
  const read = (text) => readModelsFile(tempFile("models.json", text));
  assert.throws(() => read('{"a": {"model": "}"}, "b": {}, "\\u0061" : {}}'), /"a" is there twice/);
  assert.deepEqual(Object.keys(read('{"model": {"model": "x"}, "b": {"model": "x"}}')), ["model", "b"]);
});
