import assert from "node:assert/strict";
import { AgentHost } from "../../../lib/agent_host/mod.ts";
import { chancesOf, gradeLooseRecording, searchSteps } from "../../../lib/grade/mod.ts";
import { twinBackend } from "../../../lib/model/backends/mod.ts";
import { choiceAnswer, sureChoice } from "../../../lib/model/mod.ts";
import { twin } from "../../../lib/protocols/search/mod.ts";
import { Attempts } from "../../../lib/recording/mod.ts";
import { driveEpisode } from "../../../lib/runner/mod.ts";
import { parseScene, withRobot } from "../../../lib/scene/mod.ts";
import { taskOf } from "../../../lib/task/mod.ts";
import { assertNear } from "../../support/files.ts";
import { wall } from "../../support/run.ts";
import { flat } from "../../support/search.ts";

async function search(name, given, { answer = twin, isBefore04, options = {}, ...setup } = {}) {
  const parsed = parseScene(flat(given));
  const scene = withRobot(parsed, isBefore04 && { ...parsed.robot, isBefore04 });
  const task = taskOf(scene, scene.cases[0]);
  const agent = await new AgentHost().configure({ agent: name, options });
  const requests = [];
  const backend = twinBackend((request) => {
    requests.push(request);
    return answer(request);
  }, new Attempts());
  const recording = await driveEpisode({ task, agent, seed: 0, backend, ...setup });
  const order = [...searchSteps(task, recording).keys()];
  return { ...gradeLooseRecording(task, recording), recording, requests, order };
}

const firstOptions = ({ questions }) =>
  Object.fromEntries(
    Object.entries(questions).map((
      [id, { criteria }],
    ) => [id, sureChoice(Object.keys(criteria)[0], Object.keys(criteria))]),
  );

Deno.test("nearest_first takes the furniture in order of the walk, and the table goes straight to the counter", async () => {
  const [nearest, table, told] = await Promise.all(
    ["nearest_first", "item_table", "planner"].map((name) => search(name)),
  );
  assert.deepEqual(nearest.order, ["sofa", "bin", "counter"]);
  assert.deepEqual([table.order, told.order], [["counter"], ["counter"]]);
  assert.deepEqual([nearest.placeRank, table.placeRank, told.placeRank], [2, 1, null]);
  assert.ok(nearest.spl < 0.91 && table.spl > 0.99, `${nearest.spl} ${table.spl}`);
});

Deno.test("usual_places gives the same chances whatever is asked for, and item_table ignores a clue", async () => {
  const chances = async (name, request) =>
    chancesOf((await search(name, { testCase: { request } })).recording.decisions[0]);
  assert.deepEqual(await chances("usual_places", "Find the pillow."), await chances("usual_places", "Find the mug."));
  assert.notDeepEqual(await chances("item_table", "Find the pillow."), await chances("item_table", "Find the mug."));
  assert.deepEqual(
    await chances("item_table", "Find the mug. It is not in the kitchen."),
    await chances("item_table", "Find the mug."),
  );
  assert.deepEqual(await chances("item_table", "I am thirsty."), await chances("usual_places", "I am thirsty."));
});

Deno.test("typesafe_search asks once where it gets chances, and again after each bare pick", async () => {
  const once = await search("typesafe_search");
  assert.deepEqual([once.requests.length, once.order], [1, ["counter"]]);
  const again = await search("typesafe_search", {}, { answer: firstOptions });
  assert.deepEqual([again.outcome, again.order], ["arrived", ["sofa", "bin", "counter"]]);
  assert.deepEqual(again.requests.map(({ questions }) => Object.keys(questions)), [
    ["room", "furniture in kitchen"],
    ["furniture in kitchen"],
  ]);
});

Deno.test("under latency a baseline waits where the model is asked, and nowhere else", async () => {
  const waits = ({ recording }) =>
    recording.decisions.flatMap(({ step, appliedStep }) => appliedStep ? [appliedStep - step] : []);
  assert.deepEqual(waits(await search("typesafe_search", {}, { latencyS: 2 })), [20]);
  assert.deepEqual(waits(await search("item_table", {}, { latencyS: 2, isAlwaysLate: true })), [20]);
});

Deno.test("a searcher passes over what it cannot reach, copes with drift, and declares a named item", async () => {
  const shutIn = [
    ...flat().obstacles,
    wall("a", [2.9, 5], [0.1, 2]),
    wall("b", [5.1, 5], [0.1, 2]),
    wall("c", [4, 4], [2.3, 0.1]),
  ];
  assert.deepEqual((await search("nearest_first", { obstacles: shutIn })).order, ["bin", "counter"]);
  for (const seed of [0, 1, 2]) {
    const { outcome } = await search("nearest_first", { robot: { noise: { driftShare: 0.03 } } }, { seed });
    assert.equal(outcome, "arrived");
  }
  const declared = await search("nearest_first", { testCase: { arrival: "declared" } });
  assert.deepEqual([declared.outcome, declared.recording.end.reason], ["arrived", "finish"]);
});

Deno.test("a searcher declares any item that the request names, whatever its label, and no other", async () => {
  const outcomeFor = async (labels) => {
    const wanted = labels.map((label, i) => ({ id: `wanted_${i}`, label, on: "counter" }));
    const items = [...wanted, { id: "other", label: "cup", on: "sofa" }];
    const testCase = { goal: { items: wanted.map(({ id }) => id) }, request: undefined, arrival: "declared" };
    return (await search("nearest_first", { items, testCase })).outcome;
  };
  for (const labels of [["No. 5 (red)"], ["mug", "egg cup"]]) assert.equal(await outcomeFor(labels), "arrived");
});

Deno.test("typesafe_search copes with labels that are awkward as keys or in a list", async () => {
  const { obstacles, rooms } = flat();
  const relabel = (things, labels) => things.map((thing, i) => ({ ...thing, label: labels[i] }));
  for (const labels of [["7", "a, b", "__proto__"], ["__proto__", "constructor", "<b>"]]) {
    const given = { obstacles: relabel(obstacles, labels), rooms: relabel(rooms, labels) };
    assert.equal((await search("typesafe_search", given)).outcome, "arrived");
  }
});

const SEARCHERS = ["nearest_first", "usual_places", "item_table", "typesafe_search"];

Deno.test("every searcher declares the item alike however it is asked for, and passes others by", async () => {
  const items = [...flat().items, { id: "book", label: "book", on: "sofa" }];
  const requests = [
    "Find my mug.",
    "Find the mug, please.",
    "I am thirsty. Find the mug.",
    "Find the mug by the sink.",
  ];
  for (const name of SEARCHERS) {
    const declared = (request) => search(name, { items, testCase: { request, arrival: "declared" } });
    const plain = await declared("Find the mug.");
    assert.equal(plain.outcome, "arrived");
    for (const request of requests) assert.equal((await declared(request)).spl, plain.spl, `${name}: ${request}`);
    const need = "I'm thirsty. Find something I can fill with water and drink from.";
    assert.equal((await declared(need)).outcome, "arrived");
  }
});

Deno.test("no searcher declares where entering is enough", async () => {
  const items = [...flat().items, { id: "decoy", label: "mug", on: "sofa" }];
  const testCase = { request: "Find the mug. It is in the kitchen." };
  for (const name of SEARCHERS) {
    assert.equal((await search(name, { items, testCase })).recording.end.reason, "entered", name);
  }
});

Deno.test("a searcher goes back to an item that it saw in passing, to declare it", async () => {
  // The straight way to the counter only grazes the stool's reach.
  const options = { holdS: 1 };
  const stool = { id: "stool", shape: "circle", center: [5.5, 3.845], radiusM: 0.1 };
  const given = {
    obstacles: [stool, flat().obstacles[2]],
    items: [{ id: "mug", label: "mug", on: "stool" }],
    testCase: { arrival: "declared" },
  };
  const { outcome, order } = await search("item_table", given, { options });
  assert.deepEqual([outcome, order], ["arrived", ["stool"]]);
  assert.equal((await search("item_table", given, { options, isBefore04: true })).outcome, "false_stop");
});

/** The mug is on the last of many kinds of furniture, each in a room of its own or all in none. */
function manyKinds(count, hasRooms) {
  const obstacles = Array.from({ length: count }, (_, i) => (
    { id: `kind ${i}`, shape: "circle", center: [3 + 6 * i / count, 5.8], radiusM: 0.02 }
  ));
  const rooms = obstacles.map(({ center: [x] }, i) => (
    { id: `room ${i}`, label: `room ${i}`, points: [[x - 0.03, 5], [x + 0.03, 5], [x + 0.03, 6], [x - 0.03, 6]] }
  ));
  return {
    obstacles,
    rooms: hasRooms ? rooms : undefined,
    items: [{ id: "mug", label: "mug", on: obstacles.at(-1).id }],
  };
}

const weighing = (weightOf) => ({ questions }) =>
  Object.fromEntries(
    Object.entries(questions).map(([id, { criteria }]) => {
      const options = Object.keys(criteria).sort((a, b) => weightOf(b) - weightOf(a));
      return [id, choiceAnswer(options[0], Object.fromEntries(options.map((one) => [one, weightOf(one)])))];
    }),
  );

Deno.test("typesafe_search gives any number of kinds and rooms their chances, 26 options at a time", async () => {
  for (const [count, hasRooms] of [[30, false], [27, true], [53, false]]) {
    const given = manyKinds(count, hasRooms);
    const uniform = await search("typesafe_search", given, { answer: weighing(() => 1) });
    assert.equal(uniform.placeRank, (count + 1) / 2);
    const knowing = await search("typesafe_search", given, { answer: weighing((one) => Number(one.slice(5)) + 1) });
    assert.equal(knowing.placeRank, 1);
    assertNear(knowing.topPlaceChance, 2 / (count + 1), 1e-4);
    const asked = knowing.requests.flatMap(({ questions }) => Object.values(questions));
    assert.ok(asked.length > 0 && asked.every(({ criteria }) => Object.keys(criteria).length <= 26));
  }
});

Deno.test("searchers keep the rules of 0.3 in a run that it began", async () => {
  const setup = { isBefore04: true, answer: weighing(() => 1) };
  assert.equal((await search("typesafe_search", manyKinds(30, false), setup)).placeRank, 28.5);
  const outcome = async (request) =>
    (await search("nearest_first", { testCase: { request, arrival: "declared" } }, setup)).outcome;
  assert.deepEqual([await outcome("Find the mug."), await outcome("Find my mug.")], ["arrived", "gave_up"]);
});
