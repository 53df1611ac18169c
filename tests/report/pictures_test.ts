import assert from "node:assert/strict";
import { looksOf } from "../../lib/report/page/looks.ts";
import { join } from "node:path";
import { rasterise } from "../../lib/report/pictures/raster.ts";
import { decode } from "fast-png";
import { GifReader } from "omggif";
import { checkPicturePaths, savePictures } from "../../lib/cli/pictures.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { backgroundSvg, foregroundSvg, viewBoxOf, WIDTH_PX } from "../../lib/report/pictures/layers.ts";
import { pickSubject } from "../../lib/report/pictures/mod.ts";
import { COLOURS } from "../../lib/report/web/plan.ts";
import { assertNear, readText, tempDir, tempFile } from "../support/files.ts";
import { cli, drive, room, run, scriptedAgent } from "../support/run.ts";

const testCase = (id, x, y = 3) => ({ id, start: [1, 3, 0], goal: { point: [x, y] }, arrivalM: 0.5 });
const crate = { id: "crate", shape: "box", center: [6.5, 3], size: [1, 1], color: "purple" };
const evaluation = await run({
  scenes: [
    room({
      robot: { maxSpeedMps: 2 },
      obstacles: [crate],
      cases: [testCase("near", 1.8), testCase("far", 9), testCase("aside", 5, 5)],
    }),
  ],
  agents: [scriptedAgent([drive(1.6, 0.5)], "short"), scriptedAgent([drive(1.6, 2.5)], "long")],
});
const pick = (name, { dir, results } = evaluation) => pickSubject(RunFolder.open(dir), results, name);

/** How far right a colour reaches on the plan, which leaves out the legend and the view, as a share of its width. */
function reach({ width, height, data }, colour) {
  const rgb = colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  const planPx = viewBoxOf(pick()).leftPx * width / WIDTH_PX;
  let most = 0;
  for (let i = 0; i < width * height * 0.7; i++) {
    if (i % width >= planPx) continue;
    if (rgb.every((value, k) => Math.abs(data[4 * i + k] - value) < 10)) most = Math.max(most, i % width / planPx);
  }
  return most;
}

/** The share of the robot's view that is purple. */
function crateShare({ width, data }) {
  const { leftPx, topPx, spec } = viewBoxOf(pick());
  const zoom = width / WIDTH_PX;
  let count = 0;
  for (let i = 0; i < spec.width * spec.height; i++) {
    const at = 4 * zoom * ((topPx + Math.floor(i / spec.width)) * width + leftPx + i % spec.width);
    if (data[at] > data[at + 1] + 20 && data[at + 2] > data[at]) count++;
  }
  return count / (spec.width * spec.height);
}

Deno.test("the PNG shows where each arm ended, and the GIF plays up to the same picture", async () => {
  const dir = join(tempDir(), "new folder");
  const saveGif = join(dir, "a.gif");
  const saveFrame = join(dir, "a.png");
  await savePictures(evaluation, { saveGif, saveFrame });
  const png = decode(Deno.readFileSync(saveFrame));
  assertNear(reach(png, COLOURS[0]), 0.22, 0.03);
  assertNear(reach(png, COLOURS[1]), 0.52, 0.03);
  const gif = new GifReader(Deno.readFileSync(saveGif));
  const { width, height } = gif;
  const canvas = { width, height, data: new Uint8Array(4 * width * height) };
  const reaches = [];
  let firstShare;
  assert.ok(gif.numFrames() > 20 && gif.numFrames() <= 80);
  for (let i = 0; i < gif.numFrames(); i++) {
    gif.decodeAndBlitFrameRGBA(i, canvas.data);
    firstShare ??= crateShare(canvas);
    if (i === 7 || i === 14 || i === gif.numFrames() - 1) reaches.push(reach(canvas, COLOURS[1]));
  }
  assert.ok(reaches[0] < reaches[1] && reaches[1] < reaches[2]);
  assertNear(reaches[2], reach(png, COLOURS[1]), 0.005);
  assert.ok(firstShare > 0.005 && crateShare(canvas) > 1.3 * firstShare, "the first arm nears the crate");
  assertNear(crateShare(canvas), crateShare(png), 0.002);
  assert.ok(
    gif.frameInfo(14).data_length < gif.frameInfo(0).data_length / 3,
    "a view that stands still is not sent again",
  );
  const title = canvas.data.subarray(0, 4 * width * 36);
  assert.ok(title.filter((value) => value < 100).length > 500, "the font must be found");
});

Deno.test("the case is the one named, else the first arm's first failure, else its longest", () => {
  assert.equal(pick().name, "room/far");
  assert.equal(pick(" Room/Aside").name, "room/aside");
  assert.throws(() => pick("asid"), /"aside"/);
  const results = evaluation.results.filter((one) => one.case !== "far").map((one) => ({ ...one, success: true }));
  assert.equal(pick(undefined, { ...evaluation, results }).name, "room/aside");
  assert.equal(pick(undefined, { ...evaluation, results: [] }), undefined);
  const twice = [...results, { ...results[0], scene: "other" }];
  assert.throws(() => pick("near", { ...evaluation, results: twice }), /2 scenes.*"room\/near"/);
});

Deno.test("the legend names arms and outcomes as text, whole, and later arms are dashed and numbered", () => {
  const subject = pick("near");
  const [track] = subject.tracks;
  assert.match(backgroundSvg(subject), />short<.*✓ arrived.*>long<.*✗ false stop/);
  const arms = Array.from(
    { length: 8 },
    (_, i) => ({ name: `<b>&${"x".repeat(40)}_${i}_${"y".repeat(40)}`, model: null }),
  );
  const tracks = [...looksOf(arms, new Map()).values()].map((look) => ({ ...track, look }));
  const many = { ...subject, tracks };
  assert.match(backgroundSvg(many), />8 +&lt;b(>|&gt;)&amp;x{40}_7_</);
  const dashed = (one) => foregroundSvg(one, one.endS).match(/dasharray/g).length;
  assert.equal(dashed(many), dashed(subject) + 4);
  assert.match(foregroundSvg(many, 0), />8</);
});

Deno.test("an unusable path is refused, and checking a good one leaves nothing behind", () => {
  const dir = tempDir();
  checkPicturePaths({ saveGif: join(dir, "new", "a.GIF"), saveFrame: join(dir, "a.png") });
  assert.deepEqual([...Deno.readDirSync(dir)], []);
  Deno.mkdirSync(join(dir, "b.png"));
  assert.throws(() => checkPicturePaths({ saveFrame: join(dir, "b.png") }), /it is a folder/);
  assert.throws(() => checkPicturePaths({ saveGif: "a.png" }), /--save-gif must name a .gif file/);
  assert.throws(() => checkPicturePaths({ saveGif: join(tempFile("f", ""), "a.gif") }), /is not a folder/);
  assert.throws(() => checkPicturePaths({ pictureCase: "far" }), /needs --save-gif/);
});

Deno.test("any label stays text in a drawing and in a picture", async () => {
  const obstacles = [{ id: "o", label: "shelf [a[0]]> \u0001 \ud800 <b>", shape: "box", center: [7, 3], size: [2, 1] }];
  const scene = tempFile("room.json", room({ obstacles, testCase: { goal: { object: "o" } } }));
  const dir = tempDir();
  await cli(["scene", "draw", scene, "--out", join(dir, "plan.svg")]);
  assert.ok((await rasterise(readText(dir, "plan.svg"))).width > 0);
  const { code, stderr } = await cli([
    "eval",
    "--agent",
    "planner",
    "--no-baselines",
    "--scene",
    scene,
    "--save-frame",
    join(dir, "end.png"),
  ]);
  assert.equal(code, 0, stderr);
});
