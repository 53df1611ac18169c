import assert from "node:assert/strict";
import { changeFor, refusedParameter } from "../../lib/model/client/parameters.ts";
import { readJson } from "../support/files.ts";
import { assertRefused, assertReplays, isComplete, resume } from "../support/run.ts";
import { completion, modelServer } from "../support/server.ts";
import { chatter, refuse, runChat } from "../support/services.ts";

const changesIn = (dir) => readJson(dir, "run.json").parameterChanges.m.map(({ reason: _, ...change }) => change);

function reasoningModel(body) {
  if ("max_tokens" in body) {
    const message =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'.";
    return refuse(400, { message, param: "max_tokens", code: "unsupported_parameter" });
  }
  if ("temperature" in body) return refuse(400, { message: "`temperature` is deprecated for this model." });
  if (body.top_logprobs > 5) return refuse(400, { message: "Range of top_logprobs should be [0, 5]" });
  return completion({ A: 0.9, B: 0.1 });
}

Deno.test("first calls that are all refused at once change each parameter once, and all score", async () => {
  const allIn = Promise.withResolvers();
  await using server = modelServer(async (body, index) => {
    if (index === 2) allIn.resolve();
    await allIn.promise;
    return reasoningModel(body);
  });
  const warnings = [];
  // Under a cap the first call goes alone.
  const evaluation = await runChat(server, {
    readout: "logprobs",
    seeds: 3,
    maxCostUsd: "none",
    onWarning: (one) => warnings.push(one),
  });
  assert.ok(isComplete(evaluation));
  assert.deepEqual(changesIn(evaluation.dir), [
    { parameter: "max_tokens", renamedTo: "max_completion_tokens" },
    { parameter: "temperature" },
    { parameter: "top_logprobs", loweredTo: 5 },
  ]);
  assert.equal(warnings.filter((warning) => warning.includes("from now on")).length, 3);
  assert.equal(server.received.at(-1).body.max_completion_tokens, 1);
  await assertReplays(evaluation.dir);
});

Deno.test("a change holds across a resume, for an agent's own chat too", async () => {
  await using server = modelServer(reasoningModel);
  const { dir } = await runChat(server, { agents: [chatter], seeds: 3, concurrency: 1, maxCalls: 2 });
  assert.ok(isComplete(await resume(dir)));
  assert.deepEqual(server.received.map(({ body }) => body.temperature), [0, undefined, undefined, undefined]);
  assert.deepEqual(changesIn(dir), [{ parameter: "temperature" }]);
  await assertReplays(dir);
});

Deno.test("one model's change leaves another model of the same server alone", async () => {
  await using server = modelServer((body) => body.model === "m" ? reasoningModel(body) : completion("Hi"));
  await runChat(server, { agents: [chatter], models: ["m", "old"], seeds: 2, concurrency: 1 });
  assert.deepEqual(server.received.filter(({ body }) => body.model === "old").map(({ body }) => body.temperature), [
    0,
    0,
  ]);
});

Deno.test("refused log-probabilities stop the run, with no advice to resume", async () => {
  await using server = modelServer(() => refuse(403, { message: "You are not allowed to request logprobs" }));
  await assertRefused(runChat(server, { readout: "logprobs" }), /refuses "logprobs".*--readout to json, in a new run$/);
  assert.equal(server.received.length, 1);
});

Deno.test("only an error that refuses a parameter by name changes it", () => {
  const sent = { model: "m", messages: [], temperature: 0, logprobs: true, top_logprobs: 20, response_format: {} };
  const raw = JSON.stringify({ error: { message: "temperature is not supported" } });
  const cases = [
    [{ message: "Unsupported value: 'temperature' does not support 0 with this model." }, "temperature"],
    [{ message: "Provider returned error", metadata: { raw } }, "temperature"],
    [{ message: "Requested sample logprobs of 20, which is greater than max allowed: 5" }, "top_logprobs", 5],
    [{ message: "Invalid top_logprobs for gpt-4.1" }, "top_logprobs", 5],
    [{ message: "Unrecognized request argument supplied: top_logprobs" }, "top_logprobs"],
    [{ message: "This response_format type is unavailable now" }, "response_format"],
    [{ message: "Invalid schema for response_format 'answers'", param: "response_format" }],
    [{ message: "Invalid text near 'temperature'", param: "messages[1].content" }],
    [{ message: "This model is not supported" }],
  ];
  for (const [error, parameter, loweredTo] of cases) {
    const named = refusedParameter(sent, { error });
    const change = named && changeFor(named, sent, { error });
    assert.deepEqual([change?.parameter, change?.loweredTo], [parameter, loweredTo], error.message);
  }
});
