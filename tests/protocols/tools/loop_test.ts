import assert from "node:assert/strict";
import { EpisodeFolder } from "../../../lib/recording/mod.ts";
import { readText, tempFile } from "../../support/files.ts";
import { assertReplays, room, run, wall } from "../../support/run.ts";
import { flat } from "../../support/search.ts";
import { call, calling, converse, FINISH, serverOf } from "../../support/tool_calls.ts";

const WORDS = { role: "assistant", content: "I would drive there." };
const forward = (forwardMps, seconds) => call("move", { forwardMps, turnRadps: 0, seconds });

Deno.test("go_to drives round a wall and up to furniture, and reports a point with no way to it", async () => {
  const scene = room({
    obstacles: [wall("divider", [5, 2], [0.4, 4]), { id: "bed", shape: "box", center: [8.5, 1.5], size: [2, 2] }],
    testCase: { goal: { object: "bed" } },
  });
  const points = [[5, 2], [50, 3], [1e300, 0], [2, 1], [8.5, 1.5]];
  const result = await converse(scene, [calling(...points.map(([x, y]) => call("go_to", { x, y }))), FINISH]);
  assert.deepEqual([result.cleanSuccess, result.turns, result.toolCalls, result.badCalls], [true, 2, 6, 0]);
  assert.deepEqual(result.toolNames, ["go_to", "finish"]);
  const expected = [/no way to \(5, 2\)/, /no way/, /over 1000 m/, /drove to \(2, 1\)/, /as near as it can/];
  expected.forEach((pattern, i) => assert.match(result.told[i], pattern));
  assert.match(readText(result.dir, "summary.md"), /Tool use[^]*\| 2\.0 +\| 6 +\| 0 \(0%\) +\| 0 +\| \\\$0\.02/);
  await assertReplays(result.dir);
});

Deno.test("move is held to the robot's limits, and the robot stands while the model thinks", async () => {
  const replies = [calling(forward(0.25, 2)), calling(forward(1e308, 0.1)), WORDS, FINISH];
  const prompt = await converse(room(), replies, { tools: "velocity" });
  const late = await converse(room(), replies, { tools: "velocity" }, { latency: 3 });
  assert.deepEqual(prompt.toolNames, ["move", "finish"]);
  assert.match(prompt.told[0], /moved 0.5 m[^]*at \(1.5, 3\)[^]*Goal: 7.5 m[^]* left 3,.* behind 1.5,/);
  assert.match(prompt.told[1], /forwardMps was limited/);
  assert.deepEqual([late.pathM, late.cause], [prompt.pathM, "finished_early"]);
  assert.equal(Math.round(late.durationS - prompt.durationS), 12);
});

Deno.test("a search names no answer, and tells what each place holds", async () => {
  const search = (place) => calling(call("search", { place }));
  const result = await converse(flat(), ["attic", "sofa", "sofa", "counter"].map(search));
  assert.deepEqual([result.success, result.badCalls, result.toolNames], [true, 1, ["go_to", "search", "finish"]]);
  assert.match(result.messages[0].content, /counter: counter, kitchen, \(9.5, 3\)[^]*Find the mug/);
  assert.doesNotMatch(JSON.stringify(result.messages), /goal/i);
  assert.match(result.told[1], /searched sofa, which holds nothing[^]*Searched so far: sofa \(nothing\)/);
  assert.match(result.told[2], /already searched/);
  await assertReplays(result.dir);
});

Deno.test("only the planner's tools are privileged, and neither set is told a search's answer", async () => {
  await using server = serverOf([FINISH]);
  const { summary } = await run({
    scenes: [room(), flat()],
    agents: ["llm_tools"],
    models: ["chat-1"],
    baseUrl: server.url,
    set: { tools: ["planner", "velocity"] },
  });
  const marks = summary.arms.map(({ isPrivileged, isToldAnswer }) => [isPrivileged, isToldAnswer]);
  assert.deepEqual(marks, [[true, undefined], [false, undefined]]);
  assert.equal(server.received.filter(({ text }) => text.includes("Goal: ")).length, 2);
});

Deno.test("a task that hides its goal and seeks no item lists the places, and is not briefed as a search", async () => {
  const plan = '{ request: "Go where one sleeps.", legs: [[{ object: "bed" }]] }';
  const tasks = [tempFile("riddle.ts", `export default { privileged: ["goal"], prepare: () => (${plan}) };`)];
  const bed = { id: "bed", shape: "box", center: [8, 3], size: [1, 1] };
  const scene = room({ obstacles: [bed], testCase: { task: "riddle", goal: {} } });
  const { messages } = await converse(scene, [FINISH], {}, { tasks });
  assert.match(messages[0].content, /bed: bed[^]*where one sleeps[^]*has done what is asked/);
  assert.doesNotMatch(messages[0].content, /lies on|holds it|goal/i);
});

Deno.test("every bad call is counted and gets one error, whatever its id", async () => {
  const texts = ['{"x": NaN, "y": 1}', '{"x": 1e999, "y": 1}', '{"x": "2", "y": 1}', '{"x": 2', "[2, 1]", "null", ""];
  const bad = [...texts.map((text) => call("go_to", text, { id: "same" })), call("fly away"), call(""), forward(1, 1)];
  const result = await converse(room(), [calling(...bad)], { maxTurns: 3 });
  assert.deepEqual([result.outcome, result.cause, result.badCalls, result.pathM], ["gave_up", "only_bad_calls", 30, 0]);
  assert.deepEqual(result.told.map((text) => text.startsWith("Error: ")), Array(20).fill(true));
  assert.match(result.told[7], /no tool "fly away": the tools are go_to, finish/);
});

Deno.test("a reply with no call is nudged, for more turns than one decision could take", async () => {
  const result = await converse(room(), [{ role: "assistant", content: null, tool_calls: [] }], { maxTurns: 101 });
  assert.deepEqual([result.cause, result.turns, result.turnsWithoutCall], ["never_called_a_tool", 101, 101]);
  assert.deepEqual(result.messages.at(-2), { role: "assistant", content: "(no reply)" });
  assert.match(result.messages.at(-1).content, /called no tool/);
});

Deno.test("a long history keeps its opening and whole turns, with the fields that the server sent", async () => {
  const signed = { ...forward(0.1, 0.1), extra_content: { signature: "abc" } };
  const reply = { ...calling(signed, forward(0.1, 0.1)), reasoning_content: "Onward." };
  const result = await converse(room(), [reply], { tools: "velocity", maxTurns: 7, historyTurns: 4 });
  assert.deepEqual(result.requests.map(({ messages }) => (messages.length - 2) / 3), [0, 1, 2, 3, 4, 2, 3]);
  assert.deepEqual(result.messages.slice(0, 2), result.requests[0].messages);
  assert.equal(result.messages[2].reasoning_content, "Onward.");
  assert.deepEqual(result.messages[2].tool_calls[0].extra_content, { signature: "abc" });
  assert.equal(result.cause, "out_of_turns");
});

const lastResults = ({ folder }) =>
  new EpisodeFolder(folder).readRecording().end.toolResults.map((text) => text.split("\n")[0]);

Deno.test("the recording has the results of the last calls, however the episode ends", async () => {
  const goTo = call("go_to", { x: 2, y: 3 });
  const ends = [
    [room(), calling(goTo, call("finish"), goTo), {}, ["The robot drove to (2, 3).", "Finished."]],
    [room(), calling(goTo), { maxTurns: 1 }, ["The robot drove to (2, 3)."]],
    [room({ testCase: { timeLimitS: 1 } }), calling(goTo, goTo), {}, ["The episode ended before this call was done."]],
    [flat(), calling(call("search", { place: "counter" })), {}, ["The robot searched counter, which holds mug."]],
    [room(), WORDS, { maxTurns: 1 }, []],
  ];
  for (const [scene, reply, options, expected] of ends) {
    assert.deepEqual(lastResults(await converse(scene, [reply], options)), expected);
  }
});

Deno.test("time that ran out while waiting is blamed on the replies", async () => {
  const scene = room({ testCase: { timeLimitS: 20 } });
  const result = await converse(scene, [calling(forward(0.5, 1))], { tools: "velocity" }, { latency: 5 });
  assert.deepEqual([result.outcome, result.cause], ["timed_out", "slow_replies"]);
});
