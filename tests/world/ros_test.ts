import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { assertNear, readLines, tempDir, tempFile } from "../support/files.ts";
import { rosbridge } from "../support/rosbridge.ts";
import { agentFile, cli, drive, finish, room, run, scriptedAgent, spawn, wall } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

const near = room({
  obstacles: [wall("w", [2, 1.6], [0.1, 3.2])],
  task: { start: [1, 3, 0], goal: { point: [3.2, 2.8] } },
});
const open = room({ task: { goal: { point: [3, 3] } } });
const FOREVER = [drive(0.3, 60)];

/** Acts once the robot has been driven for some commands. */
function midDrive(bridge, act) {
  const acted = Promise.withResolvers();
  bridge.onCommand = () =>
    bridge.commands.filter(({ isZero }) => !isZero).length === 6 &&
    (bridge.onCommand = () => {}, act(), acted.resolve(performance.now()));
  return acted.promise;
}

Deno.test("planner reaches a goal over ROS 1 from where the robot stands, and the baselines start there in our simulator", async () => {
  await using bridge = rosbridge(near, { start: [0.8, 2.5, 0.5] });
  const out = tempDir(),
    { code, stdout } = await cli([
      "eval",
      "--agent",
      "planner",
      "--scene",
      tempFile("s.json", near),
      "--ros",
      bridge.url,
      "--out",
      out,
    ]);
  const [planner, ...others] = readLines(out, "results.jsonl");
  assert.deepEqual([code, planner.outcome, planner.world, bridge.advertised], [0, "arrived", "ros", [[
    "/nav_cmd_vel",
    "geometry_msgs/Twist",
  ]]]);
  assert.ok(planner.spl > 0.8 && bridge.commands.at(-1).isZero);
  assertNear(bridge.world.state.pose.x, planner.finalPose[0], 0.15);
  assert.deepEqual(
    others.map(({ world, shortestM }) => [world, shortestM]),
    Array(3).fill(["simulator", planner.shortestM]),
  );
  assertNear(readLines(out, others[0].episode, "recording.jsonl")[0].pose[0], 0.8);
  assert.match(stdout, /planner +baseline, privileged, over ROS[^]*random +baseline, simulated/);
});

Deno.test("typesafe_policy's twin reaches a goal over ROS 2, stamped and scaled, after each reset", async () => {
  await using bridge = rosbridge(open, { version: 2, poseStamped: true, odom: "/robot/pose", gain: 3 });
  const ros = { url: bridge.url, odom: "robot/pose", cmd: "/go", stamped: true, speedScale: 1 / 3, reset: "/reset" };
  const { results } = await run({ agents: ["typesafe_policy"], models: ["scripted"], scenes: [open], seeds: 2, ros });
  assert.deepEqual([results.map(({ outcome }) => outcome), bridge.resets], [["arrived", "arrived"], 2]);
  assert.deepEqual(bridge.advertised, [["/go", "geometry_msgs/msg/TwistStamped"]]);
  const moving = bridge.commands.filter(({ isZero }) => !isZero);
  assertNear(moving[0].msg.twist.linear.x, 0.2);
  assert.ok(moving.length >= 10 * (results[0].decisions - 1 + results[1].decisions - 1));
});

Deno.test("the robot stands while the model is late, and goes on when it answers", async () => {
  await using bridge = rosbridge(open);
  await using server = modelServer(async (request, index) => {
    while (index === 1 && !bridge.commands.at(-1).isZero) await sleep(20);
    return twin(request);
  });
  const { results: [{ outcome, requestAttempts, decisions }] } = await run({
    agents: ["typesafe_policy"],
    scenes: [open],
    baseUrl: server.url,
    ros: { url: bridge.url },
  });
  assert.deepEqual([outcome, requestAttempts], ["arrived", decisions]);
});

Deno.test("time lost to stale odometry or a late answer is not counted against the robot", async () => {
  const scene = room({ task: { goal: { point: [2.3, 3] }, timeLimitS: 4 } });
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
  const cutMs = await cut,
    after = bridge.commands.filter(({ atMs }) => atMs > cutMs),
    first = after.findIndex(({ isZero }) => isZero);
  // Commands go out at 10 Hz, so their count is the clock.
  assert.ok(first >= 0 && first < 5 && after.slice(first).every(({ isZero }) => isZero));
  assert.deepEqual([result.outcome, result.success], ["error", null]);
  assert.match(stopped, /odometry on \/odom went stale/);
});

Deno.test("an interrupt stops the robot, and a lost link is an error", async () => {
  for (const fault of ["SIGINT", "SIGHUP", "drop"]) {
    await using bridge = rosbridge(open);
    const out = tempDir(),
      child = spawn([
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
  }
});

Deno.test("the scan is the robot's own where it has one, and otherwise cast from the scene", async () => {
  const agent = agentFile(
    `() => ({ scan: { rangesM, anglesRad, maxRangeM } }) => {
    throw new Error(JSON.stringify([rangesM.length, maxRangeM, rangesM[0].toFixed(1), Math.max(...rangesM), anglesRad[0] < -3]));
  }`,
    ["scan"],
  );
  for (const [hasScan, expected] of [[true, [90, 3.5, "1.0", 3.5, true]], [false, [180, 5, "1.0", 5, true]]]) {
    await using bridge = rosbridge(open, { hasScan });
    assert.deepEqual(
      JSON.parse((await run({ agents: [agent], scenes: [open], ros: { url: bridge.url } })).results[0].message),
      expected,
    );
  }
});

Deno.test("what keeps a run from starting is named, and nothing drives", async () => {
  await using bridge = rosbridge(open, { start: [3, 3.2, 0] });
  const stopOf = async (ros) =>
    (await run({ agents: ["planner"], scenes: [open], ros: { url: bridge.url, waitS: 1.5, ...ros } })).stopped;
  assert.match(await stopOf({ odom: "/elsewhere" }), /No odometry on \/elsewhere within 1.5 s/);
  assert.match(await stopOf({ waitS: 10, reset: "/nope" }), /reset service "\/nope" failed: no such service/);
  assert.match(await stopOf({ waitS: 10 }), /already in the goal region/);
  assert.ok(bridge.commands.every(({ isZero }) => isZero));
  const { code, stderr } = await cli(["eval", "--ros", bridge.url]);
  assert.equal(code, 2);
  assert.match(stderr, /--agent/);
});
