import assert from "node:assert/strict";
import { assertNear } from "../support/files.ts";
import { agentFile, drive, episode, room, run, wall } from "../support/run.ts";

const FAULTS = [
  [`() => { throw new Error("at start"); }`, /at start/],
  [`() => async () => { throw "plain text"; }`, /plain text/],
  [`() => 5`, /"start" must return a function/],
  [`() => () => {}`, /Invalid action/],
  [`() => () => ({ kind: "drive", forwardMps: NaN, turnRadps: 0 })`, /"forwardMps" must be a number: got NaN/],
  [`() => () => ({ kind: "drive", forwardMps: 1, turnRadps: 0, holdS: -1 })`, /"holdS" must be at least 0/],
  [`() => () => new Promise(() => {})`, /did not settle/],
  [`({ ask }) => () => ask({ state: "s", questions: {} })`, /must hold a question/],
];

Deno.test("an agent that throws, hangs or acts invalidly costs one scored episode", async () => {
  for (const [start, message] of FAULTS) {
    const agentTimeoutS = start.includes("new Promise") ? 0.05 : 30;
    const { results } = await run({ agents: [agentFile(start), "planner"], scenes: [room()], agentTimeoutS });
    assert.deepEqual(results.map(({ outcome, success }) => [outcome, success]), [["agent_fault", false], [
      "arrived",
      true,
    ]]);
    assert.match(results[0].message, message);
  }
});

Deno.test("an agent gets only the channels that it needs, and no scene or case id", async () => {
  const tell =
    `(context) => (sensed) => { throw new Error(JSON.stringify([Object.keys(sensed), JSON.stringify([context, sensed]).includes("secret")])); }`;
  const scene = room({ id: "secret_scene", testCase: { id: "secret_case" } });
  assert.deepEqual(JSON.parse((await episode(scene, agentFile(tell, ["scan"]))).message), [["timeS", "scan"], false]);
  assert.equal(JSON.parse((await episode(scene, agentFile(tell, ["pose", "goal", "seen", "map"]))).message)[1], false);
});

Deno.test("seen lists what the lidar has had in view, and keeps it", async () => {
  const obstacles = [wall("screen", [3, 3], [0.1, 1]), { id: "hidden", shape: "circle", center: [4, 3], radiusM: 0.2 }];
  const agent = agentFile(
    `() => {
    const lists = [], moves = [2.5, -2.5];
    return ({ seen }) => {
      lists.push(seen.some(({ id }) => id === "hidden"));
      if (lists.length > 2) throw new Error(JSON.stringify(lists));
      return { kind: "drive", forwardMps: 0, leftMps: moves.shift() / 5, turnRadps: 0, holdS: 5 };
    };
  }`,
    ["seen"],
  );
  assert.equal((await episode(room({ obstacles }), agent)).message, "[false,true,true]");
});

Deno.test("an agent cannot change the world through what it is handed", async () => {
  const scene = room({ obstacles: [wall("w", [3, 3], [0.1, 2])] });
  const vandal = agentFile(
    `(context) => (sensed) => {
    const wreck = (thing) => {
      for (const key of Object.keys(thing)) {
        if (thing[key] && typeof thing[key] === "object") wreck(thing[key]);
        else if (typeof thing[key] === "number") Reflect.set(thing, key, 9);
      }
    };
    const { timeS } = sensed;
    [context, sensed].forEach(wreck);
    return timeS < 5 ? { kind: "drive", forwardMps: 5, turnRadps: 0, holdS: 1 } : { kind: "finish" };
  }`,
    ["pose", "goal", "scan", "seen", "map"],
  );
  const facts = ({ outcome, finalPose, shortestM, finalDistanceM }) => ({
    outcome,
    finalPose,
    shortestM,
    finalDistanceM,
  });
  const honest = facts(await episode(scene, [drive(5, 5)]));
  assert.deepEqual(facts(await episode(scene, vandal)), honest);
});

Deno.test("seen holds only the parts of an obstacle that a beam has hit", async () => {
  const maze = { id: "maze", kind: "wall", shape: "polyline", points: [[2, 1], [2, 5], [9.5, 5], [9.5, 1]] };
  const tell =
    "() => ({ seen }) => { throw new Error(String(Math.max(...seen.filter(({ id }) => id === 'maze').flatMap(({ points }) => points.map(([x]) => x))))); }";
  assertNear(Number((await episode(room({ obstacles: [maze] }), agentFile(tell, ["seen"]))).message), 2);
});
