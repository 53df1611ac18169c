import assert from "node:assert/strict";
import { forecast } from "../../../lib/evaluate/mod.ts";
import { readText, tempFile, walk } from "../../support/files.ts";
import { assertReplays, room, wall } from "../../support/run.ts";
import { call, calling, converse, FINISH } from "../../support/tool_calls.ts";

/** The robot starts facing +y, so that the scene's (x, y) is its (y - 1, 2 - x). A wall hides the bed from it. */
const home = (rest = {}) =>
  room({
    obstacles: [
      wall("divider", [5, 2], [0.2, 4]),
      { id: "bed_7", label: "bed", shape: "box", center: [8.5, 1.2], size: [2, 2] },
    ],
    testCase: { task: "object_nav", start: [2, 1, Math.PI / 2], goal: { objects: ["bed_7"] }, arrivalM: 1 },
    ...rest,
  });
const look = (turnDeg) => call("look", { turnDeg });
const goTo = (x, y, picture) => call("go_to", { x, y, picture });
const partsOf = (messages) => messages.flatMap(({ content }) => Array.isArray(content) ? content : []);
const picturesIn = ({ messages }) => partsOf(messages).filter(({ type }) => type === "image_url");

/** Looks towards a point of the odometry's frame, from where the last result says that the robot is. */
const lookAt = (x, y) => ({ messages }) => {
  const [atX, atY, headingRad] = messages.at(-1).content.match(/is at \((.*), (.*)\), heading (.*) rad/).slice(1);
  return calling(look((Math.atan2(y - atY, x - atX) - headingRad) * 180 / Math.PI));
};

Deno.test("a model finds a bed by look, go_to and finish, is told nothing of the plan, and replays", async () => {
  const replies = [calling(look()), calling(goTo(4, -5)), lookAt(0.2, -6.5), calling(goTo(0.5, 0.68, 2)), FINISH];
  const result = await converse(home(), replies);
  assert.deepEqual([result.cleanSuccess, result.badCalls, result.toolNames], [true, 0, ["look", "go_to", "finish"]]);
  assert.match(result.messages[1].content, /Find the bed[^]*at \(0, 0\), heading 0 rad/);
  assert.doesNotMatch(JSON.stringify(result.requests[0]), /bed_7|divider|goal|places/i);
  assert.match(result.told[0], /picture 1[^]*x 0\.5 \(turnDeg 0\): (5|4\.9\d) m away, at \((5|4\.9\d), 0\)/);
  assert.match(result.told[1], /^The robot arrived/);
  assert.match(result.told[3], /^Picture 2 shows something .* The robot arrived/);
  assert.deepEqual(result.messages.slice(2, 5).map(({ role }) => role), ["assistant", "tool", "user"]);
  assert.equal(picturesIn({ messages: result.messages.filter(({ role }) => role === "user") }).length, 2);
  assert.doesNotMatch(readText(result.dir, "summary.md"), /privileged/);

  const files = [...walk(result.folder)];
  // The third is the grey one that checks the server.
  assert.equal(files.filter((file) => file.endsWith(".png")).length, 3);
  assert.deepEqual(files.filter((file) => readText(file).includes("base64")), []);
  await assertReplays(result.dir);
});

Deno.test("go_to finds out only by driving that a point is walled off, and refuses one beyond its map", async () => {
  const obstacles = [
    ...home().obstacles,
    wall("cell_side", [3, 5], [0.2, 2]),
    wall("cell_front", [1.5, 4], [3.2, 0.2]),
  ];
  const result = await converse(home({ obstacles }), [calling(goTo(1e300, 0), goTo(0, -12), goTo(0, -3)), FINISH]);
  assert.match(result.told[0], /did not move: it knows of no way/);
  assert.match(result.told[1], /^The robot (found the way blocked|had not got there)/);
  assert.match(result.told[2], /^The robot (arrived|got as near as it can)/);
  assert.ok(result.pathM > 5 && result.durationS < 150, `${result.pathM} m, ${result.durationS} s`);
  assert.equal(result.collisions, 0);
});

Deno.test("bad arguments to look and go_to move nothing and show nothing", async () => {
  const bad = [look("left"), look(1e9), goTo(320, 240, 1), goTo(0.5, 0.5, 0), goTo(0.5, 0.5, 1.5), call("go_to")];
  const result = await converse(home(), [calling(...bad, goTo(0.5, 0.5, 3)), FINISH]);
  assert.deepEqual([result.badCalls, result.pathM, picturesIn(result)], [6, 0, []]);
  assert.match(result.told[2], /"x" must be from 0 to 1/);
  assert.match(result.told[6], /no picture 3/);
});

Deno.test("old pictures become a line of text, half at a time, and a turn's own all stay", async () => {
  const round = calling(look(90), look(90), look(90));
  const replies = [...Array(5).fill(calling(look(-45))), round, FINISH];
  const result = await converse(home(), replies, { tools: "velocity", historyPictures: 4 }, { latency: 1 });
  const { requests } = result;
  assert.deepEqual(result.toolNames, ["look", "move", "finish"]);
  assert.deepEqual(requests.map((request) => picturesIn(request).length), [0, 1, 2, 3, 4, 2, 3]);
  assert.deepEqual(requests[4].messages.slice(0, requests[3].messages.length), requests[3].messages);
  assert.match(partsOf(result.messages)[0].text, /^Picture 1, from \(0, 0\), heading -0\.7\d rad, is no longer shown/);
});

Deno.test("any task that hides its map and goal gets look", async () => {
  const plan = '{ request: "Go where one sleeps.", legs: [[{ object: "bed_7" }]] }';
  const tasks = [tempFile("riddle.ts", `export default { prepare: () => (${plan}) };`)];
  const scene = room({ obstacles: home().obstacles, testCase: { task: "riddle", goal: {} } });
  const result = await converse(scene, [FINISH], {}, { tasks });
  assert.deepEqual(result.toolNames, ["look", "go_to", "finish"]);
  assert.doesNotMatch(readText(result.dir, "summary.md"), /privileged/);
});

Deno.test("a dry run counts a full history of pictures in every call", async () => {
  const tokensWith = async (historyPictures) => {
    const set = { maxTurns: [10], historyPictures: [historyPictures] };
    const options = { agents: ["llm_tools"], scenes: [home()], api: "chat", models: ["m"], baselines: false, set };
    return (await forecast(options)).arms[0].estimate.inputTokens;
  };
  const perPicture = (await tokensWith(4) - await tokensWith(2)) / (10 * 2);
  assert.ok(perPicture > 1100 && perPicture < 1140, `${perPicture}`);
});
