/** What the model did is scored, what the server did is missing data, and a difference of format is neither. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { askAgain, evaluate } from "../../lib/evaluate/mod.ts";
import { isSignOf } from "../../lib/model/mod.ts";
import { readJson, readText, ROOT, tempDir } from "../support/files.ts";
import { assertReplays, room, run } from "../support/run.ts";
import { flat } from "../support/search.ts";
import { chatReply, modelServer, toolCall } from "../support/server.ts";
import { asker, refuse } from "../support/services.ts";

const GOAL = { x: 2, y: 3 };
const scene = room({ testCase: { goal: { point: [GOAL.x, GOAL.y] } } });

async function drive(server, options = {}) {
  const warnings = [];
  const given = { agents: ["llm_tools"], scenes: [scene], models: ["m"], baseUrl: server.url, ...options };
  const { dir, results } = await run({ onWarning: (warning) => warnings.push(warning), ...given });
  return { ...results[0], dir, warnings };
}

/** A model that drives about for some turns, then to the goal, and finishes. */
function rightModel(idleTurns = 0, fields = () => ({})) {
  let turns = 0;
  return (body) => {
    const turn = turns++;
    const [name, given] = turn > idleTurns ? ["finish", {}] : ["go_to", turn < idleTurns ? { x: 1, y: 3 } : GOAL];
    return toolCall(`c${turn}`, name, given, fields(body));
  };
}

const uncounted = (message) => Response.json({ model: "chat-1", choices: [{ message }] });

/** OpenAI from GPT-5.6 on: no tools on chat completions, no temperature, and reasoning only before what it led to. */
function openAi(model = rightModel()) {
  return modelServer((body, _, { path }) => {
    if (path === "/v1/chat/completions") {
      const message = "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. " +
        "To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
      return refuse(400, { message, type: "invalid_request_error", param: "reasoning_effort" });
    }
    const stray = ["messages", "temperature", "reasoning_effort", "max_tokens", "response_format"].find((one) =>
      one in body
    );
    if (stray) return refuse(400, { message: `Unsupported parameter: '${stray}'`, param: stray });
    const isBroken = body.input.some(({ type, encrypted_content, id }, i) =>
      type === "reasoning"
        ? encrypted_content !== `secret-${id}` || body.input[i + 1].id !== `fc_${id}`
        : type === "function_call" && body.input[i - 1].id !== id.slice(3)
    );
    if (isBroken) return refuse(400, { message: "An item was provided without its required following item" });
    const [{ id, function: call }] = model(body).tool_calls;
    const summary = [{ type: "summary_text", text: "I think." }];
    const said = { type: "message", role: "assistant", content: [{ type: "output_text", text: '{"way":"ahead"}' }] };
    const output = [
      { type: "reasoning", id, summary, encrypted_content: `secret-${id}` },
      body.tools ? { type: "function_call", id: `fc_${id}`, call_id: id, ...call } : said,
    ];
    const usage = { input_tokens: 10_000, output_tokens: 0, input_tokens_details: { cache_write_tokens: 10_000 } };
    return Response.json({ object: "response", model: "gpt-5.6", status: "completed", error: null, output, usage });
  });
}

Deno.test("a model that takes tools only on the Responses API is asked there, with its reasoning on", async () => {
  await using server = openAi(rightModel(18));
  const entry = { api: "chat", baseUrl: server.url, usdPerMillionInput: 2, usdPerMillionOutput: 8 };
  const modelsFile = join(tempDir(), "models.json");
  Deno.writeTextFileSync(modelsFile, JSON.stringify({ m: { ...entry, extraBody: { reasoning_effort: "high" } } }));
  const result = await drive({}, { modelsFile });
  assert.deepEqual([result.success, result.turns, result.badCalls, result.model], [true, 20, 0, "gpt-5.6"]);
  assert.ok(Math.abs(result.costUsd - 20 * 0.025) < 1e-9, `${result.costUsd}`);
  const { input, tools, reasoning, store } = server.received.at(-1).body;
  assert.deepEqual([reasoning, store, tools[0].name, tools[0].strict], [{ effort: "high" }, false, "go_to", false]);
  assert.deepEqual(input.slice(-3).map(({ type }) => type), ["reasoning", "function_call", "function_call_output"]);
  assert.equal(result.warnings.filter((warning) => warning.includes("Responses API")).length, 1);
  await assertReplays(result.dir);

  await using other = modelServer(() => uncounted(toolCall("c", "go_to")));
  const { tallies } = await askAgain(result.dir, "other", { baseUrl: other.url, api: "chat", out: tempDir() });
  assert.deepEqual([tallies[0].asked, tallies[0].agreed], [20, 19]);
  assert.doesNotMatch(other.received.at(-1).text, /secret/);
});

Deno.test("--api responses asks there from the start, for questions too", async () => {
  await using server = openAi();
  assert.equal((await drive(server, { api: "responses" })).success, true);
  const asked = await drive(server, { api: "responses", agents: [asker] });
  assert.deepEqual([asked.outcome, asked.readout], ["false_stop", "json"]);
  assert.deepEqual(server.received.at(-1).body.text.format.schema.required, ["way"]);
  assert.deepEqual([...new Set(server.received.map(({ path }) => path))], ["/v1/responses"]);
  await assertReplays(asked.dir);
});

Deno.test("thinking that is signed over its history is sent back until that is trimmed", async () => {
  const signatureOf = (messages) => JSON.stringify(messages).length;
  const model = rightModel(20, ({ messages }) => ({ thinking_blocks: [{ signature: signatureOf(messages) }] }));
  await using server = modelServer((body) => {
    const at = body.messages.findIndex(({ thinking_blocks }, i) =>
      thinking_blocks && thinking_blocks[0].signature !== signatureOf(body.messages.slice(0, i))
    );
    const message = `messages.${at}.content.0: Invalid \`signature\` in \`thinking\` block.`;
    return at < 0 ? uncounted(model(body)) : refuse(400, { message });
  });
  const result = await drive(server);
  assert.deepEqual([result.success, result.turns, result.requestAttempts], [true, 22, 23]);
  const signed = server.received.map(({ body }) => body.messages.filter((one) => one.thinking_blocks).length);
  assert.deepEqual(signed.slice(15), [15, 16, 8, 0, 1, 2, 3, 4]);
  await assertReplays(result.dir);
});

Deno.test("the task survives a server that keeps only the system's message and the latest", async () => {
  const seen = [];
  await using server = modelServer(({ messages }, index) => {
    seen.push([messages[0], messages.at(-1)].map(({ content }) => content).join("\n"));
    return uncounted(toolCall(`c${index}`, "search", { place: index < 2 ? "sofa" : "counter" }));
  });
  assert.equal((await drive(server, { scenes: [flat()] })).success, true);
  assert.deepEqual(seen.map((text) => /counter: counter, kitchen[^]*Find the mug/.test(text)), [true, true, true]);
});

const UNREAD_CALLS = {
  Groq: () => refuse(400, { message: "Failed", code: "tool_use_failed", failed_generation: "<go_to too long" }),
  Ollama: () => refuse(500, { message: `error parsing tool call: raw='<go_to too long', err=invalid character` }),
  "llama.cpp": () => refuse(500, { code: 500, message: "Failed to parse input at pos 3: <go_to too long" }),
  Gemini: () => Response.json({ choices: [{ finish_reason: "function_call_filter: MALFORMED_FUNCTION_CALL" }] }),
};

for (const [service, unread] of Object.entries(UNREAD_CALLS)) {
  Deno.test(`a call that ${service} cannot read is the model's bad call`, async () => {
    const model = rightModel();
    await using server = modelServer((body, index) => index === 0 ? unread() : chatReply(model(body)));
    const result = await drive(server, { usdPerMillionInput: 1, usdPerMillionOutput: 0 });
    assert.deepEqual([result.success, result.turns, result.badCalls, result.turnsWithoutCall], [true, 3, 1, 0]);
    assert.deepEqual([result.model, result.inputTokens, result.requestAttempts], ["chat-1", 200, 3]);
    const [reply, told] = server.received[1].body.messages.slice(2);
    assert.deepEqual(reply, { role: "assistant", content: service === "Gemini" ? "(no reply)" : "<go_to too long" });
    assert.match(told.content, /could not read your tool call/);
    await assertReplays(result.dir);
  });
}

Deno.test("a model whose every call is unread fails, and is no outage", async () => {
  await using server = modelServer(UNREAD_CALLS.Ollama);
  const result = await drive(server, { set: { maxTurns: [3] } });
  assert.deepEqual([result.success, result.cause, result.badCalls], [false, "only_bad_calls", 3]);
});

Deno.test("an unread call has no bill, so calls under a cap still go one at a time", async () => {
  const dear = { choices: [{ message: toolCall("c", "go_to", GOAL) }], usage: { cost: 1 } };
  await using server = modelServer((_, index) => index === 0 ? UNREAD_CALLS.Groq() : Response.json(dear));
  await drive(server, { seeds: 8, concurrency: 8, maxCostUsd: 2, usdPerMillionInput: 1, usdPerMillionOutput: 1 });
  assert.equal(server.received.length, 3);
});

Deno.test("what the server did is missing data", async () => {
  const ending = (finish_reason, message) => () => Response.json({ choices: [{ finish_reason, message }] });
  const faults = [
    [ending("content_filter: PROHIBITED_CONTENT", { role: "assistant" }), /content filter/],
    ...["SAFETY", "refusal", "sensitive", "guardrail_intervened"]
      .map((reason) => [ending(reason, { content: "I would" }), /content filter/]),
    ...["model_length", "model_context_window_exceeded"].map((reason) => [ending(reason, { content: "I" }), /no room/]),
    [() => Response.json(readJson(ROOT, "tests/model/real_replies/context_fills_in_reply.json")), /no room/],
    [
      () => Response.json({ output: [], status: "incomplete", incomplete_details: { reason: "content_filter" } }),
      /content filter/,
    ],
    [() => refuse(400, { message: "Failed to parse input: no such role" }), /no such role/],
    [() => uncounted({ content: "x".repeat(2 ** 24) }), /over 16 MiB/],
  ];
  for (const [fault, message] of faults) {
    await using server = modelServer((body, index) => index === 0 ? uncounted(rightModel()(body)) : fault());
    const result = await drive(server);
    assert.deepEqual([result.outcome, result.requestAttempts], ["error", 2]);
    assert.match(result.message, message);
  }
});

Deno.test("a reply that the server broke off is asked for again", async () => {
  const model = rightModel();
  const broken = { choices: [{ finish_reason: "insufficient_system_resource", message: { content: "I" } }] };
  await using server = modelServer((body, index) => index === 0 ? Response.json(broken) : uncounted(model(body)));
  const result = await drive(server);
  assert.deepEqual([result.success, result.turns, result.requestAttempts], [true, 2, 3]);
});

Deno.test("a tool with no arguments may be given null or nothing", async () => {
  for (const text of ["null", " ", '""', null]) {
    const finish = { tool_calls: [{ id: "f", function: { name: "finish", arguments: text } }] };
    await using server = modelServer((_, index) => uncounted(index === 0 ? toolCall("c", "go_to", GOAL) : finish));
    const result = await drive(server);
    assert.deepEqual([result.success, result.badCalls], [true, 0], text);
  }
});

Deno.test("a field of its own replies that a gateway refuses is left out, and no other", async () => {
  const complaints = [
    "Extra inputs are not permitted, field: 'messages[2].reasoning'",
    "The reasoning is an intermediate result for display purposes only. Please remove the reasoning from your message",
    "'messages.2' : for 'role:assistant' the following must be satisfied[('messages.2' : property 'reasoning' is unsupported)]",
  ];
  for (const message of complaints) {
    const model = rightModel(1, () => ({ reasoning: "Onward.", reasoning_details: [1] }));
    await using server = modelServer((body) =>
      body.messages.some((one) => "reasoning" in one) ? refuse(400, { message }) : uncounted(model(body))
    );
    const result = await drive(server);
    assert.deepEqual([result.success, result.requestAttempts], [true, 4]);
    assert.deepEqual(server.received.at(-1).body.messages[2].reasoning_details, [1]);
    assert.equal(result.warnings.filter((warning) => warning.includes("messages.reasoning")).length, 1);
    assert.equal(readJson(result.dir, "run.json").parameterChanges.m.length, 1);
    await assertReplays(result.dir);
  }
});

const tooLong = () => Response.json(readJson(ROOT, "tests/model/real_replies/over_context.json"), { status: 400 });

Deno.test("a conversation that outgrows the context goes on with its task and its latest turns", async () => {
  const model = rightModel(12);
  await using server = modelServer((body, _, { text }) => text.length > 5000 ? tooLong() : uncounted(model(body)));
  const result = await drive(server);
  assert.deepEqual([result.success, result.turns, result.requestAttempts], [true, 14, 15]);
  const { messages } = server.received.at(-1).body;
  assert.deepEqual(messages.slice(0, 2), server.received[0].body.messages);
  assert.deepEqual([messages[2].role, messages.at(-1).tool_call_id], ["assistant", "c12"]);
  assert.ok(result.trimmedHistories > 0);
  assert.match(readText(result.dir, "summary.md"), /outgrew its server's context/);
  await assertReplays(result.dir);
});

Deno.test("an overflow is known in each service's words", () => {
  const complaints = [
    "input length and `max_tokens` exceed context limit: 198000 + 8192 > 200000",
    "Please reduce the length of the messages or completion.",
    "Invalid request: Your request exceeded model token limit: 8192",
    "Range of input length should be [1, 30720]",
    "too many tokens: total number of tokens in the prompt cannot exceed 4081",
    "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4097",
    "The decoder prompt (length 4200) is longer than the maximum model length of 4096.",
  ];
  assert.deepEqual(complaints.filter((words) => !isSignOf("tooLong", words)), []);
  assert.equal(isSignOf("tooLong", "Too many tokens, please wait before trying again."), false);
});

Deno.test("a resume buys no trimmed turn twice", async () => {
  const model = rightModel(12);
  let answered = 0;
  await using server = modelServer((body, _, { text }) => {
    if (text.length > 5000) return tooLong();
    answered++;
    return uncounted(model(body));
  });
  const { dir, outcome } = await drive(server, { maxCalls: 12 });
  const { results: [result] } = await evaluate({ resume: true, out: dir, maxCalls: 100 });
  assert.deepEqual([outcome, result.success, answered], ["error", true, 14]);
});

Deno.test("a conversation that the server cuts is sent again with fewer turns", async () => {
  const model = rightModel(12);
  const contextTokens = 700;
  await using server = modelServer((body, _, { text }) => {
    const tokens = Math.round(text.length / 3);
    const message = /^[\da-f]{8} /.test(body.messages[0].content) ? { content: "." } : model(body);
    return Response.json({
      choices: [{ message }],
      usage: { prompt_tokens: tokens > 2200 ? contextTokens + 200 : tokens },
    });
  });
  const result = await drive(server);
  assert.deepEqual([result.success, result.trimmedHistories > 0], [true, true]);
});

Deno.test("a reply that llama.cpp cut at the end of its context is asked for again, and one cut by a cap is not", async () => {
  const cut = readJson(ROOT, "tests/model/real_replies/context_fills_in_reply.json");
  const capped = (prompt_tokens) => ({ ...cut, usage: { prompt_tokens, completion_tokens: 128 } });
  for (const [reply, expected] of [[cut, [0, 1]], [capped(1005), [1, 0]], [capped(1024 - 128), [1, 0]]]) {
    const model = rightModel(3);
    await using server = modelServer((body, index) => index === 4 ? Response.json(reply) : uncounted(model(body)));
    const result = await drive(server);
    assert.deepEqual([result.success, result.turnsWithoutCall, result.trimmedHistories], [true, ...expected]);
    await assertReplays(result.dir);
  }
});

Deno.test("a reply of 2 MiB is read, and abridged where it leaves no room for the next", async () => {
  const model = rightModel(0, () => ({ content: "Hmm. ".repeat(2 ** 21 / 5) }));
  await using server = modelServer((body, _, { text }) => text.length > 10_000 ? tooLong() : uncounted(model(body)));
  const result = await drive(server, { maxTokens: 1e9 });
  assert.deepEqual([result.success, result.requestAttempts], [true, 3]);
});
