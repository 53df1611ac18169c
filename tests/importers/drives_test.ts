import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { ros2humble } from "@foxglove/rosmsg-msgs-common";
import { MessageWriter } from "@foxglove/rosmsg2-serialization";
import { addBaselines, grade, importDrives } from "../../lib/evaluate/mod.ts";
import { readDrive } from "../../lib/importers/mod.ts";
import { normal, randomStream } from "../../lib/random/mod.ts";
import { placementOf } from "../../lib/ros_messages/mod.ts";
import { assertNear, DATA, dataTest, readLines, tempDir, tempFile, walk } from "../support/files.ts";
import { assertRefused, assertReplays, cli, isComplete, resume, room, wall } from "../support/run.ts";

const FIELD = room({ bounds: [-100, -100, 100, 100], testCase: { timeLimitS: 2 } });
const line = (count = 801, offsetM = () => 0) =>
  Array.from(
    { length: count },
    (_, i) => [100 + 16 * i / (count - 1), 1 + 8 * i / (count - 1) + offsetM(), 3 + offsetM(), 0],
  );
const csv = (rows) => tempFile("drive.csv", ["time,x,y,yaw", ...rows].join("\n"));

async function importedByCommand(file, { scene = room(), flags = [] } = {}) {
  const out = join(tempDir(), "run");
  const sceneFile = typeof scene === "string" ? scene : tempFile("scene.json", scene);
  const printed = await cli(["drive", "import", ...[file].flat(), "--scene", sceneFile, "--out", out, ...flags]);
  return { ...printed, out, results: printed.code === 0 ? readLines(out, "results.jsonl") : undefined };
}

function imported(file, scene = room()) {
  const given = { files: [file].flat(), scene: tempFile("scene.json", scene), out: tempDir() };
  return importDrives({ ...given, name: "recorded", baselines: false, onRead() {} });
}

/** A ROS 2 bag with a write-ahead log, and the same poses on each topic. */
function sqliteBag(framesByTopic) {
  const dir = tempDir();
  const database = new DatabaseSync(join(dir, "bag_0.db3"));
  database.exec(
    "PRAGMA journal_mode = wal; CREATE TABLE topics(id, name, type); CREATE TABLE messages(topic_id, timestamp, data)",
  );
  const writer = new MessageWriter([ros2humble["geometry_msgs/PoseStamped"], ...Object.values(ros2humble)]);
  Object.entries(framesByTopic).forEach(([topic, frame_id], id) => {
    database.prepare("INSERT INTO topics VALUES (?, ?, 'geometry_msgs/msg/PoseStamped')").run(id, topic);
    for (const [timeS, x, y] of line(17)) {
      const message = { header: { stamp: { sec: 0, nanosec: 0 }, frame_id }, pose: placementOf({ x, y, yawRad: 0 }) };
      database.prepare("INSERT INTO messages VALUES (?, ?, ?)").run(
        id,
        BigInt(1.7e9 + timeS) * 10n ** 9n,
        writer.writeMessage(message),
      );
    }
  });
  database.close();
  return dir;
}

Deno.test("each CSV file is an episode, beside baselines from its own start, and the run grades and replays", async () => {
  const { results, out, stdout } = await importedByCommand([csv(line()), csv(line().slice(200, 500))], {
    flags: ["--name", "nav2"],
  });
  const facts = (arm) =>
    results.filter((result) => result.arm === arm).map(({ outcome, shortestM }) => [outcome, shortestM.toFixed(1)]);
  assert.deepEqual(facts("nav2"), [["arrived", "7.5"], ["false_stop", "5.5"]]);
  assert.deepEqual(facts("planner"), [["arrived", "7.5"], ["arrived", "5.5"]]);
  assert.match(stdout, /801 poses .* 16\.0 s and 8\.0 m/);
  assert.ok(isComplete(await grade(out)));
  await assertReplays(out);
  assert.ok(isComplete(await addBaselines(out, {})));
  assert.ok(isComplete(await resume(out)));
  assert.deepEqual(readLines(out, "results.jsonl"), results);
});

Deno.test("jitter is no travel, at any rate, moving or standing", async () => {
  const random = randomStream("jitter");
  const files = [[801, 0.01], [161, 0.01], [3201, 0.03]].map(([count, deviationM]) => {
    const jitterM = () => deviationM * normal(random);
    const standing = Array.from({ length: 3000 }, (_, i) => [116.02 + i / 50, 9 + jitterM(), 3 + jitterM(), 0]);
    return csv([...line(count, jitterM), ...standing]);
  });
  const { results } = await imported(files, room({ testCase: { timeLimitS: 20 } }));
  assert.equal(results.length, 3);
  for (const { outcome, pathM } of results) {
    assert.equal(outcome, "arrived");
    assertNear(pathM, 8, 0.16);
  }
});

Deno.test("a spreadsheet's CSV reads as a clean one does, and contact comes from the scene", async () => {
  const rows = line(17).map(([timeS, x, y]) => ` 0; ${y} ;${String(x).replace(".", ",")};${timeS}`);
  const file = tempFile("Drive.CSV", `\uFEFFYaw (deg); Y [m] ;X;Time_s\r\n${rows.join("\r\n\r\n")}\r\n;;;\r\n`);
  const scene = room({ obstacles: [wall("w", [5, 3.7], [1, 1])] });
  const [{ results: [typed] }, { results: [clean] }] = [
    await imported(file, scene),
    await imported(csv(line(17)), scene),
  ];
  assert.deepEqual(typed, clean);
  assert.deepEqual([clean.outcome, clean.collisions], ["arrived", 1]);
});

Deno.test("what cannot be graded is refused by name", async () => {
  const walled = room({ obstacles: [wall("block", [5, 3], [6, 1])] });
  const refusals = [
    [csv(line().map(([timeS, x, y]) => [timeS, x + 50, y, 0])), /scene's frame: 100% of it lies outside/],
    [csv(line()), /scene's frame: 75% of it lies inside/, walled],
    [csv([[0, 1, 3, 0], [1, "oops", 3, 0]]), /"x" on line 3 must be a number/],
    [csv([[1, 1, 3, 0], [0, 2, 3, 0]]), /"time" must not go back/],
    [tempFile("a.csv", "time,x,yaw\n0,1,0"), /"y" is not among/],
    [tempFile("a.mcap", ""), /it is empty/],
    [sqliteBag({ "/a": "map", "/b": "map" }), /several topics .* \/a \(17 .* \/b \(17/],
  ];
  for (const [file, message, scene] of refusals) await assertRefused(imported(file, scene), message);
  assert.equal((await importedByCommand(tempFile("a.mcap", ""))).code, 2);
});

Deno.test("a SQLite bag gives the pose in the map's frame, and its folder is left untouched", async () => {
  const dir = sqliteBag({ "/odom": "odom", "/goal_pose": "map", "/pose": "map" });
  const { stdout, results } = await importedByCommand(dir);
  assert.match(stdout, /17 poses from \/pose, in the frame "map"; 16\.0 s/);
  assert.deepEqual([results[0].outcome, [...walk(dir)].length], ["arrived", 1]);
});

dataTest("the sample bags give their poses and lengths, and a cut one is refused", async () => {
  const bag = (name) => join(DATA, "bags", name);
  const depot = { scene: join(DATA, "rosmap/nav2/depot.yaml"), flags: ["--goal", "7.19,7.79", "--time-limit", "120"] };
  const nav2 = await importedByCommand(bag("nav2_turtlebot.mcap"), depot);
  assert.match(nav2.stdout, /135 poses from \/amcl_pose.* from \(4\.37, 7\.58\) to \(7\.19, 7\.79\)/);
  assert.deepEqual([nav2.results[0].outcome, nav2.results[0].collisions], ["arrived", 0]);
  assertNear(nav2.results[0].pathM, 34.5, 0.15);
  const odom = await readDrive(bag("nav2_turtlebot.mcap"), { topic: "/odom" });
  assert.deepEqual([odom.samples.length, odom.otherFrame], [2639, undefined]);
  const inOdom = { scene: FIELD, flags: ["--frame", "odom"] };
  // Its wheels' own speeds add up to 84.2 m too. Messages that share a record time must be put in the order of their stamps.
  const jackal = await importedByCommand(bag("jackal_test2.bag"), inOdom);
  assert.match(jackal.stdout, /3,060 poses from \/jackal_velocity_controller\/odom.* 61\.2 s and 84\.2 m/);
  assert.doesNotMatch(nav2.stderr + jackal.stderr, /dropout|jumps/);
  assert.match(
    (await importedByCommand(bag("tf_example.bag"), inOdom)).stdout,
    /517 poses from \/tf:base_footprint.* 51\.6 s/,
  );
  for (const name of ["nav2_turtlebot.mcap", "tf_example.bag"]) {
    const bytes = Deno.readFileSync(bag(name));
    await assert.rejects(readDrive(tempFile(name, bytes.subarray(0, bytes.length * 0.7))), /cut off or damaged/);
  }
});

Deno.test("a drive that overruns is told its time limit, and how to set another", async () => {
  const { results, stderr } = await importedByCommand(csv(line()), { flags: ["--goal", "9,3", "--time-limit", "5"] });
  assert.equal(results[0].outcome, "timed_out");
  assert.match(stderr, /drive\.csv" overran its time limit of 5\.0 s: set another with --time-limit/);
});
