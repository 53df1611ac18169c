import assert from "node:assert/strict";
import { episode } from "./run.ts";
import { modelServer } from "./server.ts";

export const call = (name, given = {}, rest = {}) => ({
  type: "function",
  function: { name, arguments: typeof given === "string" ? given : JSON.stringify(given) },
  ...rest,
});
export const calling = (...calls) => ({ role: "assistant", content: null, tool_calls: calls });
export const FINISH = calling(call("finish"));

/** A request that is sent only to have its tokens counted begins with a random mark. */
const isProbe = ({ messages }) => /^[\da-f]{8} /.test(messages[0].content);

const replyTo = (body, reply) => typeof reply === "function" ? reply(body) : reply;

/** Gives the replies in order, and then the last again and again. A function makes its reply from the request. */
export function serverOf(replies) {
  let turns = 0;
  return modelServer((body) =>
    Response.json({
      model: "chat-1",
      choices: [{ message: isProbe(body) ? FINISH : replyTo(body, replies[turns++] ?? replies.at(-1)) }],
      usage: { prompt_tokens: 5000, completion_tokens: 10, cost: 0.01 },
    })
  );
}

/** As strict as a hosted service: each call is followed by its one result. */
function assertWellFormed(messages) {
  const ids = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  assert.equal(new Set(ids).size, ids.length);
  const owed = [];
  for (const { role, tool_call_id, tool_calls = [] } of messages) {
    assert.equal(tool_call_id, owed.shift());
    assert.equal(role === "tool", tool_call_id !== undefined);
    for (const one of tool_calls) {
      assert.match(one.function.name, /^[\w-]+$/);
      assert.equal(JSON.parse(one.function.arguments).constructor, Object);
      owed.push(one.id);
    }
  }
  assert.deepEqual(owed, []);
}

export async function converse(scene, replies, given = {}, options = {}) {
  const set = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, [value]]));
  await using server = serverOf(replies);
  const result = await episode(scene, "llm_tools", { models: ["chat-1"], baseUrl: server.url, set, ...options });
  const requests = server.received.map(({ body }) => body).filter((body) => !isProbe(body));
  for (const { messages } of requests) assertWellFormed(messages);
  const { messages, tools } = requests.at(-1);
  const told = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  return { ...result, requests, messages, told, toolNames: tools.map((tool) => tool.function.name) };
}
