import assert from "node:assert/strict";
import { tempFile } from "../support/files.ts";
import { assertReplays, episode, room, run, wall } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

const POT = { id: "pot", label: "plant", shape: "circle", center: [5, 1], radiusM: 0.3 };
const STOPS = [{ object: "pot" }, { point: [4, 4.5] }, { point: [1, 3] }];
const tour = (rest = {}, stops = STOPS) =>
  room({ obstacles: [POT], testCase: { task: "tour", goal: { stops }, arrivalM: 0.6 }, ...rest });
const WALLED = tour({ obstacles: [POT, wall("screen", [3, 2.5], [0.1, 3])] });

async function assertAllArrive(options) {
  const { results } = await run({ models: ["scripted"], ...options });
  assert.ok(results.length > 0);
  assert.deepEqual(results.filter(({ success }) => !success).map(({ arm, outcome }) => `${arm} ${outcome}`), []);
}

Deno.test("the agents that see no way round drive an open tour that returns to its start", () =>
  assertAllArrive({ agents: ["greedy_bearing", "orca", "typesafe_policy"], scenes: [tour()] }));

Deno.test("the others drive a tour round a wall", async () => {
  const agents = ["planner", "heuristic", "dwa", "typesafe_drive", "typesafe_drive_oracle", "typesafe_costmap"];
  await assertAllArrive({ agents, scenes: [WALLED] });
  await assertAllArrive({ agents: ["typesafe_drive"], set: { sight: ["seen"] }, scenes: [WALLED] });
});

Deno.test("a tour is driven under latency, and by a robot with a footprint", async () => {
  await assertAllArrive({ agents: ["planner", "heuristic", "typesafe_drive"], scenes: [WALLED], latency: [0.5] });
  await assertAllArrive({ agents: ["planner"], scenes: [WALLED], robots: ["jackal", "go2+localized"] });
});

Deno.test("a robot that wrongly believes that it has reached a stop comes nearer", async () => {
  // Its wheels lose a share of each step, so it is short of the first stop, and right again once it is back.
  const noise = { rangeM: 0, dropoutRate: 0, driftShare: 0, driftRadPerM: 0, slipShare: 0.08 };
  const scene = tour({ robot: { noise } }, [{ point: [9, 3] }, { point: [1, 3] }]);
  await assertAllArrive({ agents: ["planner", "heuristic", "greedy_bearing", "typesafe_drive"], scenes: [scene] });
});

Deno.test("one that is too lost to find a stop gives up, and does not finish", async () => {
  const noise = { rangeM: 0, dropoutRate: 0, driftShare: 0, driftRadPerM: 0, slipShare: 0.3 };
  const scene = tour({ robot: { noise } }, [{ point: [9, 3] }, { point: [1, 3] }]);
  assert.equal((await episode(scene, "planner")).outcome, "gave_up");
});

Deno.test("a model that always says that it has arrived does not finish before the last leg", async () => {
  const { typesafeDrive, typesafePolicy } = await import("../../mod.ts");
  const sure = { type: "choice", choice: "finished", probabilities: { finished: 1, continue: 0 }, confidence: 1 };
  const claims = [
    ["typesafe_drive", (request) => ({ ...typesafeDrive.twin(request), task: sure })],
    ["typesafe_policy", (request) => ({ ...typesafePolicy.twin(request), reached: { type: "noul", noul: 1 } })],
  ];
  for (const [agent, answer] of claims) {
    await using server = modelServer(answer);
    const options = { models: ["m"], baseUrl: server.url, set: { controller: ["upstream"] } };
    const { outcome, pathM } = await episode(tour({}, STOPS.slice(1)), agent, options);
    assert.equal(outcome, "false_stop");
    assert.ok(pathM > 2.7, `${agent} drove ${pathM} m`);
  }
});

const chatServer = (choose) =>
  modelServer(({ messages }) => {
    const [name, given = {}] = choose(messages.at(-1).content, messages.length);
    const message = { tool_calls: [{ function: { name, arguments: JSON.stringify(given) } }] };
    return Response.json({ model: "chat-1", choices: [{ message }] });
  });

Deno.test("llm_tools is told of each leg in turn, and cannot finish early", async () => {
  await using server = chatServer((text, count) => {
    const [, which, x, y, rangeM] = text.match(/Goal \((.+?)\) .* centre is at \((.+), (.+)\): (\S+) m/);
    const isDone = which === "the last" && rangeM < 0.6;
    return isDone || count === 2 ? ["finish"] : ["go_to", { x: Number(x), y: Number(y) }];
  });
  const { outcome, dir } = await episode(WALLED, "llm_tools", { models: ["chat-1"], baseUrl: server.url });
  assert.equal(outcome, "arrived");
  assert.match(
    server.received[1].body.messages.at(-1).content,
    /did not finish[^]*Goal \(2 more after it\) is the plant/,
  );
  await assertReplays(dir);
});

Deno.test("llm_tools is told nothing that a user's task hides, and planner drives it", async () => {
  const task = tempFile(
    "secret.ts",
    `export default { prepare: () => ({ request: "Water it.", legs: [[{ object: "pot" }], [{ point: [1, 3] }]] }) };`,
  );
  const scene = room({ obstacles: [POT], testCase: { task: "secret", goal: {} } });
  await using server = chatServer(() => ["finish"]);
  const options = { tasks: [task], models: ["chat-1"], baseUrl: server.url, set: { tools: ["velocity"] } };
  const { summary, results } = await run({ agents: ["llm_tools"], scenes: [scene], ...options });
  assert.deepEqual([results[0].outcome, summary.arms[0].isPrivileged], ["false_stop", false]);
  const told = server.received[0].body.messages[1].content;
  assert.match(told, /Water it/);
  assert.doesNotMatch(told, /plant|pot|Goal|[pP]laces|Searched/);
  assert.equal((await episode(scene, "planner", { tasks: [task] })).outcome, "arrived");
});

Deno.test("planner drives the tours of a home by nearly the shortest way", async () => {
  const { results } = await run({
    agents: ["planner"],
    suites: ["tours"],
    cases: ["tour_home_1/mixed", "tour_home_1/round_trip"],
  });
  assert.deepEqual(results.map(({ case: id }) => id), ["mixed", "round_trip"]);
  for (const { spl } of results) assert.ok(spl > 0.85, spl);
});
