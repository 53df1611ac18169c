import assert from "node:assert/strict";
import { forecast } from "../../lib/evaluate/mod.ts";
import { sureChoice } from "../../lib/model/mod.ts";
import { tempFile } from "../support/files.ts";
import { agentFile, assertRefused, assertReplays, room, run } from "../support/run.ts";
import { completion, modelServer } from "../support/server.ts";

const piece = (label, center) => ({ id: label, label, kind: "object", shape: "box", center, size: [0.6, 0.6] });
const search = (item, rest) => ({ id: item, start: [1, 3, 0], goal: { items: [item] }, arrivalM: 0.75, ...rest });
const home = (rest) =>
  room({
    obstacles: [piece("shelf", [4, 1]), piece("desk", [4, 5])],
    items: [{ id: "mug", label: "mug", on: "desk" }, { id: "vase", label: "vase", on: "shelf" }],
    cases: [search("mug", rest), search("vase", { request: "Find the vase. It is by no desk.", ...rest })],
  });

const server = () =>
  modelServer(({ questions }) => {
    if (!questions) return completion("I cannot say.");
    const answers = Object.entries(questions).map(([id, { criteria }]) => [id, Object.keys(criteria)])
      .map(([id, options]) => [id, sureChoice(options[0], options)]);
    return Response.json({ answers: Object.fromEntries(answers), usage: { input_tokens: 500 } });
  });

Deno.test("a blind searcher's first request is the same whatever is asked for, and it replays", async () => {
  for (const way of [{ agents: ["typesafe_search"] }, { agents: ["llm_tools"], api: "chat" }]) {
    await using model = server();
    const { dir, results } = await run({ ...way, scenes: [home()], models: ["m"], baseUrl: model.url, blind: true });
    const sent = results.map(({ episode }) => {
      const first = [...Deno.readDirSync(`${dir}/${episode}`)].map(({ name }) => name).sort()
        .find((name) => name.endsWith("request.json"));
      return Deno.readTextFileSync(`${dir}/${episode}/${first}`);
    });
    assert.deepEqual(results.map(({ arm }) => arm.endsWith("+blind")), [false, false, true, true]);
    assert.match(sent[0], /Find the mug/);
    assert.equal(sent[2], sent[3]);
    assert.match(sent[2], /Find what I need\./);
    assert.doesNotMatch(sent[2], /mug|vase/);
    assert.equal(results[2].request, "Find the mug.");
    await assertReplays(dir);
  }
});

Deno.test("a blind searcher succeeds where arrival must be declared", async () => {
  const { dir, results } = await run({
    agents: ["typesafe_search"],
    scenes: [home({ arrival: "declared" })],
    models: ["scripted"],
    blind: true,
  });
  assert.deepEqual(results.map(({ success }) => success), [true, true, true, true]);
  await assertReplays(dir);
});

Deno.test("--blind withholds the request from a user's agent with no model, in any language", async () => {
  const python = `needs = ["request"]
def start(context):
    def decide(observation):
        raise ValueError(observation["request"])
    return decide
`;
  const agents = [agentFile("() => ({ request }) => { throw new Error(request); }", ["request"])];
  const { results } = await run({ agents: [...agents, tempFile("own.py", python)], scenes: [home()], blind: true });
  assert.equal(results.length, 8);
  for (const { arm, message, request } of results) {
    assert.equal(message.includes(request), !arm.endsWith("+blind"), message);
    assert.equal(message.includes("Find what I need."), arm.endsWith("+blind"), message);
  }
});

Deno.test("--blind refuses a searcher that reads no request, or is told the answer", async () => {
  for (const needs of [["places"], ["request", "goal"]]) {
    const options = { agents: [agentFile("() => () => ({})", needs)], scenes: [home()], blind: true };
    await assertRefused(forecast(options), /searches by the request: "probe" does not/);
  }
});

Deno.test("a search's results have its request, its split and its kind, and name its start", async () => {
  const { results } = await run({ agents: ["nearest_first"], scenes: [home({ tags: ["hinted", "held_out"] })] });
  const { startGroup, request, split, requestKind } = results[1];
  assert.deepEqual([startGroup, request, split, requestKind], [
    "mug",
    "Find the vase. It is by no desk.",
    "held_out",
    "hinted",
  ]);
});
