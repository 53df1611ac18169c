import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { randomStream, uniform } from "../../lib/random/mod.ts";
import { assertNear, DATA, readLines, tempFile } from "../support/files.ts";
import { room } from "../support/run.ts";
import { measure, median, medianRun, peerRun } from "./measure.ts";

const MAPS = [
  "willow/willow-2010-02-18-0.10",
  "building31/building_31",
  "fetch_office/3_1_16_localization",
  "hospital/hospital_section",
];
const planner = (scene) => ["eval", "--agent", "planner", "--no-baselines", "--scene", scene];
const lengthsOf = ({ out }) => readLines(out, "results.jsonl").map(({ shortestM }) => shortestM);

export async function maps({ python }) {
  if (!existsSync(DATA)) return console.log("Real maps: skipped, as they are absent");
  const startUpS = (await medianRun(planner(tempFile("room.json", room())))).wallS;
  const totalS = { ran: 0, fmm: 0 };
  for (const name of MAPS) {
    const map = join(DATA, `rosmap/real/${name}.yaml`);
    const made = await medianRun(["scene", "cases", map]);
    const ran = await medianRun(planner(made.out));
    const lengthsM = lengthsOf(ran);
    const fmm = python && await peerRun(python, "fmm_fields.py", [map, made.out]);
    // A grid opens or shuts some gaps that are within a cell of the robot's width, so single routes can differ.
    if (fmm) assertNear(median(fmm.distancesM.map((gridM, i) => gridM / lengthsM[i])), 1, 0.03, name);
    const timesS = { made: made.wallS, ran: ran.wallS, fmm: fmm?.timeS ?? NaN };
    for (const key in totalS) totalS[key] += timesS[key];
    console.log(`${name}: ${Object.entries(timesS).map(([key, timeS]) => `${key} ${timeS.toFixed(2)} s`).join(", ")}`);
  }
  const ratio = (totalS.ran - MAPS.length * startUpS) / totalS.fmm;
  console.log(
    `Four maps: less ${startUpS.toFixed(2)} s of start-up each, eval takes ${ratio.toFixed(2)} × scikit-fmm's time`,
  );
}

const across = (sideM, insetM, obstacles) =>
  room({
    bounds: [0, 0, sideM, sideM],
    obstacles,
    testCase: { start: [insetM, insetM, 0], goal: { point: [sideM - insetM, sideM - insetM] } },
  });

/** Scenes at the limits, each made at a share of its full size. */
const LARGE = {
  "a polygon of 10,000 vertices": (share) => {
    const corners = 10_000 * share;
    const points = Array.from(
      { length: corners },
      (_, i) => [Math.cos, Math.sin].map((wave) => 10 + 5 * wave(2 * Math.PI * i / corners)),
    );
    return across(20, 1, [{ id: "ring", shape: "polygon", points }]);
  },
  "10,000 boxes": (share, random) => {
    const side = Math.round(100 * Math.sqrt(share));
    const boxes = Array.from({ length: side * side }, (_, i) => ({
      id: `box${i}`,
      shape: "box",
      size: [0.4, 0.4],
      yawRad: uniform(random, 0, 3),
      center: [i % side, Math.floor(i / side)].map((place) => 2 + 2 * place + uniform(random, -0.4, 0.4)),
    }));
    return across(2 * side + 2, 0.6, boxes);
  },
  "4,000 × 4,000 cells of rooms with ragged walls and specks": (share, random) => {
    const side = Math.round(4000 * Math.sqrt(share));
    const isWall = (across, along) => across % 200 < 2 + (random() < 0.3) && !(along % 200 > 80 && along % 200 < 120);
    const isBlocked = (x, y) => (x % 200 < 3 && isWall(x, y)) || (y % 200 < 3 && isWall(y, x)) || random() < 1 / 1600;
    const isNearEnd = (x, y) => Math.hypot(x - 20, side - y - 20) < 15 || Math.hypot(side - x - 20, y - 20) < 15;
    const rows = Array.from(
      { length: side },
      (_, y) => Array.from({ length: side }, (_, x) => isBlocked(x, y) && !isNearEnd(x, y) ? "#" : ".").join(""),
    );
    return across(side * 0.05, 1, [{
      id: "map",
      kind: "wall",
      shape: "grid",
      origin: [0, 0],
      cellSize: [0.05, 0.05],
      rows,
    }]);
  },
};

export async function large() {
  for (const [name, make] of Object.entries(LARGE)) {
    const run = (share) => measure(planner(tempFile("large.json", make(share, randomStream("bench", name)))));
    const tenth = await run(0.1);
    const whole = await run(1);
    assert.equal(readLines(whole.out, "results.jsonl")[0].outcome, "arrived");
    console.log(
      `planner among ${name}: ${whole.text}, or ${
        (whole.wallS / tenth.wallS).toFixed(1)
      } × the time at a tenth of the size`,
    );
  }
}

export async function long() {
  const within = [10, 10, 39, 39];
  const movers = Array.from({ length: 500 }, (_, i) => ({ id: `m${i}`, startWithin: within, wanderWithin: within }));
  const obstacles = [{ id: "wall", shape: "box", center: [5, 3], size: [0.1, 4] }];
  const scene = tempFile(
    "long.json",
    room({ bounds: [0, 0, 40, 40], obstacles, movers, testCase: { timeLimitS: 3600 } }),
  );
  const ran = await measure(["eval", "--agent", "greedy_bearing", "--no-baselines", "--scene", scene]);
  assert.equal(readLines(ran.out, "results.jsonl")[0].durationS, 3600);
  console.log(`An episode of an hour among 500 movers: ${ran.text}`);
}
