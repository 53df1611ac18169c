import assert from "node:assert/strict";
import { join } from "node:path";
import process from "node:process";
import { Camera, DEFAULT_CAMERA } from "../../lib/camera/mod.ts";
import { furnishedHome } from "../../lib/generators/homes/mod.ts";
import { stageOf } from "../../lib/sensors/rendering.ts";
import { readLines, ROOT, tempFile } from "../support/files.ts";
import { hasPackages, python } from "../support/python.ts";
import { agentFile } from "../support/run.ts";
import { asTriangles, posesIn, tenfold } from "./camera_scenes.ts";
import { measure, median, peerRun } from "./measure.ts";

/** The rasteriser was tuned on homes from seed 5000 to 5019, and never on these. */
const SEEDS = [9000, 9001, 9002, 9003, 9004];
const POSES_PER_HOME = 20;
const SECONDS = 1;
const ENVIRONMENTS = 64;
/** Each peer's name, and its Python package. */
const PEERS = { MuJoCo: "mujoco", Open3D: "open3d" };

function cpuS() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** The CPU time of a frame, as the median of three trials after a warm-up. Like the peers, it reuses its arrays. */
function frameS(tours, [width, height]) {
  const camera = new Camera({ ...DEFAULT_CAMERA, width, height });
  const frame = camera.render(stageOf(tours[0].scene), tours[0].poses[0]);
  const trial = () => {
    const startS = cpuS();
    let frames = 0;
    while (cpuS() - startS < SECONDS) {
      for (const { scene, poses } of tours) {
        for (const pose of poses) camera.renderInto(frame, stageOf(scene), pose);
        frames += poses.length;
      }
    }
    return (cpuS() - startS) / frames;
  };
  trial();
  return median([trial(), trial(), trial()]);
}

/** Each installed peer's time for a frame. It must have seen what we see, by the median depth of each frame. */
async function peersOn(tours, [width, height]) {
  const file = tempFile("triangles.json", tours.map(({ scene, poses }) => asTriangles(scene, poses)));
  const camera = new Camera({ ...DEFAULT_CAMERA, width, height });
  const ownM = tours.flatMap(({ scene, poses }) =>
    poses.map((pose) => median(camera.render(stageOf(scene), pose).depthM))
  );
  const env = { MUJOCO_GL: "osmesa", LP_NUM_THREADS: "0" };
  const peers = [];
  for (const name of Object.keys(PEERS).filter((name) => hasPackages(PEERS[name]))) {
    const args = [name, file, width, height, 3 * SECONDS].map(String);
    const { timeS, depthsM } = await peerRun(python, "peer_frames.py", args, env, 1);
    const agreed = ownM.filter((depthM, i) => Math.abs(depthsM[i] / depthM - 1) < 0.02).length;
    assert.ok(agreed >= 0.95 * ownM.length, `${name} agrees on the depth of ${agreed} frames of ${ownM.length}`);
    peers.push({ name, timeS });
  }
  return peers;
}

/** An agent turns on the spot at some of the poses, so that it sees the same mix of views as the peers. */
async function commandFrameS(tours, [width, height], stepsPerCase) {
  const agent = agentFile(
    `() => ({ camera }) => ({ kind: "drive", forwardMps: 0, turnRadps: Math.sign(camera.depthM[0] * camera.rgba[3]) })`,
    ["camera"],
  );
  const scenes = tours.flatMap(({ scene, poses }) => {
    const cases = poses.slice(0, 10).map(({ x, y, yawRad }, i) => ({
      id: `turn_${i}`,
      start: [x, y, yawRad],
      goal: { point: poses.map((pose) => [pose.x, pose.y]).find((to) => Math.hypot(to[0] - x, to[1] - y) > 2) },
      arrivalM: 0.5,
      timeLimitS: stepsPerCase * scene.stepS,
    }));
    return ["--scene", tempFile(`${scene.id}.json`, { ...scene, cases })];
  });
  const flags = ["--agent", agent, "--camera", `${width}x${height}`, "--workers", "1", "--no-baselines"];
  const run = () => measure(["eval", ...scenes, ...flags]);
  const runs = [await run(), await run(), await run()];
  const frames = readLines(runs[0].out, "results.jsonl").reduce((sum, { decisions }) => sum + decisions, 0);
  return { frames, timeS: median(runs.map((one) => one.cpuS)) / frames };
}

async function pythonFrameS([width, height]) {
  const env = { PYTHONPATH: join(ROOT, "lib/python"), PYTHONDONTWRITEBYTECODE: "1", NAVEVAL_DENO: Deno.execPath() };
  const args = [ENVIRONMENTS, 2 * SECONDS, "straight", width, height].map(String);
  return (await peerRun(python, "gym_steps.py", args, env)).cpuS;
}

function report(what, timeS, peers) {
  const perS = (oneS) => Math.round(1 / oneS).toLocaleString("en-US");
  const ratios = peers.map((peer) => `${(peer.timeS / timeS).toFixed(1)} × ${peer.name} (${perS(peer.timeS)})`);
  console.log([`${what}: ${perS(timeS)} frames a CPU second`, ...ratios].join(", "));
}

export async function camera() {
  const tours = SEEDS.map(furnishedHome).map((scene) => ({ scene, poses: posesIn(scene, POSES_PER_HOME) }));
  const large = tours.map(({ scene, poses }) => tenfold(scene, poses));
  const counts = tours.map(({ scene }) => asTriangles(scene, []).colors.length);
  console.log(`${tours.length} homes of ${Math.min(...counts)} to ${Math.max(...counts)} triangles`);
  for (const name of Object.values(PEERS).filter((name) => !hasPackages(name))) {
    console.log(`No ratio to ${name}: the active Python must import it`);
  }
  for (const [size, stepsPerCase] of [[[128, 96], 1000], [[640, 480], 200]]) {
    const peers = await peersOn(tours, size);
    const bareS = frameS(tours, size);
    report(`A bare render at ${size.join(" × ")}`, bareS, peers);
    console.log(`In scenes ten times as large: ${(frameS(large, size) / bareS).toFixed(2)} × the time`);
    const { frames, timeS } = await commandFrameS(tours, size, stepsPerCase);
    report(`The whole eval command, ${frames} frames`, timeS, peers);
  }
  if (!hasPackages("gymnasium")) return console.log("No environments: the active Python must import gymnasium");
  const size = [64, 64];
  const peers = await peersOn(tours, size);
  report(`A bare render at ${size.join(" × ")}`, frameS(tours, size), peers);
  report(`${ENVIRONMENTS} environments from Python`, await pythonFrameS(size), peers);
}
