import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readDrive, recordingOf } from "../../lib/importers/mod.ts";
import { normal, randomStream } from "../../lib/random/mod.ts";
import { assertNear, tempFile } from "../support/files.ts";
import { Path } from "../../lib/geometry/mod.ts";

const YAW = Math.atan2(4, 3);
const DEG = YAW * 180 / Math.PI;
const Q = [0, 0, Math.sin(YAW / 2), Math.cos(YAW / 2)];
/** 1 m in 2 s, from (1, 2). */
const table = (heading, row, delimiter = ",") =>
  [heading, ...Array.from({ length: 21 }, (_, i) => row(i, 1 + 0.03 * i, 2 + 0.04 * i).join(delimiter))].join("\n");
const plain = (i, x, y) => [i / 10, x, y, YAW];
const tum = (i, x, y) => [1.7e9 + i / 10, x, y, 0, ...Q];
const read = (text, options) => readDrive(tempFile("poses.txt", text), options);
const ROSTOPIC = "%time,field.header.stamp,field.header.frame_id,field.pose.position.x,field.pose.position.y," +
  [..."xyzw"].map((axis) => `field.pose.orientation.${axis}`);
const PLOTJUGGLER = [
  "__time",
  ...["/a", "/b"].flatMap((topic) =>
    ["position/x", "position/y", "orientation/yaw"].map((name) => `${topic}/pose/${name}`)
  ),
];
const TWO_TOPICS = table(PLOTJUGGLER, (i, x, y) => [i / 10, "", "", "", x, y, `${YAW}\n${i / 10 + 0.05},9,9,0,,,`]);

Deno.test("poses read alike as each tool writes them", async () => {
  const files = {
    tum: table("# ground truth\n# timestamp tx ty tz qx qy qz qw", tum, " "),
    "tum without headings": table("", tum, " "),
    "rostopic in simulated time": table(ROSTOPIC, (i, x, y) => [(i >> 1) * 2e8, i * 1e8, "map", x, y, ...Q]),
    savetxt: table("# time [s] x [m] y [m] yaw [rad]", plain, "  "),
    "savetxt with commas only in its header": table("# time,x,y,yaw", plain, " "),
    "pandas dates": table(
      ",time,x,y,yaw",
      (i, x, y) => [i, `2023-11-14 22:13:0${(i / 10).toFixed(3)}+01:00`, x, y, YAW],
    ),
    "pandas durations": table("time,x,y,yaw", (i, x, y) => [`0 days 00:00:0${i / 10}`, x, y, YAW]),
    "Excel's Unicode text": Buffer.from(`\uFEFF${table("time\tx\ty\tyaw", plain, "\t")}\r\n`, "utf16le"),
    "Excel's code page": Buffer.from(table("time,x,y,yaw (°)", (i, x, y) => [i / 10, x, y, DEG]), "latin1"),
    "a title": table('Run 3, "lab"\n\ntime;x;y;yaw', plain, ";"),
    "units in headings": table("timeMs,X [mm],y_cm,Yaw (°)", (i, x, y) => [i * 100, x * 1000, y * 100, DEG]),
    "a row of units": table("t,x,y,yaw\nms,m,m,deg", (i, x, y) => [i * 100, x, y, DEG]),
    "Unix milliseconds": table("timestamp,x,y,yaw", (i, x, y) => [1.7e12 + i * 100, x, y, YAW]),
    "Unix nanoseconds": table("%time,x,y,yaw", (i, x, y) => [1.7e18 + i * 1e8, x, y, YAW]),
    "radians that add up": table("time,x,y,yaw", (i, x, y) => [i / 10, x, y, YAW + 4 * Math.PI]),
    PlotJuggler: TWO_TOPICS,
    "PlotJuggler in simulated time": table(
      ["__time", "/a/header/stamp", "/b/header/stamp", ...PLOTJUGGLER.slice(4)],
      (i, x, y) => [1.7e9 + i, i, 50 + i / 10, x, y, YAW],
    ),
    "a stamp in two columns": table(
      "header.stamp.sec,header.stamp.nanosec,x,y,yaw",
      (i, x, y) => [50 + Math.floor((i + 5) / 10), (i + 5) % 10 * 1e8, x, y, YAW],
    ),
  };
  for (const [name, text] of Object.entries(files)) {
    const drive = await read(text, { topic: "/b" });
    const { steps } = recordingOf(drive);
    const last = [steps.at(-1).timeS, ...steps.at(-1).pose].map((value) => value.toFixed(3));
    assert.deepEqual([steps.length, drive.warnings, ...last], [21, [], "2.000", "1.600", "2.800", "0.927"], name);
  }
});

Deno.test("an ambiguous pose file is told the cause and the remedy", async () => {
  const refusals = [
    [table("time,x,y,yaw", (i, x, y) => [i * 100, x, y, YAW]), /may be in milliseconds.*time_ms/],
    [table("time,x,y,yaw", (i, x, y) => [i / 10, x, y, DEG]), /seems to be in degrees.*yaw_deg/],
    [table("time,x [ft],y [ft],yaw", plain), /unit of "x \[ft\]" is not known/],
    [table("", plain, " "), /must name the columns.*Add or change the headings/],
    [table("time,x,y,yaw", (i, x, y) => [`01/02/2024 10:00:${10 + i}`, x, y, YAW]), /line 2 must be a time such as/],
    [table(ROSTOPIC, (i, x, y) => [i * 1e8, 0, i % 2 ? "map" : "odom", x, y, ...Q]), /must name one frame/],
    ["time;x_mm;y_mm;yaw\n0;1,250;0;0\n1;1,750;0;0", /"1,250", whose comma may mark thousands/],
    ["time;x_mm;y_mm;yaw\n0;1.250;0;0,5\n1;1.750;0;0,5", /"1.250", whose point may mark thousands/],
    [table("time,tx,ty,pos_x,pos_y,yaw", (i, x, y) => [i / 10, 9, 9, x, y, YAW]), /several, "tx", "pos_x"/],
    ["time,x,y,yaw\n#DIV/0!,0,0,0\n1,1,0,0\n2,2,0,0", /"time" on line 2 must be a number/],
    [table("time,x,y,yaw", (i) => [i / 10, i / 10, 0, 2]), /only as degrees.*yaw_deg/],
    [TWO_TOPICS, /several.*--topic/],
  ];
  for (const [text, message] of refusals) await assert.rejects(read(text), message);
});

Deno.test("quaternions that tip the robot over are refused, unless their yaw is vouched for", async () => {
  const wFirst = table("", (i, x, y) => [i / 10, x, y, 0, Q[3], ...Q.slice(0, 3)], " ");
  await assert.rejects(read(wFirst), /tip the robot over.*w comes last.*--heading yaw/);
  assert.equal((await read(wFirst, { heading: "yaw" })).samples.length, 21);
});

Deno.test("poses whose upright axis is not z are refused, and a ramp is not", async () => {
  const climbing = (slope, options) => read(table("", (i) => [i / 5, i / 10, 0, slope * i / 10, ...Q], " "), options);
  await assert.rejects(climbing(1), /moves 2\.0 m along z.*camera's frame.*--frame map/);
  for (const drive of [await climbing(0.2), await climbing(1, { frame: "map" })]) {
    assert.equal(drive.samples.length, 21);
  }
});

Deno.test("jitter of any size is no travel at a motion-capture rate", async () => {
  const random = randomStream("mocap");
  for (const deviationM of [0.0001, 0.0004, 0.002]) {
    const noiseM = () => deviationM * normal(random);
    const rows = Array.from({ length: 3601 }, (_, i) => [i / 240, i / 1200 + noiseM(), noiseM(), 0]);
    const { steps } = recordingOf(await read(["time,x,y,yaw", ...rows].join("\n")));
    assertNear(new Path(steps.map(({ pose }) => pose.slice(0, 2))).lengthM, 3, 0.01);
  }
});
