import assert from "node:assert/strict";
import { agentFile, assertReplays, isComplete, resume } from "../support/run.ts";
import { completion, modelServer } from "../support/server.ts";
import { runChat } from "../support/services.ts";

/** Says 600 more words in each of six turns. */
const talker = agentFile(`({ chat }) => async () => {
  const messages = [];
  for (let turn = 0; turn < 6; turn++) {
    messages.push({ role: "user", content: turn + " a wall ahead".repeat(200) });
    messages.push({ role: "assistant", content: (await chat({ messages })).content });
  }
  return { kind: "finish" };
}`);
const countingServer = (count, reply = "Go") =>
  modelServer(({ messages }) => completion(reply, { prompt_tokens: count(messages), completion_tokens: 1 }));
const tokensOf = (messages) => 610 * messages.filter(({ role }) => role === "user").length;
const talk = (server) => runChat(server, { agents: [talker] });

Deno.test("a conversation that is cut even at one turn has no score, and a resume goes on", async () => {
  let contextTokens = 800;
  await using server = countingServer((messages) => Math.min(contextTokens, tokensOf(messages)));
  const { results: [result], dir } = await talk(server);
  assert.equal(result.success, null);
  assert.match(result.message, /the server cut the request, and counted only 800 tokens/);
  contextTokens = 8192;
  assert.ok(isComplete(await resume(dir)));
  await assertReplays(dir);
});

Deno.test("a conversation is scored if the server counts only new messages", async () => {
  const seen = new Set();
  await using server = countingServer((messages) => {
    const isCached = seen.has(messages[0].content);
    seen.add(messages[0].content);
    return isCached ? 600 + messages.length : tokensOf(messages);
  });
  const evaluation = await talk(server);
  assert.ok(isComplete(evaluation));
  await assertReplays(evaluation.dir);
});

Deno.test("a fixed count, or one without the model's own thinking, costs no extra call", async () => {
  for (const count of [() => 1000, tokensOf]) {
    await using server = countingServer(count, "let me think ".repeat(2000));
    assert.ok(isComplete(await talk(server)));
    assert.equal(server.received.length, 6);
  }
});
