import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Environment } from "../../lib/environment/mod.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { CHANNEL_NAMES, loadCamera, taskOf } from "../../lib/task/mod.ts";
import { assertNear } from "../support/files.ts";
import { drive, room, wall } from "../support/run.ts";
import { flat } from "../support/search.ts";

function open(given, needs = ["places"]) {
  const scene = parseScene(given);
  const task = taskOf(scene, scene.cases[0]);
  const environment = new Environment({ task, needs, seed: 0 });
  return { task, environment, first: environment.reset() };
}

const searched = ({ places }) =>
  Object.fromEntries(places.filter((one) => one.isSearched).map((one) => [one.id, one.items]));

Deno.test("a search is measured to the nearest piece that holds a fitting item, and ends there", () => {
  const items = [{ id: "far", label: "mug", on: "counter" }, { id: "near", label: "cup", on: "sofa" }];
  const { task, first } = open(flat({ items, testCase: { goal: { items: ["far", "near"] }, request: undefined } }), [
    "goal",
    "request",
  ]);
  assertNear(task.shortestM(1, 3), Math.hypot(2.5, 1.5) - 0.75, 1e-4);
  assert.deepEqual([first.goal.target.id, first.request], ["sofa", "Find the cup or mug."]);
  assert.equal(task.endingAt({ pose: [8.5, 3, 0] }, 0), "entered");
});

Deno.test("a piece shows its items once the robot has passed near it, but not through a wall", () => {
  const obstacles = [...flat().obstacles, wall("screen", [6, 2.55], [3, 0.05])];
  const items = [...flat().items, { id: "key", label: "key", on: "sofa" }, { id: "pen", label: "pen", on: "bin" }];
  const testCase = { start: [1, 4, 0] };
  const { environment, first } = open(flat({ obstacles, items, testCase }));
  assert.deepEqual(first.places.map(({ id, room, items }) => [id, room, items]), [
    ["sofa", "living room", []],
    ["bin", "kitchen", []],
    ["counter", "kitchen", []],
  ]);
  assert.deepEqual(searched(environment.step({ drive: drive(0.5), steps: 110 })), { sofa: ["key"] });
  const behindScreen = open(flat({ obstacles, items, testCase: { start: [6, 2.85, 0] } }));
  assert.deepEqual(searched(behindScreen.first), {});
  assert.deepEqual(searched(open(flat({ items, testCase: { start: [6, 2.85, 0] } })).first), { bin: ["pen"] });
});

Deno.test("until it sees the item, an agent is told the same wherever that lies", async () => {
  await loadCamera();
  const needs = CHANNEL_NAMES.filter((channel) => channel !== "goal");
  const told = (on, center, turnRadps) => {
    const shape = { id: "mug", label: "mug", shape: "circle", center, radiusM: 0.6 };
    const given = {
      robot: { noise: "typical", camera: { width: 32, height: 24 } },
      obstacles: [shape, ...flat().obstacles],
    };
    const { task, environment, first } = open(flat({ ...given, items: [{ id: "mug", label: "mug", on }] }), needs);
    return [task.timeLimitS(), first, environment.step({ drive: drive(0.5, 0, { turnRadps }), steps: 20 })];
  };
  fc.assert(
    fc.property(fc.double({ min: -1, max: 1, noNaN: true }), (turnRadps) => {
      assert.deepEqual(told("bin", [6, 2], turnRadps), told("counter", [9.5, 3], turnRadps));
    }),
    { seed: 1, numRuns: 5 },
  );
});

Deno.test("a case with no request names its target", () => {
  assert.equal(
    open(flat({ testCase: { goal: { object: "sofa" }, request: undefined } }), ["request"]).first.request,
    "Go to the sofa.",
  );
  assert.equal(open(room(), ["request"]).first.request, "Go to the goal point.");
});

Deno.test("a scene whose items do not fit together is refused by the field's name", () => {
  const mug = flat().items[0];
  const faults = [
    [{ items: [{ ...mug, on: "conter" }] }, /"items\[0\].on" must be .* got "conter".*"counter"/],
    [{ items: [mug, mug] }, /"items\[1\].id" must be unique/],
    [{ items: [mug, { id: "spoon", label: "spoon", on: "mug" }] }, /"mug" is an item/],
    [{ items: [{ ...mug, on: "w" }], obstacles: [wall("w", [5, 5], [1, 0.1])] }, /"w" is a wall/],
    [{ testCase: { goal: { items: ["jug"] } } }, /"cases\[0\].goal.items" .* got "jug"/],
    [{ items: undefined }, /the scene has no "items"/],
    [{ testCase: { goal: { items: ["mug"], object: "sofa" } } }, /must have either/],
  ];
  for (const [given, message] of faults) assert.throws(() => parseScene(flat(given)), message);
});
