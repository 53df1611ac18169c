import assert from "node:assert/strict";
import { join } from "node:path";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { assertNear, readJson, readLines, readText, tempDir, walk } from "../support/files.ts";
import { cli, episode, room, wall } from "../support/run.ts";
import { modelServer, pick } from "../support/server.ts";

Deno.test("typesafe_policy reaches the couch through the SDK, and its trace is what the server saw", async () => {
  await using server = modelServer((request, index) =>
    index === 1 ? new Response("busy", { status: 529 }) : twin(request)
  );
  const out = tempDir();
  const env = { TYPESAFE_API_KEY: "secret-key-123", TYPESAFE_BASE_URL: server.url };
  const args = ["eval", "--agent", "typesafe_policy", "--case", "couch", "--usd-per-million-input", "0.042"];
  const { code, stdout } = await cli([...args, "--out", out], { env });
  assert.equal(code, 0);
  const [model, ...others] = readLines(out, "results.jsonl");
  const calls = server.received;
  assert.deepEqual([model.outcome, model.model, model.requestAttempts], ["arrived", "loopback-1", calls.length]);
  assert.equal(model.inputTokens, calls.reduce((sum, { reply }) => sum + (reply?.usage.input_tokens ?? 0), 0));
  assertNear(model.costUsd, model.inputTokens * 0.042e-6, 1e-12);
  assert.deepEqual(others.map(({ arm }) => arm), [
    "typesafe_policy@scripted",
    "dwa",
    "greedy_bearing",
    "heuristic",
    "planner",
    "random",
  ]);
  assert.equal(model.agreement["typesafe_policy@scripted"], 1);
  assert.match(stdout, /typesafe_policy \(twin\) +scripted twin/);
  calls.forEach(({ text, reply, path, headers }, i) => {
    const stem = join(out, model.episode, String(i).padStart(3, "0"));
    const response = readJson(`${stem}-response.json`);
    assert.equal(readText(`${stem}-request.json`), text);
    assert.deepEqual([response.status, response.body], reply ? [200, reply] : [529, "busy"]);
    assert.deepEqual([path, headers.get("authorization")], ["/v1/systemone", "Bearer secret-key-123"]);
    assert.match(headers.get("user-agent"), /^typesafe-sdk/);
  });
  const labels = calls[0].body.state.obstacles.map(({ label }) => label);
  assert.ok(labels.includes("refrigerator") && labels.filter((label) => label === "wall").length === 15);
  assert.ok(!labels.some((label) => /placemat|wall clock|wine glass/.test(label)));
  for (const path of walk(out)) assert.ok(!readText(path).includes("secret-key-123"));
});

Deno.test("a step is a world direction, whichever way the robot faces and whether or not it strafes", async () => {
  await using server = modelServer(({ state }) => ({
    step: pick("0,1"),
    reached: { noul: Number(state.robot_xy[1] > 3.5) },
  }));
  for (const drive of ["holonomic", "differential"]) {
    const { finalPose } = await episode(
      room({ robot: { drive }, testCase: { start: [1, 3, -2] } }),
      "typesafe_policy",
      {
        baseUrl: server.url,
      },
    );
    assertNear(finalPose[0], 1, 0.02);
    assertNear(finalPose[1], 4.2, 0.01, "One step is taken while `reached` waits to be confirmed:");
  }
});

Deno.test("typesafe_policy holds still under its confidence gate", async () => {
  const probabilities = { "0,0": 0.19, "0,1": 0.19, "1,0": 0.24, "0,-1": 0.19, "-1,0": 0.19 };
  await using server = modelServer(() => ({ step: { choice: "1,0", probabilities }, reached: { noul: 0.5 } }));
  const drive = (set) =>
    episode(room({ testCase: { timeLimitS: 3 } }), "typesafe_policy", { baseUrl: server.url, set });
  assert.equal((await drive({})).pathM, 0);
  assertNear((await drive({ minConfidence: [0] })).pathM, 1.8);
});

Deno.test("facts=true spells out clearance, and that a wall hides the goal", async () => {
  const scene = room({
    obstacles: [wall("w", [5, 2], [0.2, 4])],
    testCase: { start: [4.5, 1, 0], goal: { point: [5.5, 1] }, arrivalM: 2, timeLimitS: 1 },
  });
  const { folder, outcome } = await episode(scene, "typesafe_policy", {
    models: ["scripted"],
    set: { facts: ["true"] },
  });
  const { facts } = readJson(folder, "000-request.json").state;
  assert.deepEqual([facts.goal_direction, facts.within_arrival_distance, facts.wall_between], ["east", true, true]);
  assert.deepEqual([facts.steps["1,0"].way, facts.steps["0,1"].way, outcome], ["blocked", "open", "timed_out"]);
});
