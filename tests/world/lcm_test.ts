import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { planarPose } from "../../lib/ros_messages/mod.ts";
import { readPacket, readPose, twistPacket } from "../../lib/world/lcm/messages.ts";
import { dimosStack, dimsimBridge } from "../support/dimos.ts";
import { assertNear, DATA, dataTest, readJson, readLines, readText, ROOT, tempFile } from "../support/files.ts";
import { cli, drive, room, run, scriptedAgent } from "../support/run.ts";

const near = room({ testCase: { goal: { point: [2.2, 3.2] } } });
const frame = (name) => Deno.readFileSync(join(DATA, "dimsim/live", name));

dataTest("our bytes are those of DimSim's real frames", () => {
  const { "odom.bin": odom, "cmd_vel.bin": twist } = readJson(DATA, "dimsim/live/expected.json");
  assert.deepEqual(
    twistPacket("/cmd_vel", twist.sequenceNumber, { forwardMps: 0.25, leftMps: -0.125, turnRadps: 0.5 }),
    frame("cmd_vel.bin"),
  );
  const { channel, payload } = readPacket(frame("odom.bin"));
  assert.deepEqual([channel, readPose(payload).position, readPose(payload).frame], [
    odom.channel,
    odom.message.pose.position,
    "world",
  ]);
  assertNear(planarPose(readPose(payload)).yawRad, odom.yawRad);
  assert.deepEqual([readPose(readPacket(frame("lidar.bin")).payload), readPacket(frame("lidar_fragment_0.bin"))], [
    undefined,
    undefined,
  ]);
});

Deno.test("an Odometry is read, and no cut or damaged one throws", () => {
  const numbers = ["3ff8", "c000", "", "", "", "", "3ff0"].map((top) => top.padEnd(16, "0")).join("");
  const payload = Uint8Array.fromHex(
    `94e17f94648cf0e4${"00".repeat(15)}06776f726c64000000000a626173655f6c696e6b00${numbers}`,
  );
  assert.deepEqual(planarPose(readPose(payload)), { x: 1.5, y: -2, yawRad: 0 });
  const place = fc.nat(payload.length - 1);
  fc.assert(
    fc.property(place, place, fc.nat(255), (length, at, byte) => {
      assert.equal(readPose(payload.subarray(0, length)), undefined);
      assert.ok(Number.isFinite(readPose(payload.with(at, byte))?.position.x ?? 0));
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("planner arrives over LCM on channels of the user's choice, and leaves the robot stopped", async () => {
  using stack = await dimosStack(near, { odom: "/odom_go2", cmd: "/go" });
  const flags = ["--lcm", stack.url, "--lcm-odom", "odom_go2", "--lcm-cmd", "/go", "--scene", tempFile("s.json", near)];
  const { code, stdout, stderr } = await cli(["eval", "--agent", "planner", ...flags]);
  assert.deepEqual([code, stack.commands.at(-1).isZero], [0, true], stderr);
  assert.match(stdout, /planner +baseline, privileged, over LCM +100%/);
});

Deno.test("over LCM, a wrong channel, a deaf stack and a stale pose are each named", async () => {
  const stopOf = async (lcm, prepare = () => {}) => {
    using stack = await dimosStack(near);
    prepare(stack);
    return (await run({
      agents: [scriptedAgent([drive(0.3, 30)])],
      scenes: [near],
      lcm: { url: stack.url, waitS: 2, ...lcm },
    })).stopped;
  };
  const [unheard, deaf, stale] = await Promise.all([
    stopOf({ odom: "/pose" }),
    stopOf({ cmd: "/elsewhere" }),
    stopOf({}, (stack) => stack.onCommand = () => stack.isSilent = true),
  ]);
  assert.match(unheard, /No odometry on \/pose .* the bus has "\/odom#geometry_msgs.PoseStamped"/);
  assert.match(deaf, /never moved.*--lcm-cmd/);
  assert.match(stale, /went stale/);
});

Deno.test("in DimSim each case begins at its start and heading, at true speed and with no strafing", async () => {
  const cases = [[1, 3, 0], [5, 1, -2.5]].map((start, i) => ({
    id: `c${i}`,
    start,
    goal: { point: [start[0] + 0.4, start[1] + 1.4] },
  }));
  await using bridge = dimsimBridge(room({ cases }));
  const { dir, results } = await run({ agents: ["planner"], scenes: [room({ cases })], dimsim: { url: bridge.url } });
  assert.equal(results.length, 2);
  results.forEach(({ outcome, world, episode, meanSpeedMps }, i) => {
    assert.deepEqual([outcome, world, meanSpeedMps < 0.6], ["arrived", "dimsim", true]);
    readLines(dir, episode, "recording.jsonl")[0].pose.forEach((value, axis) =>
      assertNear(value, cases[i].start[axis], 0.1)
    );
  });
  assert.ok(bridge.commands.every(({ linear }) => linear.y === 0));
});

Deno.test("a lost link to DimSim is an error", async () => {
  await using bridge = dimsimBridge(near);
  bridge.onCommand = ({ linear }) => linear.x > 0 && bridge.drop();
  const { results, stopped } = await run({ agents: ["planner"], scenes: [near], dimsim: { url: bridge.url } });
  assert.equal(results[0].outcome, "error");
  assert.match(stopped, /Lost the link to DimSim/);
});

const finishing = () => scriptedAgent([{ kind: "finish" }]);

Deno.test("a silent LCM bus is blamed on dimos's transport", async () => {
  using stack = await dimosStack(near);
  stack.isSilent = true;
  const { stopped } = await run({ agents: [finishing()], scenes: [near], lcm: { url: stack.url, waitS: 0.2 } });
  assert.match(stopped, /nothing was heard .* DIMOS_TRANSPORT=lcm/);
});

Deno.test("the manual's DimSim example gets no score while DimSim shows its warehouse", async () => {
  await using bridge = dimsimBridge(near, { loaded: "warehouse" });
  const [, example] = readText(ROOT, "docs/external_robots.md").match(/^deno task (eval .* --dimsim) /m);
  const { code, stderr } = await cli([...example.split(" "), bridge.url]);
  assert.equal(code, 3, stderr);
  assert.match(stderr, /DimSim has loaded the scene "warehouse", and the case is in "apartment"/);
  assert.equal(bridge.isPageFrozen(), false);
});

Deno.test("a DimSim scene of another name gets no score, one of none a warning, and the results say what was not checked", async () => {
  const warningsWith = async (loaded) => {
    await using bridge = dimsimBridge(near, { loaded });
    const warnings = [];
    const onWarning = (warning) => warnings.push(warning);
    const { dir, stopped } = await run({
      agents: [finishing()],
      scenes: [near],
      dimsim: { url: bridge.url },
      onWarning,
    });
    if (stopped) return `Stopped: ${stopped}`;
    assert.match(readText(dir, "summary.md"), /nothing checked that DimSim.*s obstacles are the same/);
    return warnings.join("\n");
  };
  const [same, other, unnamed] = await Promise.all([near.id, "warehouse", null].map(warningsWith));
  assert.doesNotMatch(same, /DimSim/);
  assert.match(other, /^Stopped: .*has loaded the scene "warehouse".* the "id" "warehouse"/);
  assert.match(unnamed, /did not name its scene, so nothing checked/);
});

Deno.test("a run that starts just as another has let DimSim's page go does not leave it frozen", async () => {
  await using bridge = dimsimBridge(near, { isPageAway: true });
  const { stopped } = await run({ agents: [finishing()], scenes: [near], dimsim: { url: bridge.url } });
  assert.deepEqual([stopped, bridge.isPageFrozen()], [undefined, false]);
});
