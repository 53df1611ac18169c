import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { twin as policyTwin } from "../../lib/protocols/coordinates/mod.ts";
import { twin } from "../../lib/protocols/relative/mod.ts";
import { readJson, readLines, readText, tempFile } from "../support/files.ts";
import { flawedModel, turnsWrongWayAtWall } from "../support/flawed_model.ts";
import { agentFile, launch, room } from "../support/run.ts";
import { modelServer, pick } from "../support/server.ts";
import { measure, medianRun } from "./measure.ts";

const BASELINES = ["random", "greedy_bearing", "heuristic", "dwa", "planner"].flatMap((name) => ["--agent", name]);
const homes = (seeds, ...flags) => measure(["eval", "--suite", "homes", ...BASELINES, "--seeds", `${seeds}`, ...flags]);
const episodesIn = ({ out }) => `${readLines(out, "results.jsonl").length} episodes`;

export async function first() {
  const { text } = await medianRun(["eval"]);
  console.log(`The first command: ${text}`);
}

export async function search() {
  const { out, wallS } = await medianRun(
    "eval --agent typesafe_drive --model scripted --suite homes --no-baselines --no-trace --workers 1".split(" "),
  );
  const decisions = readLines(out, "results.jsonl").reduce((sum, result) => sum + result.decisions, 0);
  console.log(`The typesafe_drive twin on homes: ${(decisions / wallS).toFixed(0)} decisions/s`);
}

export async function scale() {
  const small = await homes(3);
  const large = await homes(30);
  console.log(
    `homes, ${episodesIn(small)}: ${small.text}, with a report of ${
      (readText(small.out, "report.html").length / 1e6).toFixed(1)
    } MB`,
  );
  console.log(
    `${episodesIn(large)}: ${large.text}, or ${(large.wallS / small.wallS).toFixed(1)} × and ${
      (large.peakMB / small.peakMB).toFixed(2)
    } ×`,
  );
}

export async function workers() {
  const one = await homes(10, "--workers", "1");
  const two = await homes(10, "--workers", "2");
  assert.equal(readText(two.out, "results.jsonl"), readText(one.out, "results.jsonl"));
  console.log(
    `${episodesIn(one)}: ${one.text} on one thread, ${two.text} on two, or ${
      (one.wallS / two.wallS).toFixed(2)
    } × as fast`,
  );
}

/** Runs eval against a server that gives `respond`'s answers after 100 ms, with 16 calls at once. */
async function waitOn(respond, flags) {
  let inFlight = 0;
  let most = 0;
  let firstMs;
  let lastMs;
  await using server = modelServer(async (request) => {
    firstMs ??= performance.now();
    most = Math.max(most, ++inFlight);
    const latency = sleep(100);
    const answers = respond(request);
    await latency;
    inFlight--;
    lastMs = performance.now();
    return answers;
  });
  const { wallS } = await measure([
    "eval",
    ...flags,
    "--no-baselines",
    "--concurrency",
    "16",
    "--base-url",
    server.url,
  ]);
  assert.equal(most, 16);
  const calls = server.received.length;
  const idealS = calls * 0.1 / 16;
  const ratios = `${((lastMs - firstMs) / 1000 / idealS).toFixed(3)} × the ideal from the first call to the last, and ${
    (wallS / idealS).toFixed(3)
  } × for the whole command`;
  return { calls, text: `${calls} calls of 100 ms, 16 at once: ${ratios}` };
}

export async function equal() {
  const scene = tempFile("room.json", room({ testCase: { timeLimitS: 50 } }));
  const stay = (request) => ({ ...policyTwin(request), step: pick("0,0") });
  const { text } = await waitOn(stay, ["--agent", "typesafe_policy", "--scene", scene, "--seeds", "48"]);
  console.log(`48 equal episodes, ${text}`);
}

export async function model() {
  const { calls, text } = await waitOn(twin, "--agent typesafe_drive --suite homes --tag tuning --seeds 10".split(" "));
  assert.ok(calls >= 10_000, `Only ${calls} calls were made`);
  console.log(`The tuning homes, ${text}`);
}

export async function fresh() {
  const ran = await measure(["eval", "--suite", "fresh_homes", "--agent", "planner", "--no-baselines"]);
  console.log(`${readJson(ran.out, "run.json").scenes.length} fresh homes, ${episodesIn(ran)}: ${ran.text}`);
}

export async function explain() {
  await using server = flawedModel(
    twin,
    turnsWrongWayAtWall,
    ({ random, sayAnother }) => random() < 0.3 && sayAnother("target"),
  );
  const ran = await measure([..."eval --agent typesafe_drive --suite homes --base-url".split(" "), server.url]);
  const startMs = performance.now();
  const { stdout } = await launch(["explain", ran.out]);
  assert.match(stdout, /1\. When .*drive\.yaw/);
  console.log(`${stdout}explain on 84 episodes: ${((performance.now() - startMs) / 1000).toFixed(1)} s`);
}

/** The time that a decision with a 180-beam scan takes, as the difference between a long and a short episode. */
export async function agents() {
  const stand = '{"kind": "drive", "forwardMps": 0, "turnRadps": 0.1}';
  const files = {
    Python: tempFile("idle.py", `needs = ["scan"]\ndef start(context):\n    return lambda observation: ${stand}\n`),
    TypeScript: agentFile(`() => () => (${stand})`, ["scan"]),
  };
  for (const [language, agent] of Object.entries(files)) {
    const timeS = async (timeLimitS) => {
      const scene = tempFile("room.json", room({ testCase: { timeLimitS } }));
      return (await measure(["eval", "--agent", agent, "--scene", scene, "--no-baselines"])).wallS;
    };
    console.log(
      `A ${language} decision, recorded and graded: ${((await timeS(3100) - await timeS(100)) / 30).toFixed(3)} ms`,
    );
  }
}
