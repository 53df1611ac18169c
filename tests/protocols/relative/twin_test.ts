import assert from "node:assert/strict";
import { join } from "node:path";
import { questionsFor } from "../../../lib/protocols/relative/questions.ts";
import { readJson, readText, tempFile, walk } from "../../support/files.ts";
import { episode, room, run } from "../../support/run.ts";

const TWIN = { agents: ["typesafe_drive"], models: ["scripted"] };
const rate = (results) => results.filter(({ success }) => success).length / results.length;

Deno.test("the twin solves the tuning homes, and far more detours than with the bearing alone", async () => {
  const tuning = { ...TWIN, suites: ["homes"], tags: ["tuning"], trace: false };
  const { results, summary } = await run({ ...tuning, set: { state: ["way"] } });
  const way = results.filter(({ tags }) => tags.includes("detour"));
  // Each failure takes the whole time limit.
  const cases = way.filter((_, i) => i % 3 === 0).map((result) => `${result.scene}/${result.case}`);
  const { results: bearing } = await run({ ...tuning, set: { state: ["bearing"] }, cases });
  const [{ success, cleanSuccess, spl }] = summary.arms;
  assert.deepEqual([success.mean, cleanSuccess.mean], [1, 1]);
  assert.ok(spl.mean >= 0.92, `${spl.mean}`);
  assert.ok(rate(way) - rate(bearing) >= 0.9);
});

Deno.test("the twin escapes every trap, with short requests that hold no world coordinate", async () => {
  const { results, dir } = await run({ ...TWIN, suites: ["traps"] });
  assert.equal(rate(results), 1);
  const requests = [...walk(join(dir, "episodes"))].filter((path) => path.endsWith("request.json"));
  assert.ok(requests.length > results.length);
  for (const path of requests) {
    const text = readText(path);
    assert.ok(text.length < 3_200);
    assert.doesNotMatch(JSON.stringify(JSON.parse(text).state), /\[-?\d|"(x|y|yaw\w*)":-?\d/);
  }
});

Deno.test("with sight=seen the twin gets round a wall that only an occupancy map has", async () => {
  const obstacles = [{
    id: "map",
    kind: "wall",
    shape: "grid",
    origin: [5, 0],
    cellSize: [0.2, 0.5],
    rows: Array(9).fill("#"),
  }];
  assert.equal(
    (await episode(room({ obstacles }), "typesafe_drive", { ...TWIN, set: { sight: ["seen"] } })).outcome,
    "arrived",
  );
});

Deno.test("a target may be labelled none or __proto__", async () => {
  for (const label of ["none", "__proto__"]) {
    const scene = room({
      obstacles: [{ id: "odd", label, shape: "circle", center: [4, 1], radiusM: 0.2 }],
      cases: [{ id: "odd", start: [1, 1, 0], goal: { object: "odd" } }],
    });
    assert.equal((await episode(scene, "typesafe_drive", TWIN)).outcome, "arrived");
    assert.equal(Object.keys(questionsFor({ objects: [{ label }] }).target.criteria).length, 2);
  }
});

Deno.test("the twin copes with wrong and late answers, but not with mostly wrong ones", async () => {
  const tuning = { ...TWIN, suites: ["homes"], tags: ["tuning"], limit: 7, trace: false };
  const rates = async (options) =>
    (await run({ ...tuning, ...options })).summary.arms.map(({ success }) => success.mean);
  const [fewWrong, mostlyWrong] = await rates({ errorRate: [0.1, 0.6] });
  const [late] = await rates({ latency: 2 });
  assert.deepEqual({ fewWrong, mostlyWrong, late }, { fewWrong: 1, mostlyWrong: 0, late: 1 });
});

Deno.test("the twin arrives on a grid, past a far post and with a fast robot", async () => {
  const rows = ["##########", "..........", "..........", "##########"];
  const corridor = { id: "map", kind: "wall", shape: "grid", origin: [0, 1.6], cellSize: [1, 0.7], rows };
  const post = { id: "post", label: "post", shape: "circle", center: [15, 3], radiusM: 0.1 };
  const scenes = [
    room({ id: "corridor_grid", obstacles: [corridor] }),
    room({ id: "far_post", bounds: [0, 0, 30, 6], obstacles: [post], testCase: { goal: { point: [29, 3] } } }),
    room({ id: "fast_robot", robot: { maxSpeedMps: 3 }, testCase: { start: [1, 1, 2] } }),
  ];
  const { results } = await run({ ...TWIN, scenes, trace: false });
  assert.deepEqual(results.map(({ spl }) => spl >= 0.8), [true, true, true]);
});

Deno.test("a variant in the user's own folder changes the state and the wording, and keeps the twin", async () => {
  const agent = tempFile(
    "polite.ts",
    `import { typesafeDrive, variantOf } from "naveval";
    export default variantOf(typesafeDrive, {
      state: (state, { timeS }) => ({ ...state, elapsed_s: timeS }),
      questions: (all) => ({ ...all, stop: { ...all.stop, instructions: "Would you halt?" } }),
    });`,
  );
  const { outcome, folder } = await episode(room(), agent, { models: ["scripted"] });
  const { state, questions } = readJson(folder, "002-request.json");
  assert.deepEqual([outcome, state.elapsed_s, questions.stop.instructions], ["arrived", 1, "Would you halt?"]);
});
