import assert from "node:assert/strict";
import { readJson, ROOT } from "../../support/files.ts";
import { run } from "../../support/run.ts";
import { modelServer } from "../../support/server.ts";

/** Drives a case again with the replies that llama.cpp gave for SmolLM2-1.7B-Instruct. */
async function driveWithReplies(name) {
  const { suite, case: id, replies } = readJson(ROOT, `tests/model/real_replies/${name}.json`);
  await using server = modelServer((_, index) => Response.json(replies[index]));
  const { results: [result] } = await run({
    suites: [suite],
    cases: [id],
    agents: ["llm_tools"],
    models: ["smollm2-1.7b-instruct"],
    baseUrl: server.url,
    set: { maxTurns: [replies.length] },
  });
  return { ...result, replies, messages: server.received.at(-1).body.messages };
}

Deno.test("a real call is run, and a result that the model makes up is no call", async () => {
  const { replies, messages, ...result } = await driveWithReplies("tools_reach");
  const [{ message }] = replies[0].choices;
  assert.deepEqual(messages[2], message);
  assert.equal(messages[3].tool_call_id, message.tool_calls[0].id);
  assert.match(messages[3].content, /as near as it can/);
  assert.deepEqual([result.toolCalls, result.badCalls, result.turnsWithoutCall], [1, 0, 1]);
  assert.deepEqual([result.outcome, result.cause], ["gave_up", "never_declared"]);
});

Deno.test("a real search looks at one place, and runs out of turns", async () => {
  const { messages, ...result } = await driveWithReplies("tools_search");
  assert.match(messages[3].content, /searched tv_stand_1, which holds nothing/);
  assert.deepEqual([result.turns, result.toolCalls, result.placesSearched, result.cause], [2, 1, 3, "out_of_turns"]);
});
