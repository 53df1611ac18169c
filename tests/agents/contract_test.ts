import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readText, ROOT, walk } from "../support/files.ts";
import { room, run, wall } from "../support/run.ts";
import { modelServer, pick } from "../support/server.ts";

const obstacles = [
  wall("slant", [5, 5.2], [2, 0.1], { yawRad: 0.4 }),
  { id: "pot", label: "plant", shape: "circle", center: [7, 3.2], radiusM: 0.3 },
  { id: "map", kind: "wall", shape: "grid", origin: [3, 0], cellSize: [0.3, 0.3], rows: ["#..#", "####"] },
  { id: "rug", shape: "polygon", points: [[2, 2], [4, 2], [3, 4]], z: [0, 0.02] },
];
const ROBOTS = {
  holonomic: {},
  differential: {
    drive: "differential",
    maxAccelMps2: 1,
    maxTurnAccelRadps2: 3,
    lidar: { beams: 60, fieldRad: 4, mount: [0.1, 0, 0] },
  },
  omni: { limits: { forwardMps: [-0.5, 0.5], leftMps: [-0.5, 0.5], turnRadps: [0, 0] } },
};
const scenes = Object.entries(ROBOTS).map(([id, robot]) =>
  room({
    id,
    robot,
    obstacles,
    movers: [{ id: "walker", startWithin: [8.5, 4.5, 9.5, 5.5], wanderWithin: [8.5, 4.5, 9.5, 5.5] }],
    cases: [
      { id: "object", start: [4, 3, 2.5], goal: { object: "pot" } },
      { id: "point", start: [1, 4, 0], goal: { point: [2, 1.5] }, arrivalM: 0.5, arrival: "entered" },
    ],
  })
);

const SEARCHERS = ["item_table", "nearest_first", "search_ceiling", "search_rules", "typesafe_search", "usual_places"];
const searchScenes = scenes.map((scene) => ({
  ...scene,
  items: [{ id: "key", label: "key", on: "pot" }],
  cases: scene.cases.map(({ id, start }) => ({ id, start, goal: { items: ["key"] } })),
}));

/** A file's text with the page's packed blocks opened, and without its code or PNGs, as base64 can spell anything. */
const searchableText = (path) =>
  readText(path).replace(/<script type="module">.*<\/script>/s, "")
    .replace(/"(H4sI[\w+/=]+)"/g, (_block, base64) => gunzipSync(Uint8Array.fromBase64(base64)).toString())
    .replace(/iVBORw0KGgo[\w+/=]+/g, "");

/** A chat has no twin, so this stands in: it goes to the goal's centre, and finishes. */
function toolUser({ messages }) {
  const [, x, y] = messages[1].content.match(/centre is at \((.+), (.+)\)/);
  const called = messages.length > 2 ? { name: "finish" } : { name: "go_to", arguments: `{"x": ${x}, "y": ${y}}` };
  return Response.json({ model: "chat-1", choices: [{ message: { tool_calls: [{ function: called }] } }] });
}

/** The first finds the plant. The others have a camera of one pixel, or nothing in sight, and must only not fail. */
const exploringScenes = [
  { id: "differential", robot: ROBOTS.differential, timeLimitS: 20 },
  { id: "pixel", robot: { camera: { width: 1, height: 1 } } },
  { id: "open", robot: {}, bounds: [-50, -50, 50, 50], start: [-40, 0, 0] },
  { id: "omni", robot: ROBOTS.omni },
].map(({ robot, start = [4, 3.5, 0], timeLimitS = 2, ...rest }) =>
  room({
    robot: { camera: { width: 64, height: 48 }, ...robot },
    obstacles: [{ ...obstacles[1], z: [0, 1.2] }],
    testCase: { task: "object_nav", start, goal: { objects: ["pot"] }, arrivalM: 1, timeLimitS },
    ...rest,
  })
);

/** Explorers have no twin either. This takes everything for a plant, and otherwise picks the first option. */
function plantSeer({ questions }) {
  const answerTo = ({ criteria }) => pick("plant" in criteria ? "plant" : Object.keys(criteria)[0]);
  return Object.fromEntries(Object.entries(questions).map(([id, question]) => [id, answerTo(question)]));
}

const withoutClock = (result) => ({ ...result, latencyP50S: null, latencyP95S: null });

/** It must write only finite numbers, and drive its last episode alone as it did among the others. */
async function assertRepeatable(options, { dir, results }) {
  for (const path of walk(dir)) assert.doesNotMatch(searchableText(path), /NaN|Infinity/, path);
  const last = results.at(-1);
  const alone = await run({ ...options, seed: last.seed, cases: [`${last.scene}/${last.case}`] });
  assert.deepEqual(alone.results.map(withoutClock), [withoutClock(last)]);
}

async function assertArrives(name) {
  await using server = modelServer(toolUser);
  const model = name === "llm_tools" ? { models: ["chat-1"], baseUrl: server.url } : { models: ["scripted"] };
  const options = { agents: [name], ...model, scenes: SEARCHERS.includes(name) ? searchScenes : scenes };
  const done = await run({ ...options, seeds: 2 });
  assert.equal(done.results.length, 12);
  for (const { outcome, message, scene, case: id } of done.results) {
    assert.ok(
      outcome === "arrived" || (name === "random" && outcome === "timed_out"),
      `${scene}/${id}: ${outcome} ${message}`,
    );
  }
  await assertRepeatable(options, done);
}

async function assertExplores(name) {
  await using server = modelServer(plantSeer);
  const model = name.startsWith("typesafe") && { models: ["jev-1"], baseUrl: server.url };
  const options = { agents: [name], ...model, scenes: exploringScenes };
  const done = await run(options);
  for (const { outcome, message, scene } of done.results) {
    const mustArrive = scene === "differential" && ["frontier_labels", "typesafe_look"].includes(name);
    const allowed = mustArrive ? ["arrived"] : ["arrived", "false_stop", "gave_up", "timed_out"];
    assert.ok(allowed.includes(outcome), `${scene}: ${outcome} ${message}`);
  }
  await assertRepeatable(options, done);
}

for (const file of walk(join(ROOT, "agents"))) {
  const name = basename(file, ".ts");
  const check = readText(file).includes('tasks: ["object_nav"]') ? assertExplores : assertArrives;
  Deno.test(`the agent ${name} keeps the contract on every kind of robot`, () => check(name));
}
