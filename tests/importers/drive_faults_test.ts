import assert from "node:assert/strict";
import { grade, importDrives } from "../../lib/evaluate/mod.ts";
import { readDrive } from "../../lib/importers/mod.ts";
import { normal, randomStream } from "../../lib/random/mod.ts";
import { bag, odometry, tf } from "../support/bags.ts";
import { assertNear, readJson, readText, tempDir, tempFile } from "../support/files.ts";
import { assertRefused, resume, room, wall } from "../support/run.ts";

const ROOMS = room({
  bounds: [0, 0, 6, 4],
  robot: { radiusM: 0.2, drive: "differential", maxSpeedMps: 1, maxTurnRadps: 1.5 },
  obstacles: [wall("divider", [3, 1.5], [0.1, 3])],
  testCase: { start: [1, 1, 0], goal: { point: [4.8, 1.7] } },
});
/** Too narrow for the go2 to turn in. */
const HALL = room({ bounds: [0, 0, 8, 0.6], testCase: { start: [0.5, 0.3, 0], goal: { point: [7, 0.3] } } });
const IN_HALL = { scene: HALL, robots: ["go2"] };

/** Rows of time, x, y and yaw, at 0.5 m/s and 10 Hz. */
function through(...corners) {
  const poses = corners.slice(1).flatMap(([x, y], leg) => {
    const [fromX, fromY] = corners[leg];
    const count = Math.round(Math.hypot(x - fromX, y - fromY) / 0.05);
    const yaw = Math.atan2(y - fromY, x - fromX);
    return Array.from(
      { length: count },
      (_, i) => [fromX + (x - fromX) * i / count, fromY + (y - fromY) * i / count, yaw],
    );
  });
  return poses.map((pose, i) => [i / 10, ...pose]);
}

const CLEAN = through([1, 1], [2.6, 3.5], [3.4, 3.5], [4.8, 1.7]);
const STRAIGHT = through([0.5, 0.3], [7, 0.3]);
const csv = (rows, heading = "time,x,y,yaw") => tempFile("drive.csv", [heading, ...rows].join("\n"));
const odometryBag = (rows, frame = "map") => bag(rows.map((row) => odometry("/odom", frame, "base_link", row)));
/** The rows from `first` up to `end`, with another pose. */
const spoilt = (rows, first, end, poseOf) =>
  rows.map((row, i) => i >= first && i < end ? [row[0], ...poseOf(row.slice(1))] : row);

async function graded(file, { scene = ROOMS, ...options } = {}) {
  const files = [file];
  const common = { files, scene: tempFile("scene.json", scene), out: tempDir(), name: "recorded", onRead() {} };
  const { dir, results } = await importDrives({ ...common, baselines: false, ...options });
  const warnings = (readJson(dir, "run.json").importWarnings ?? []).map(({ text }) => text).join("\n");
  return { ...results[0], dir, warnings };
}

function assertAs(result, clean, warning = /^$/) {
  assert.deepEqual([result.outcome, result.collisions], ["arrived", 0]);
  assertNear(result.spl, clean.spl, 0.01);
  assert.match(result.warnings, warning);
}

Deno.test("a dropout is named and changes no score, in a CSV file or a bag", async () => {
  const clean = await graded(csv(CLEAN));
  assertAs(clean, { spl: clean.shortestM / 6 });
  const zero = () => [0, 0, 0];
  const faults = [
    [spoilt(CLEAN, 80, 90, zero), /falls to \(0, 0\) at 8\.0 s.* 10 of its 121 poses/],
    [spoilt(CLEAN, 45, 85, zero), /falls to \(0, 0\) at 4\.5 s/],
    [[...CLEAN, [12.1, 0, 0, 0]], /falls to \(0, 0\) at 12\.1 s/],
    [[[0, 0, 0, 0], ...CLEAN.map(([timeS, ...pose]) => [timeS + 0.1, ...pose])], /falls to \(0, 0\) at 0\.0 s/],
    [CLEAN.map((row, i) => i % 4 === 2 ? [row[0], 0, 0, 0] : row), /falls to \(0, 0\) 30 times/],
    [spoilt(CLEAN, 20, 50, () => [-999, -999, 0]), /jumps away and back at 2\.0 s/],
    [spoilt(CLEAN, 20, 25, ([x, y, yaw]) => [x + 2, y, yaw]), /jumps away and back at 2\.0 s/],
    [spoilt(CLEAN, 51, 90, () => CLEAN[50].slice(1)), /freezes at 5\.1 s[^]*2\.0 m of its 6\.0 m are filled in/],
    [spoilt(CLEAN, 1, 30, zero), /falls to \(0, 0\) at 0\.1 s/],
    [spoilt(CLEAN, 1, 30, () => CLEAN[0].slice(1)), /freezes at 0\.1 s/],
    [CLEAN.toSpliced(51, 39), /no pose for 4\.0 s after 5\.0 s/],
  ];
  for (const [rows, warning] of faults) {
    for (const save of [csv, odometryBag]) assertAs(await graded(save(rows)), clean, warning);
  }
  assertAs(await graded(csv(CLEAN.with(30, [0, 0, 0, 0]))), clean, /1 of its rows are all zeros/);
  const inOdom = CLEAN.map(([timeS, x, y, yaw]) => [timeS, x - 2, y - 1, yaw]);
  const carried = [...inOdom, [12.1, 0, 0, 0]].map((row) => odometry("/odom", "odom", "base_link", row));
  assertAs(await graded(bag([tf(999, "map", "odom", 2, 1), ...carried])), clean, /falls to \(0, 0\)/);
});

Deno.test("a pose that is logged faster than it is updated keeps its length", async () => {
  const held = STRAIGHT.slice(0, 125).map(([timeS], i) => [timeS, ...STRAIGHT[i - i % 12].slice(1)]);
  const { pathM, shortestM } = await graded(csv(held), { scene: { ...HALL, robot: ROOMS.robot } });
  assertNear(pathM, 6, 0.01);
  assertNear(shortestM, 6, 0.01);
});

Deno.test("a wait, a drive through the origin and sharp corners are left as they are", async () => {
  const scene = room({ bounds: [-3, -3, 3, 3], testCase: { start: [0, 0, 0], goal: { point: [-2, 0] } } });
  const rows = through([0, 0], [1, 0], [1.5, 0.5], [2, 0.5], [2, 0], [0, 0], [-2, 0]);
  const waiting = [...Array(30).fill(rows[0]), ...rows.slice(0, 10), ...Array(30).fill(rows[10]), ...rows.slice(10)];
  const { warnings, pathM } = await graded(csv(waiting.map(([, ...pose], i) => [i / 10, ...pose])), { scene });
  assert.equal(warnings, "");
  assertNear(pathM, 6.66, 0.01);
});

Deno.test("a reset during a silence before the robot sets off is no travel", async () => {
  const late = [[0, 1, 3.5, 0], ...CLEAN.map(([timeS, ...pose]) => [timeS + 9, ...pose])];
  assertAs(await graded(csv(late)), await graded(csv(CLEAN)), /jumps 2\.50 m at 9\.0 s/);
});

Deno.test("a dropout that hides the outcome, the way round or most of the drive is refused", async () => {
  await assertRefused(graded(csv(spoilt(CLEAN, 90, 121, () => [0, 0, 0]))), /ends in a dropout of 3\.1 s/);
  await assertRefused(graded(csv(CLEAN.toSpliced(5, 110))), /an obstacle lies between/);
  await assertRefused(graded(csv(STRAIGHT.toSpliced(20, 90)), IN_HALL), /at least half of the drive must be recorded/);
});

Deno.test("two robots in one file or topic are refused, and --where grades one", async () => {
  const clean = await graded(csv(CLEAN));
  const beside = CLEAN.map(([timeS, x, y, yaw]) => [timeS + 0.05, x - 0.3, y + 0.2, yaw]);
  const inTurn = (first, second) => CLEAN.flatMap((row, i) => [[...row, first], [...beside[i], second]]);
  const files = [
    ["Robot ID", inTurn("a", "b")],
    ["who", inTurn("7", "8")],
    ["trial", inTurn("a", "b").sort((one, other) => one[4].localeCompare(other[4]))],
  ];
  for (const [column, rows] of files) {
    const file = csv(rows, `time,x,y,yaw,${column}`);
    const value = rows[0][4];
    await assertRefused(graded(file), new RegExp(`--where "${column}=${value}"`));
    assertAs(await graded(file, { where: { column: column.toLowerCase(), value } }), clean);
    await assertRefused(graded(file, { where: { column, value: "c" } }), /is never "c"/);
  }
  const shared = bag(inTurn("a/base_link", "b/base_link").map((row) => odometry("/odom", "map", row[4], row)));
  await assertRefused(graded(shared), /--where "child_frame_id=a\/base_link"/);
  assertAs(await graded(shared, { where: { column: "child_frame_id", value: "a/base_link" } }), clean);
  const unnamed = inTurn().map((row) => row.slice(0, 4));
  for (const save of [csv, odometryBag]) await assertRefused(graded(save(unnamed)), /leap to and fro/);
});

Deno.test("a counter, a status and a noisy tracker are not taken for several robots", async () => {
  const random = randomStream("tracker");
  const rows = CLEAN.map(([timeS, x, y, yaw], i) => [
    ...[timeS, x + 0.05 * normal(random), y + 0.05 * normal(random), yaw],
    ...[i, i % 2 ? "fix" : "float", "r1", Math.floor(i / 10)],
  ]);
  assert.equal((await graded(csv(rows, "time,x,y,yaw,id,status,robot,waypoint"))).outcome, "arrived");
});

Deno.test("a heading that strays is no collision, and one that stays off course is refused", async () => {
  const turned = (first, end, yaw = 1.57) => spoilt(STRAIGHT, first, end, ([x, y]) => [x, y, yaw]);
  for (
    const rows of [turned(60, 61), turned(60, 70, -1), turned(0, 1), turned(1, 2), turned(128, 129), turned(129, 130)]
  ) {
    for (const save of [csv, odometryBag]) {
      assertAs(await graded(save(rows), IN_HALL), { spl: 0.93 }, /heading in .* jumps (90|57)°/);
    }
  }
  await assertRefused(graded(csv(turned(60, 130)), IN_HALL), /jumps 90° at 6\.0 s.*--heading yaw/);
  assert.equal((await graded(csv(turned(60, 130)), { ...IN_HALL, heading: "yaw" })).collisions, 1);
});

Deno.test("a compass or clockwise heading is refused until --heading says what it is", async () => {
  const compass = STRAIGHT.map(([timeS, x, y]) => [timeS, x, y, Math.PI / 2]);
  for (const file of [csv(compass), odometryBag(compass)]) {
    await assertRefused(graded(file, IN_HALL), /--heading compass.*--heading yaw/);
    assertAs(await graded(file, { ...IN_HALL, heading: "compass" }), { spl: 0.93 });
    assert.equal((await graded(file, { ...IN_HALL, heading: "yaw" })).collisions, 1);
  }
  const clockwise = csv(CLEAN.map(([timeS, x, y, yaw]) => [timeS, x, y, -yaw]));
  await assertRefused(graded(clockwise), /--heading clockwise/);
  assertNear((await graded(clockwise, { heading: "clockwise" })).finalPose[2], CLEAN.at(-1)[3], 0.001);
});

Deno.test("a frame that nothing ties to the map is refused until --anchor or --frame settles it", async () => {
  const scene = { ...ROOMS, cases: [{ ...ROOMS.cases[0], start: CLEAN[0].slice(1) }] };
  const clean = await graded(csv(CLEAN));
  const shifted = CLEAN.map(([timeS, x, y, yaw]) => [timeS, x - 0.5, y - 0.5, yaw]);
  const inOdom = (rows) => csv(rows.map((row) => [...row, "odom"]), "time,x,y,yaw,frame_id");
  for (const save of [inOdom, (rows) => odometryBag(rows, "odom")]) {
    await assertRefused(graded(save(shifted), { scene }), /--anchor.*--frame "odom"/);
    await assertRefused(graded(save(shifted), { goal: { point: [4.8, 1.7], arrivalM: 1 } }), /--frame "odom"/);
    assertAs(await graded(save(shifted), { scene, anchor: true }), clean, /moved by --anchor/);
    assertAs(await graded(save(CLEAN), { frame: "odom" }), clean);
    assertAs(await graded(save(CLEAN), { scene }), clean, /since it begins at the case's start/);
  }
  const fromZero = csv(STRAIGHT.map(([timeS, x]) => [timeS, x - 0.5, 0, 0]));
  await assertRefused(graded(fromZero, IN_HALL), /begins at \(0, 0\), as odometry does.*--anchor/);
  const site = bag([
    tf(999, "site", "odom", 0.5, 0.5),
    ...shifted.map((row) => odometry("/odom", "odom", "base", row)),
  ]);
  assertAs(await graded(site, { frame: "site" }), clean);
});

Deno.test("what an import repaired stays in the report, as text and without its folder", async () => {
  const file = tempFile("a&b_.csv", ["time,x,y,yaw", ...spoilt(CLEAN, 80, 81, () => [0, 0, 0])].join("\n"));
  const { dir } = await graded(file);
  await resume(dir);
  await grade(dir);
  const note = /import of recorded, seed 0: The pose in "a&amp;b\\_\.csv" falls to \(0, 0\)/;
  assert.match(readText(dir, "summary.md"), note);
});

Deno.test("a file with a row too many is refused before its rows are parsed", async () => {
  // The open quote would be the error if they were.
  const text = `Run 3\ntime,x,y,yaw\n${"0,1,1,0\n".repeat(1_000_000)}"0,1,1,0\n`;
  await assert.rejects(readDrive(tempFile("long.csv", text)), /at most 1000000 rows/);
});
