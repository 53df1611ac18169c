import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { readLines, tempDir, tempFile } from "../support/files.ts";
import { rosbridge } from "../support/rosbridge.ts";
import { drive, finish, room, run, scriptedAgent, spawn } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

const open = room({ testCase: { goal: { point: [3, 3] } } });
const FOREVER = [drive(0.3, 60)];

/** Acts once the robot has been driven for some commands. */
function midDrive(bridge, act) {
  const acted = Promise.withResolvers();
  bridge.onCommand = () =>
    bridge.commands.filter(({ isZero }) => !isZero).length === 6 &&
    (bridge.onCommand = () => {}, act(), acted.resolve(performance.now()));
  return acted.promise;
}

Deno.test("the robot stands while the model is late, and goes on when it answers", async () => {
  await using bridge = rosbridge(open);
  await using server = modelServer(async (request, index) => {
    while (index === 1 && !bridge.commands.at(-1).isZero) await sleep(20);
    return twin(request);
  });
  const { results: [{ outcome, requestAttempts, decisions }] } = await run({
    agents: ["typesafe_policy"],
    set: { controller: ["upstream"] },
    scenes: [open],
    baseUrl: server.url,
    ros: { url: bridge.url },
  });
  assert.deepEqual([outcome, requestAttempts], ["arrived", decisions]);
});

Deno.test("time lost to stale odometry or a late answer is not counted against the robot", async () => {
  const scene = room({ testCase: { goal: { point: [2.3, 3] }, timeLimitS: 4 } });
  await using bridge = rosbridge(scene);
  await using server = modelServer(async (request, index) => (await sleep(index === 1 ? 3000 : 0), twin(request)));
  midDrive(bridge, () => (bridge.isSilent = true, sleep(1500).then(() => bridge.isSilent = false)));
  const { results: [result] } = await run({
    agents: ["typesafe_policy"],
    scenes: [scene],
    baseUrl: server.url,
    ros: { url: bridge.url },
  });
  assert.deepEqual([result.outcome, result.durationS > 5], ["arrived", true]);
});

Deno.test("cutting the odometry stops the robot within 0.5 s, and is an error", async () => {
  await using bridge = rosbridge(open);
  const cut = midDrive(bridge, () => bridge.isSilent = true);
  const { results: [result], stopped } = await run({
    agents: [scriptedAgent(FOREVER)],
    scenes: [open],
    ros: { url: bridge.url },
  });
  const cutMs = await cut;
  const after = bridge.commands.filter(({ atMs }) => atMs > cutMs);
  const first = after.findIndex(({ isZero }) => isZero);
  // Commands go out at 10 Hz, so their count is the clock.
  assert.ok(first >= 0 && first < 5 && after.slice(first).every(({ isZero }) => isZero));
  assert.deepEqual([result.outcome, result.success], ["error", null]);
  assert.match(stopped, /odometry on \/odom went stale/);
});

Deno.test("an interrupt stops the robot, and a lost link is an error", async () => {
  await Promise.all(["SIGINT", "SIGHUP", "drop"].map(async (fault) => {
    await using bridge = rosbridge(open);
    const out = tempDir();
    const child = spawn([
      "eval",
      "--agent",
      scriptedAgent(FOREVER),
      "--scene",
      tempFile("s.json", open),
      "--ros",
      bridge.url,
      "--out",
      out,
    ]);
    midDrive(bridge, () => fault === "drop" ? bridge.drop() : child.kill(fault));
    const { code, stderr } = await finish(child);
    assert.deepEqual([code, readLines(out, "results.jsonl")[0].outcome], [3, "error"]);
    assert.match(stderr, fault === "drop" ? /Lost the link/ : /interrupted/);
    if (fault !== "drop") assert.ok(bridge.commands.at(-1).isZero);
  }));
});
