import assert from "node:assert/strict";
import { join } from "node:path";
import { EpisodeFolder } from "../../lib/recording/mod.ts";
import { tempFile } from "../support/files.ts";
import { assertRefused, assertReplays, episode, room } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

const TOOLS = [{ type: "function", function: { name: "forward" } }];

const chatter = (declaration = "chats: true,") =>
  tempFile(
    "chatter.ts",
    `export default { needs: [], ${declaration} start({ chat }) {
      const messages = [{ role: "system", content: "Drive." }, { role: "user", content: "Go." }];
      return async () => {
        const { message } = await chat({ messages, tools: ${JSON.stringify(TOOLS)} });
        if (!message.tool_calls) return { kind: "finish" };
        messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "Moved." });
        return { kind: "drive", forwardMps: 0.5, turnRadps: 0, holdS: 1 };
      };
    } };`,
  );

const pythonChatter = () =>
  tempFile(
    "chatter.py",
    `needs = []
chats = True
def start(context):
    messages = [{"role": "system", "content": "Drive."}, {"role": "user", "content": "Go."}]
    def decide(observation):
        message = context.chat({"messages": messages, "tools": ${JSON.stringify(TOOLS)}})["message"]
        if not message.get("tool_calls"):
            return {"kind": "finish"}
        messages.extend([message, {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": "Moved."}])
        return {"kind": "drive", "forwardMps": 0.5, "turnRadps": 0, "holdS": 1}
    return decide
`,
  );

const forward = (id) => ({
  role: "assistant",
  content: null,
  reasoning_details: [{ signature: "abc" }],
  tool_calls: [{ id, type: "function", function: { name: "forward", arguments: "{}" } }],
});

const reply = (message) =>
  Response.json({ model: "chat-1", choices: [{ message }], usage: { prompt_tokens: 100, completion_tokens: 10 } });

/** Calls `forward` twice, and then only talks. */
const twoSteps = ({ messages }) =>
  reply(messages.length < 6 ? forward(`c${messages.length}`) : { role: "assistant", content: "Here." });

const callsIn = (folder) => new EpisodeFolder(folder).readRecording().decisions.flatMap(({ calls = [] }) => calls);

for (const [language, agent] of [["TypeScript", chatter], ["Python", pythonChatter]]) {
  Deno.test(`chat() in ${language} keeps the server's fields, records each message once, and replays`, async () => {
    await using server = modelServer(twoSteps);
    const result = await episode(room(), agent(), { models: ["m"], baseUrl: server.url });
    assert.deepEqual([result.api, result.readout, result.requestAttempts], ["chat", null, 3]);
    const { path, body } = server.received[1];
    assert.deepEqual([path, body.model, body.tools, body.messages[2]], [
      "/v1/chat/completions",
      "m",
      TOOLS,
      forward("c2"),
    ]);
    assert.equal(Deno.readTextFileSync(join(result.folder, "001-request.json")), server.received[1].text);
    const chats = callsIn(result.folder).map(({ chat }) => chat);
    assert.deepEqual(chats.map(({ added }) => added.map(({ content }) => content)), [["Drive.", "Go."], ["Moved."], [
      "Moved.",
    ]]);
    assert.deepEqual(chats[0].message, forward("c2"));
    await assertReplays(result.dir);
    assert.equal(server.received.length, 3);
  });
}

Deno.test("chat() needs no declaration under --api chat, and says what to do without either", async () => {
  await using server = modelServer(twoSteps);
  const options = { models: ["m"], baseUrl: server.url };
  assert.equal((await episode(room(), chatter(""), { ...options, api: "chat" })).requestAttempts, 3);
  await assertRefused(episode(room(), chatter(""), options), /chats: true.*--api chat/);
});
