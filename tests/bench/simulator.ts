import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { Lidar, wrapRad } from "../../lib/geometry/mod.ts";
import { openScene } from "../../lib/importers/mod.ts";
import { randomStream, uniform } from "../../lib/random/mod.ts";
import { layoutOf } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";
import { assertNear, DATA, readLines, readText, tempFile } from "../support/files.ts";
import { agentFile } from "../support/run.ts";
import { median, medianRun, peerRun } from "./measure.ts";

const WARM_UP_STEPS = 20;
const STEPS = 315;
const COMMAND = { forwardMps: 1, leftMps: 0, turnRadps: 0.2 };

/** Circles and turned rectangles in a 20 m square, off the ring that the command laps. */
function generateWorld(count) {
  const random = randomStream("bench", count);
  const draw = (low, high) => Number(uniform(random, low, high).toFixed(3));
  const obstacle = [];
  while (obstacle.length < count) {
    const state = [draw(0.5, 19), draw(0.5, 19), draw(-3, 3)];
    const shape = obstacle.length % 2
      ? { name: "circle", radius: draw(0.1, 0.3) }
      : { name: "rectangle", length: draw(0.2, 0.6), width: draw(0.2, 0.6) };
    if (Math.abs(Math.hypot(state[0] - 10, state[1] - 10) - 5) > 0.8) obstacle.push({ shape, state });
  }
  const sensors = [{ name: "lidar2d", range_max: 5, angle_range: 6.283185, number: 180 }];
  const robot = [{
    kinematics: { name: "diff" },
    shape: { name: "circle", radius: 0.2 },
    state: [10, 5, 0],
    goal: [19.8, 19.8, 0],
    sensors,
  }];
  return tempFile(`bench_${count}.yaml`, { world: { width: 20, height: 20 }, robot, obstacle });
}

function worldFile(count) {
  const path = join(DATA, `irsim/bench/bench_${count}.yaml`);
  return existsSync(path) ? path : generateWorld(count);
}

/** A copy of a world whose robot starts turned clockwise. */
function turnedBack(file, turnRad) {
  const world = parse(readText(file));
  [world.robot].flat()[0].state[2] -= turnRad;
  return tempFile("turned.yaml", stringify(world));
}

/**
 * irsim-x works in single precision, so its pose drifts further. It moves along a step's middle heading, where ir-sim
 * takes the first, so it starts half a step's turn behind in order to pass the same places.
 */
async function peersOn(file, { stepS }, { python, irsimX }) {
  const irsimXWay = { interpreter: irsimX, poseTolerance: 1e-3, behindRad: COMMAND.turnRadps * stepS / 2 };
  const ways = [
    { name: "ir-sim", interpreter: python, poseTolerance: 1e-6, behindRad: 0, mode: [] },
    { name: "irsim-x", ...irsimXWay, mode: [] },
    { name: "irsim-x's core", ...irsimXWay, mode: ["core"] },
  ];
  const peers = [];
  for (const { interpreter, behindRad, mode, ...way } of ways.filter(({ interpreter }) => interpreter)) {
    const args = [turnedBack(file, behindRad), `${WARM_UP_STEPS}`, `${STEPS}`, ...mode];
    const { pose: [x, y, yawRad], timeS, cpuS, meanRangeM } = await peerRun(interpreter, "irsim_steps.py", args);
    peers.push({
      ...way,
      meanRangeM,
      pose: [x, y, yawRad + behindRad],
      stepsPerS: STEPS / timeS,
      stepsPerCpuS: STEPS / cpuS,
    });
  }
  return peers;
}

function ourLap(scene) {
  const world = new Simulator(scene, scene.cases[0], 0);
  const lidar = new Lidar(scene.robot.lidar, layoutOf(scene).solids);
  const drive = (steps) => {
    let totalM = 0;
    for (let step = 0; step < steps; step++) {
      world.step(COMMAND);
      const { rangesM } = lidar.scan(world.state.pose, world.state.movers);
      for (let beam = 0; beam < rangesM.length; beam++) totalM += rangesM[beam];
    }
    return totalM / steps / scene.robot.lidar.beams;
  };
  drive(WARM_UP_STEPS);
  const startMs = performance.now();
  const meanRangeM = drive(STEPS);
  return { stepsPerS: 1000 * STEPS / (performance.now() - startMs), meanRangeM, pose: Object.values(world.state.pose) };
}

function checkSamePose(pose, peer) {
  const [x, y, yawRad] = pose.map((value, i) => value - peer.pose[i]);
  assert.ok(
    Math.hypot(x, y, wrapRad(yawRad)) < peer.poseTolerance,
    `We end at ${pose}, and ${peer.name} at ${peer.pose}`,
  );
}

/** ir-sim's circles are 64-sided, so ranges differ a little. */
function checkSameWork({ pose, meanRangeM }, peer) {
  checkSamePose(pose, peer);
  assertNear(meanRangeM, peer.meanRangeM, 0.005);
}

function rateText(stepsPerS, peers) {
  const ratios = peers.map((peer) =>
    `${Number((stepsPerS / peer.stepsPerS).toPrecision(3))} × ${peer.name} (${Math.round(peer.stepsPerS)})`
  );
  return [`${Math.round(stepsPerS).toLocaleString("en-US")} steps/s`, ...ratios].join(", ");
}

async function wholeCommand(scene, peers) {
  const agent = agentFile(
    `() => ({ scan }) => ({ kind: "drive", forwardMps: Math.sign(scan.rangesM[0]), turnRadps: 0.2 })`,
    ["scan"],
  );
  const timed = { ...scene, cases: [{ ...scene.cases[0], timeLimitS: (WARM_UP_STEPS + STEPS) * scene.stepS }] };
  const seeds = 500;
  const flags = [
    "--agent",
    agent,
    "--scene",
    tempFile("bench.json", timed),
    "--seeds",
    `${seeds}`,
    "--workers",
    "1",
    "--no-baselines",
  ];
  const { wallS, cpuS, out } = await medianRun(["eval", ...flags]);
  const results = readLines(out, "results.jsonl");
  for (const peer of peers) results.forEach(({ finalPose }) => checkSamePose(finalPose, peer));
  const steps = results.reduce((sum, { decisions }) => sum + decisions, 0);
  console.log(
    `The whole eval command with one worker, 100 obstacles, ${steps} steps: ${rateText(steps / wallS, peers)}`,
  );
  const byCpu = peers.map((peer) => ({ ...peer, stepsPerS: peer.stepsPerCpuS }));
  console.log(`The same by the CPU time of all threads: ${rateText(steps / cpuS, byCpu)}`);
}

export async function simulator(pythons) {
  if (!pythons.python) console.log("No ratios: name a Python that imports ir-sim with --python or IRSIM_PYTHON");
  for (const count of [10, 100, 400]) {
    const file = worldFile(count);
    const { scene } = await openScene(file);
    const peers = await peersOn(file, scene, pythons);
    const laps = Array.from({ length: 201 }, () => ourLap(scene));
    for (const peer of peers) checkSameWork(laps[0], peer);
    console.log(
      `A step with lidar, ${count} obstacles: ${rateText(median(laps.map(({ stepsPerS }) => stepsPerS)), peers)}`,
    );
    if (count === 100) await wholeCommand(scene, peers);
  }
}
