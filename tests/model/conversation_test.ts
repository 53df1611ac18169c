import assert from "node:assert/strict";
import { join } from "node:path";
import { Transcript } from "../../lib/agent_host/transcript.ts";
import { askAgain, checkUp, forecast } from "../../lib/evaluate/mod.ts";
import { EpisodeFolder, RunFolder } from "../../lib/recording/mod.ts";
import { examplesOf, requestRows } from "../../lib/report/mod.ts";
import { kindOf } from "../../lib/report/tables/leaderboard.ts";
import { tempDir, tempFile } from "../support/files.ts";
import { assertRefused, assertReplays, cli, episode, room, run } from "../support/run.ts";
import { chatReply as reply, modelServer, toolCall } from "../support/server.ts";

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

Deno.test("an exec: command chats over the protocol", async () => {
  const script = tempFile(
    "talk.sh",
    `echo '{"type":"agent","needs":[],"chats":true}'
    while read -r line; do case $line in
      *'"type":"observation"'*) echo '{"type":"chat","request":{"messages":[{"role":"user","content":"Go."}]}}';;
      *'"type":"reply"'*'"content":"Stay."'*) echo '{"type":"action","action":{"kind":"give_up"}}';;
    esac; done`,
  );
  await using server = modelServer(() => reply({ content: "Stay." }));
  const result = await episode(room(), `exec:sh "${script}"`, { models: ["m"], baseUrl: server.url });
  assert.deepEqual([result.outcome, result.api], ["gave_up", "chat"]);
  assert.deepEqual(server.received.map(({ body }) => body.messages), [[{ role: "user", content: "Go." }]]);
});

Deno.test("chat() needs no declaration under --api chat, and says what to do without either", async () => {
  await using server = modelServer(twoSteps);
  const options = { models: ["m"], baseUrl: server.url };
  const { results: [result], summary } = await run({
    ...options,
    agents: [chatter("")],
    scenes: [room()],
    api: "chat",
  });
  assert.deepEqual([result.requestAttempts, result.readout], [3, null]);
  assert.equal(kindOf(summary.arms[0]), "chat model (conversation)");
  await assertRefused(episode(room(), chatter(""), options), /chats: true.*--api chat/);
});

Deno.test("an agent that chats is refused a twin, and a run with no chat model", async () => {
  const options = { agents: ["llm_tools"], scenes: [room()] };
  await assertRefused(run({ ...options, models: ["scripted"] }), /needs a twin: "llm_tools" has none/);
  await assertRefused(run(options), /"llm_tools" needs a chat model/);
  await assertRefused(run({ ...options, modelsFile: tempFile("models.json", { jev: {} }) }), /needs a chat model/);
});

Deno.test("a chat takes the operator's instruction and the latency, and a call with no id is given one", async () => {
  const bare = { tool_calls: [{ function: { name: "forward", arguments: { fast: true } } }] };
  await using server = modelServer((_, index) => reply(index === 0 ? bare : { content: "Here." }));
  const options = { models: ["m"], baseUrl: server.url, instruction: "Mind the cat", latency: 0.5 };
  const result = await episode(room(), chatter(), options);
  const [system, , { tool_calls: [call] }, toolResult] = server.received[1].body.messages;
  assert.match(system.content, /^Drive\.\n\n[^\n]*Mind the cat$/);
  assert.deepEqual([call.function.arguments, toolResult.tool_call_id], ['{"fast":true}', call.id]);
  assert.equal(result.durationS, 2);
  await assertReplays(result.dir);
});

Deno.test("Transcript takes a repeated nudge as new, and a trimmed history as old", () => {
  const [rules, nudge] = ["Rules.", "Call a tool."].map((content) => ({ role: "user", content }));
  const talk = { role: "assistant", content: "Hello." };
  const transcript = new Transcript();
  const requests = [[rules], [rules, talk, nudge], [rules, talk, nudge, talk, nudge], [rules, talk, nudge]];
  const added = requests.map((messages) => transcript.add(messages, talk).added.map(({ content }) => content));
  assert.deepEqual(added, [["Rules."], ["Call a tool."], ["Call a tool."], ["Call a tool."]]);
});

Deno.test("recorded chats are exported, and put to another chat model", async () => {
  await using server = modelServer(twoSteps);
  const { dir } = await episode(room(), chatter(), { models: ["m"], baseUrl: server.url });
  const folder = RunFolder.open(dir);
  const [key] = folder.manifest.episodes;
  const [, row] = examplesOf(folder, key).flatMap((example) => requestRows(folder, example));
  assert.deepEqual([row.request, row.message], [
    { messages: server.received[1].body.messages, tools: TOOLS },
    forward("c4"),
  ]);
  await using other = modelServer(() => reply(forward("x")));
  const { tallies } = await askAgain(dir, "other", {
    baseUrl: `${other.url}/openai/deployments/other?api-version=2024-10-21`,
    out: tempDir(),
  });
  assert.deepEqual(tallies, [{ arm: key.arm, question: "tool", asked: 3, agreed: 2 }]);
  await assertRefused(askAgain(dir, "scripted", {}), /only conversations/);
});

Deno.test("a dry run's bound holds for a model that never finishes", async () => {
  await using server = modelServer((_, index) =>
    reply(
      toolCall(`c${index}`, "move", { forwardMps: 0, turnRadps: 0, seconds: 0.1 }, { content: "Hmm. ".repeat(200) }),
    )
  );
  const set = { tools: ["velocity"], maxTurns: [12], historyTurns: [4] };
  const options = {
    agents: ["llm_tools"],
    scenes: [room()],
    models: ["m"],
    baseUrl: server.url,
    baselines: false,
    set,
  };
  const { arms: [{ estimate: bound }] } = await forecast(options);
  await run(options);
  const sentTokens = server.received.reduce((sum, { text }) => sum + text.length / 3.5, 0);
  assert.deepEqual([bound.isBound, bound.calls, server.received.length], [true, 12, 12]);
  assert.ok(
    sentTokens < bound.inputTokens && bound.inputTokens < 2 * sentTokens,
    `${sentTokens}, ${bound.inputTokens}`,
  );
});

Deno.test("a dry run of an agent that chats needs no server, and says how to name a model", async () => {
  const options = { agents: ["llm_tools"], scenes: [room()], baselines: false, set: { maxTurns: [2] } };
  await assertRefused(forecast(options), /--api chat --model NAME/);
  assert.equal((await forecast({ ...options, api: "chat", models: ["m"] })).arms[0].estimate.calls, 2);
});

Deno.test("doctor tells a model that talks first from a server that cannot call tools", async () => {
  const talk = () => reply({ content: "Let me think." });
  await using able = modelServer((_, index) => index === 0 ? talk() : reply(toolCall("c", "stop_robot")));
  const options = { agents: [chatter()], scenes: [room()], models: ["m"], baseUrl: able.url };
  assert.deepEqual((await Array.fromAsync(checkUp(options))).map(({ callsTools }) => callsTools), [true]);
  await using unable = modelServer(() => talk());
  const scene = tempFile("room.json", room());
  const { code, stdout } = await cli([
    "doctor",
    "--agent",
    "llm_tools",
    "--scene",
    scene,
    "--model",
    "m",
    "--base-url",
    unable.url,
  ]);
  assert.equal(code, 3);
  assert.match(stdout, /tool calls +no[^]*--jinja/);
});

Deno.test("a chat drops a parameter that the server refuses, and still replays", async () => {
  const error = { message: "Unsupported value: 'temperature' does not support 0", param: "temperature" };
  await using server = modelServer((body) =>
    "temperature" in body ? Response.json({ error }, { status: 400 }) : twoSteps(body)
  );
  const { dir } = await episode(room(), chatter(), { models: ["m"], baseUrl: server.url });
  assert.deepEqual(server.received.map(({ body }) => "temperature" in body), [true, false, false, false]);
  await assertReplays(dir);
});
