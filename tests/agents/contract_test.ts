import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readText, ROOT, walk } from "../support/files.ts";
import { room, run, wall } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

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

/** A file's text with the page's packed blocks opened, as base64 can spell anything, and without the page's code. */
const searchableText = (path) =>
  readText(path).replace(/<script type="module">.*<\/script>/s, "")
    .replace(/"(H4sI[\w+/=]+)"/g, (_block, base64) => gunzipSync(Uint8Array.fromBase64(base64)).toString());

/** A chat has no twin, so this stands in: it goes to the goal's centre, and finishes. */
function toolUser({ messages }) {
  const [, x, y] = messages[1].content.match(/centre is at \((.+), (.+)\)/);
  const called = messages.length > 2 ? { name: "finish" } : { name: "go_to", arguments: `{"x": ${x}, "y": ${y}}` };
  return Response.json({ model: "chat-1", choices: [{ message: { tool_calls: [{ function: called }] } }] });
}

const withoutClock = (result) => ({ ...result, latencyP50S: null, latencyP95S: null });

for (const file of walk(join(ROOT, "agents"))) {
  const name = basename(file, ".ts");
  // These need a furnished home, and are tested with their protocols.
  if (readText(file).includes('tasks: ["object_nav"]')) continue;
  Deno.test(`the agent ${name} keeps the contract on every kind of robot`, async () => {
    await using server = modelServer(toolUser);
    const model = name === "llm_tools" ? { models: ["chat-1"], baseUrl: server.url } : { models: ["scripted"] };
    const options = { agents: [name], ...model, scenes: SEARCHERS.includes(name) ? searchScenes : scenes };
    const { dir, results } = await run({ ...options, seeds: 2 });
    for (const { outcome, message, scene, case: id } of results) {
      assert.ok(
        outcome === "arrived" || (name === "random" && outcome === "timed_out"),
        `${scene}/${id}: ${outcome} ${message}`,
      );
    }
    for (const path of walk(dir)) assert.doesNotMatch(searchableText(path), /NaN|Infinity/, path);
    const alone = await run({ ...options, seed: 1, cases: ["omni/point"] });
    assert.deepEqual(alone.results.map(withoutClock), [withoutClock(results.at(-1))]);
  });
}
