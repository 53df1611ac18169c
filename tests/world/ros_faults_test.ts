import assert from "node:assert/strict";
import { join } from "node:path";
import { interruptSignals } from "../../lib/cli/interrupt.ts";
import { exec } from "../support/checkout.ts";
import { assertNear, readLines, ROOT, tempDir, tempFile } from "../support/files.ts";
import { rosbridge } from "../support/rosbridge.ts";
import { agentFile, drive, room, run, scriptedAgent } from "../support/run.ts";

const START = [1, 3, 0.6];
const scene = room({ testCase: { start: START, goal: { point: [2.2, 3.4] } } });

async function driveOver(bridge, { agent = "planner", ...ros } = {}, options = {}) {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const { dir, results: [result], stopped } = await run({
    agents: [agent],
    scenes: [scene],
    ros: { url: bridge.url, ...ros },
    onWarning,
    ...options,
  });
  return { ...result, dir, stopped, warnings };
}

Deno.test("odometry that is zeroed at the start is carried into the scene by /tf, by AMCL or by the anchor", async () => {
  await Promise.all([["/tf"], ["/amcl_pose"], [undefined, true]].map(async ([localizer, anchor]) => {
    await using bridge = rosbridge(scene, { zeroedAt: START, localizer });
    const { outcome, finalPose, warnings } = await driveOver(bridge, { anchor });
    assert.deepEqual([outcome, warnings], ["arrived", []]);
    const { x, y } = bridge.world.state.pose;
    assertNear(Math.hypot(x - finalPose[0], y - finalPose[1]), 0, 0.2);
  }));
});

Deno.test("a frame that nothing ties to the map gets no score, unless it is named or reads the case's start", async () => {
  const stopOf = async (robot, frame) => {
    await using bridge = rosbridge(scene, robot);
    const { outcome, stopped } = await driveOver(bridge, { frame, agent: scriptedAgent([{ kind: "finish" }]) });
    return `${outcome}: ${stopped}`;
  };
  const [untied, named, atStart] = await Promise.all([
    stopOf({ zeroedAt: [0.5, 0.5, 0] }),
    stopOf({ zeroedAt: [0, 0, 0], start: [5, 3, 0] }, "odom"),
    stopOf({ zeroedAt: [0, 0, 0] }),
  ]);
  assert.match(untied, /^error: .*in the frame "odom".*--ros-anchor.*--ros-frame/);
  assert.deepEqual([named, atStart], ["false_stop: undefined", "false_stop: undefined"]);
});

Deno.test("a reset with an anchor is refused for cases that start in different places", async () => {
  const cases = [...scene.cases, { ...scene.cases[0], id: "other", start: [5, 3, 0] }];
  await using bridge = rosbridge(scene);
  await assert.rejects(
    driveOver(bridge, { reset: "/reset", anchor: true }, { scenes: [{ ...scene, cases }] }),
    /share one start: these have 2/,
  );
});

Deno.test("a reset that leaves the robot far from the case's start draws a warning", async () => {
  await using bridge = rosbridge(scene, { start: [6, 3, 0.6] });
  const { warnings } = await driveOver(bridge, { reset: "/reset", agent: scriptedAgent([]) });
  assert.match(warnings.join(), /After --ros-reset the robot is 5\.0 m .* from the start of the case "go"/);
});

Deno.test("a localizer that does not follow a reset stops the run", async () => {
  await using bridge = rosbridge(scene, { zeroedAt: START, localizer: "/tf" });
  const { place } = bridge;
  bridge.place = () => place(bridge.resets === 0 ? START : [6, 3, 0.6]);
  const agent = scriptedAgent([{ kind: "finish" }]);
  const { stopped } = await driveOver(bridge, { reset: "/reset", agent }, { seeds: 2 });
  assert.match(stopped, /seems 5\.0 m from where the first reset put it/);
});

Deno.test("a robot that ignores its commands is an error, however soon the agent stops", async () => {
  await Promise.all([30, 1.5].map(async (holdS) => {
    await using bridge = rosbridge(scene);
    bridge.isDeaf = true;
    const { outcome, stopped } = await driveOver(bridge, { agent: scriptedAgent([drive(0.4, holdS)]) });
    assert.equal(outcome, "error");
    assert.match(stopped, /never moved.*--ros-cmd.*--ros-stamped/);
  }));
});

Deno.test("a robot that is driven into a wall is scored, though it never moves", async () => {
  await using bridge = rosbridge(scene, { start: [0.251, 3, Math.PI] });
  assert.equal((await driveOver(bridge, { agent: scriptedAgent([drive(0.4, 1.5)]) })).outcome, "false_stop");
});

Deno.test("a reading under range_min is an obstacle, and the robot's own scans are recorded and shown to the shadows", async () => {
  await using bridge = rosbridge(scene, { hasScan: true, ranges: [0.28, null, 0, 99, ...Array(86).fill(0.29)] });
  const agent = agentFile(`() => ({ scan }) => ({ kind: Math.min(...scan.rangesM) === 0.28 ? "give_up" : "finish" })`, [
    "scan",
  ]);
  const { outcome, dir, episode } = await driveOver(bridge, { agent }, { baselines: true });
  const [{ scan }] = readLines(dir, episode, "recording.jsonl");
  const ahead = scan.anglesRad.indexOf(0);
  assert.deepEqual([outcome, scan.rangesM.slice(ahead, ahead + 4)], ["gave_up", [0.28, 3.5, 3.5, 3.5]]);
  const [{ actions }] = readLines(dir, episode, "shadows.jsonl");
  const inTheOpen = readLines(dir, "episodes/dwa/room/go/seed-0/recording.jsonl").find(({ action }) => action).action;
  assert.ok(actions.dwa.forwardMps < inTheOpen.forwardMps);
});

Deno.test("on Windows a closed terminal is heard, and the launcher leaves naveval to stop by itself", async () => {
  assert.ok(interruptSignals("windows").includes("SIGHUP"));
  const killsOn = async (platform) => {
    const script = `
      const load = require("module")._load;
      const child = { kill: (signal) => console.log(signal), on() {} };
      const fakes = { "node:child_process": { spawn: () => child, spawnSync: () => ({ status: 0 }) }, "deno/install_api.cjs": { runInstall() {} } };
      require("module")._load = (name, ...rest) => fakes[name] ?? load(name, ...rest);
      Object.defineProperty(process, "platform", { value: "${platform}" });
      require(${JSON.stringify(join(ROOT, "lib/cli/launcher.cjs"))});
      console.log("heard", process.emit("SIGINT"));`;
    return (await exec(tempDir(), "node", [tempFile("launch.cjs", script)])).stdout;
  };
  assert.deepEqual([await killsOn("linux"), await killsOn("win32")], ["SIGINT\nheard true\n", "heard true\n"]);
});
