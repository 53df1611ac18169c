/** Every feature through each interface, on generated scenes that nothing was tuned on: one case, and many. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { exec } from "../support/checkout.ts";
import { readJson, readLines, ROOT, tempDir, tempFile } from "../support/files.ts";
import { hasPackages, python } from "../support/python.ts";
import { agentFile, launch } from "../support/run.ts";
import { chatReply, modelServer, toolCall } from "../support/server.ts";

async function secondsFor(start) {
  const startMs = performance.now();
  const { code, stderr } = await start();
  assert.equal(code, 0, stderr);
  return ((performance.now() - startMs) / 1000).toFixed(1);
}

const command = (...args) => secondsFor(() => launch(args));
const freshOut = () => join(tempDir(), "out");

function script(options) {
  const entry = JSON.stringify(pathToFileURL(join(ROOT, "mod.ts")));
  const file = tempFile("script.ts", `import { evaluate } from ${entry}; await evaluate(${JSON.stringify(options)});`);
  return secondsFor(() => exec(tempDir(), Deno.execPath(), ["run", "-qA", "--config", join(ROOT, "deno.json"), file]));
}

/** Times a run by the command and by `evaluate()`, and gives the folders of the small and the large one. */
async function timeRun(name, { agent, suite, many, model, baseUrl }) {
  const rows = [];
  for (const limit of [1, many]) {
    const out = freshOut();
    const flags = Object.entries({ agent, suite, limit, model, "base-url": baseUrl, out })
      .flatMap(([flag, value]) => value ? [`--${flag}`, `${value}`] : []);
    const options = { agents: [agent], suites: [suite], limit, models: model && [model], baseUrl, baselines: false };
    const commandS = await command("eval", ...flags, "--no-baselines");
    rows.push({ out, text: `${commandS} s, or ${await script({ ...options, out: freshOut() })} s by evaluate()` });
  }
  console.log(`${name}: 1 case ${rows[0].text}; ${many} cases ${rows[1].text}`);
  return rows.map(({ out }) => out);
}

/** Drives to the goal, and finishes. */
function chatModel({ messages }) {
  const [, x, y] = messages[0].content.match(/centre is at \((\S+), (\S+)\)/).map(Number);
  return chatReply(messages.length === 2 ? toolCall("a", "go_to", { x, y }) : toolCall("b", "finish"));
}

function posesOf(run) {
  const [{ episode }] = readLines(run, "results.jsonl");
  const steps = readLines(run, episode, "recording.jsonl").filter(({ type }) => type === "step");
  return tempFile("poses.csv", ["t,x,y,yaw", ...steps.map(({ timeS, pose }) => [timeS, ...pose])].join("\n"));
}

async function timeGymnasium() {
  if (!hasPackages("gymnasium")) return console.log("No Gymnasium: the active Python must import gymnasium");
  const env = { PYTHONPATH: join(ROOT, "lib/python"), PYTHONDONTWRITEBYTECODE: "1", NAVEVAL_DENO: Deno.execPath() };
  const start = (limit) => {
    const made = `gymnasium.make("naveval:naveval/Navigate-v0", suite="fresh_homes", limit=${limit})`;
    return secondsFor(() => exec(tempDir(), python, ["-c", `import gymnasium; ${made}.reset()`], env));
  };
  console.log(`Python, up to the first reset: 1 case ${await start(1)} s; 200 cases ${await start(200)} s`);
}

export async function features() {
  const homes = { suite: "fresh_homes", many: 200 };
  const action = '{"kind": "drive", "forwardMps": 0.3, "turnRadps": 0.3, "holdS": 0.5}';
  const inPython = tempFile("circle.py", `needs = ["scan"]\ndef start(context):\n    return lambda _: ${action}\n`);
  await using server = modelServer(chatModel);
  const [planned] = await timeRun("planner", { ...homes, agent: "planner" });
  await timeRun("A TypeScript agent", { ...homes, agent: agentFile(`() => () => (${action})`, ["scan"]) });
  await timeRun("A Python agent", { ...homes, agent: inPython });
  await timeRun("A chat model", { ...homes, agent: "llm_tools", model: "mock", baseUrl: server.url });
  await timeRun("Search", { suite: "fresh_search", many: 200, agent: "typesafe_search", model: "scripted" });
  await timeRun("ObjectNav", { suite: "fresh_object_nav", many: 30, agent: "frontier_labels" });
  const runs = await timeRun("A twin", { ...homes, agent: "typesafe_drive", model: "scripted" });
  const readers = {
    report: (run) => ["report", run],
    table: (run) => ["table", run],
    compare: (run) => ["compare", run, run],
    replay: (run) => ["replay", run],
    "export of requests": (run) => ["export", run, "--format", "jsonl", "--out", freshOut()],
    "export of MCAP": (run) => ["export", run, "--format", "mcap", "--out", freshOut()],
    "A GIF": (run) => ["report", run, "--save-gif", `${freshOut()}.gif`],
  };
  for (const [name, argsFor] of Object.entries(readers)) {
    console.log(
      `${name}: 1 case ${await command(...argsFor(runs[0]))} s; 200 cases ${await command(...argsFor(runs[1]))} s`,
    );
  }
  const home = `${freshOut()}.json`;
  console.log(`scene generate: ${await command("scene", "generate", "--seed", "9001", "--out", home)} s`);
  console.log(`scene draw: ${await command("scene", "draw", home, "--out", `${freshOut()}.svg`)} s`);
  const [{ scene, case: id }] = readJson(planned, "run.json").episodes;
  const where = ["--scene", join(planned, "scenes", `${scene}.json`), "--case", id, "--out", freshOut()];
  console.log(`drive import: ${await command("drive", "import", posesOf(planned), ...where)} s`);
  await timeGymnasium();
}
