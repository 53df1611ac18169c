import assert from "node:assert/strict";
import { join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { Path } from "../../lib/geometry/mod.ts";
import { mendDrive, readDrive, recordingOf, speedWarnings } from "../../lib/importers/mod.ts";
import { FrameTree, placementOf, planarPose } from "../../lib/ros_messages/mod.ts";
import { bag, pose, tf } from "../support/bags.ts";
import { assertNear } from "../support/files.ts";

/** The robot waits for 30 s, drives 4.2 m at 0.5 m/s, and waits again. */
const drivenM = (timeS) => Math.min(4.2, Math.max(0, (timeS - 1030) / 2));
const TIMES_S = Array.from({ length: 401 }, (_, i) => 1000 + i / 10);
const ODOMETRY = TIMES_S.map((timeS) => tf(timeS, "odom", "base_link", drivenM(timeS), 0));
const AMCL = [1031, 1032, 1033, 1034, 1035, 1036, 1037, 1038].map((timeS) =>
  pose("/amcl_pose", timeS, 3 + drivenM(timeS), 3)
);

const ROBOT = { maxSpeedMps: 0.6, maxTurnRadps: 1 };

async function assertDrive(dir, topic, lengthM = 4.2) {
  const drive = mendDrive(await readDrive(dir, { topic }), ROBOT);
  const { steps, end } = recordingOf(drive);
  assertNear(Math.hypot(steps[0].pose[0] - 3, steps[0].pose[1] - 3), 0, 1e-6);
  assertNear(new Path(steps.map(({ pose }) => pose.slice(0, 2))).lengthM, lengthM, 1e-6);
  assertNear(steps.at(-1).timeS - end.excusedS, 8, 0.5);
  assert.ok(steps.at(-1).timeS <= 40);
  return drive.warnings?.join() ?? "";
}

Deno.test("a topic that outranks /tf and ends far from it is refused, unless it was asked for", async () => {
  const person = TIMES_S.map((timeS) => pose("/person", timeS, 9, drivenM(timeS)));
  const dir = bag([tf(999, "map", "odom", 3, 3), ...ODOMETRY, ...person]);
  await assert.rejects(readDrive(dir), /\/person ends over 1 m from \/tf:base_link.*--topic/);
  assert.deepEqual((await readDrive(dir, { topic: "/person" })).warnings, []);
});

Deno.test("a latched, sparse pose gives the drive that /tf does", async () => {
  const amcl = [pose("/amcl_pose", 1000, 3, 3, 700), ...AMCL];
  const dir = bag([tf(999, "map", "odom", 3, 3), ...ODOMETRY, ...amcl]);
  for (const topic of [undefined, "/tf:base_link"]) assert.equal(await assertDrive(dir, topic), "");
  await assertDrive(bag(amcl), undefined, 4);
  const otherRobot = TIMES_S.map((timeS) => tf(timeS, "odom", "base_link", 0, drivenM(timeS)));
  await assertDrive(bag([...amcl, ...otherRobot]), undefined, 4);
});

Deno.test("a latched pose is filled in when a simulator's clock runs slow", async () => {
  const messages = [...ODOMETRY, pose("/amcl_pose", 1000, 3, 3, 700), ...AMCL];
  await assertDrive(bag(messages.map((one) => ({ ...one, timeS: one.timeS * 2 }))));
});

Deno.test("the poses of a dock or a look-ahead point are not taken for the robot's", async () => {
  const others = ["/dock_pose", "/staging_pose", "/lookahead_pose"].flatMap((topic) =>
    [1001, 1002].map((timeS) => pose(topic, timeS, 9, 9))
  );
  await assertDrive(bag([tf(999, "map", "odom", 3, 3), ...ODOMETRY, ...others]));
});

Deno.test("the jump after /initialpose is named and is no travel, on any topic", async () => {
  const amcl = [
    pose("/amcl_pose", 1000, 0, 0),
    pose("/initialpose", 1019.9, 3, 3),
    pose("/amcl_pose", 1020, 3, 3),
    ...AMCL,
  ];
  const dir = bag([tf(999, "map", "odom", 0, 0), tf(1019.95, "map", "odom", 3, 3), ...ODOMETRY, ...amcl]);
  const named = /jumps 4\.24 m at 20\.0 s/;
  for (const topic of [undefined, "/tf:base_link"]) assert.match(await assertDrive(dir, topic), named);
  assert.match(await assertDrive(bag(amcl), undefined, 4), named);
});

Deno.test("a corrected drift or a stray pose leaves the ends in place, and a fast robot is named, not cut", () => {
  const line = (mps, y) => ({
    file: "f",
    samples: Array.from({ length: 201 }, (_, i) => ({ timeS: i / 10, x: mps * i / 10, y: y(i), yawRad: 0 })),
  });
  for (const y of [(i) => i < 180 ? i / 360 : 0, (i) => i === 50 ? 2 : 0]) {
    const { samples, warnings } = mendDrive(line(0.5, y), ROBOT);
    assert.match(warnings.join(), /jumps/);
    assertNear(Math.max(...samples.map(({ y }) => Math.abs(y))), 0, 0.01);
    assertNear(samples.at(-1).x - samples[0].x, 10, 0.11);
  }
  const fast = line(5, () => 0);
  const { samples, warnings } = mendDrive(fast, ROBOT);
  assert.deepEqual([samples, warnings], [fast.samples, []]);
  assert.match(speedWarnings(fast, 0.6).join(), /5\.00 m\/s .* top speed is 0\.6 m\/s.*--robot/);
  assert.deepEqual(speedWarnings(fast, 5), []);
});

Deno.test("a bag is read with compressed messages, and beside the file that it was unpacked from", async () => {
  const messages = [tf(999, "map", "odom", 3, 3), ...ODOMETRY];
  await assertDrive(bag(messages, zstdCompressSync));
  const dir = bag(messages);
  Deno.writeFileSync(join(dir, "bag_0.db3.zstd"), zstdCompressSync(Deno.readFileSync(join(dir, "bag_0.db3"))));
  await assertDrive(dir);
  Deno.removeSync(join(dir, "bag_0.db3"));
  await assert.rejects(readDrive(dir), /unpack it with zstd -d/);
});

Deno.test("frames with a common parent are linked, in a bag and in the tree that live links use", async () => {
  for (const parent of ["earth", "world"]) {
    await assertDrive(bag([tf(999, parent, "map", 10, 20), tf(999, parent, "odom", 13, 23), ...ODOMETRY]));
  }
  const frames = new FrameTree("site");
  const add = (frame, child, x, y, yawRad) => frames.add({ frame, child, ...placementOf({ x, y, yawRad }) });
  add("earth", "site", 1, 0, Math.PI / 2);
  add("earth", "odom", 1, 2, 0);
  add("a", "b", 0, 0, 0);
  add("b", "a", 0, 0, 0);
  const { x, y, yawRad } = planarPose(frames.locate("odom"));
  assertNear(Math.hypot(x - 2, y, yawRad + Math.PI / 2), 0, 1e-9);
  assert.equal(frames.locate("a"), undefined);
});
