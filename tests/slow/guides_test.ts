// Follows each guide in an empty folder, as its reader would: it saves the files, and runs the commands in order.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { typesafeDrive, typesafePolicy } from "../../mod.ts";
import { argsOf, blocksOf, GUIDES, linesOf } from "../docs/examples.ts";
import { bag, pose } from "../support/bags.ts";
import { exec } from "../support/checkout.ts";
import { readLines, readText, ROOT, tempDir, walk, write } from "../support/files.ts";
import { hasPackages, python } from "../support/python.ts";
import { cli } from "../support/run.ts";
import { chatReply, chatTwin, modelServer, pick, toolCall } from "../support/server.ts";

const CONFIG = join(ROOT, "deno.json");

/** The commands that cannot run in a test, by what they need. Any other command of a guide is run. */
const EXCLUDED = {
  "a package registry": /^pip install /,
  "real weights": /python tune\.py /,
  "Slurm": /\bsbatch /,
  "a real robot": / --ros /,
  "a coding agent": /^claude mcp add /,
};
const runnableLines = (script) =>
  linesOf(script).filter((line) => !Object.values(EXCLUDED).some((pattern) => pattern.test(line)));

const PYTHON_PACKAGES = { "train-a-policy.md": ["gymnasium", "stable_baselines3"] };

/** A guide with the mock in place of each model, and two cases in each run and each training. */
const forTest = (guide, mockUrl) =>
  guide.replaceAll("https://api.openai.com", mockUrl)
    .replace(/--model hf:\S+/g, "--model mock")
    .replace(/ --(limit|sample) \d+/g, "")
    .replace(/(task|naveval) eval/g, "$& --limit 2")
    .replace(/NavigateVecEnv\(\d+/, "NavigateVecEnv(8, limit=2")
    .replace(/\.learn\([\d_]+/, ".learn(1")
    .replaceAll("deno run ", `deno run --config "${CONFIG}" `);

/** It calls the last tool, answers as a twin where there is one, and otherwise picks each first option. */
function respond(body, index) {
  const tool = body.tools?.at(-1).function.name;
  if (tool) return chatReply(toolCall(`c${index}`, tool, tool === "step" ? { bearingRad: 0 } : {}));
  if (body.messages) return chatTwin(typesafePolicy.twin, body);
  if ("drive.x" in body.questions) return typesafeDrive.twin(body);
  const questions = Object.entries(body.questions);
  return Object.fromEntries(questions.map(([id, { criteria }]) => [id, pick(Object.keys(criteria)[0])]));
}

/** What a reader brings: the map of a room of 8 × 6 m with a pillar, and a bag of a drive from (1, 1) to (5, 3). */
function readersFolder() {
  const folder = tempDir();
  const isWall = (x, y) => x % 79 === 0 || y % 59 === 0 || Math.hypot(x - 40, y - 15) < 6;
  const cells = Array.from({ length: 80 * 60 }, (_, at) => isWall(at % 80, Math.floor(at / 80)) ? 0 : 254);
  write(join(folder, "map.pgm"), `P2 80 60 255 ${cells.join(" ")}`);
  const thresholds = { negate: 0, occupied_thresh: 0.65, free_thresh: 0.196 };
  write(join(folder, "map.yaml"), { image: "map.pgm", resolution: 0.1, origin: [0, 0, 0], ...thresholds });
  const poses = Array.from({ length: 251 }, (_, i) => pose("/pose", 100 + i / 10, 1 + 4 * i / 250, 1 + 2 * i / 250));
  cpSync(bag(poses), join(folder, "my_bag"), { recursive: true });
  return folder;
}

function runLine(line, cwd, mockUrl) {
  const env = { TYPESAFE_BASE_URL: mockUrl, TYPESAFE_API_KEY: "key", OPENAI_API_KEY: "key", HF_HUB_OFFLINE: "1" };
  if (/^(deno task|naveval) /.test(line)) return cli(argsOf(line), { cwd, env });
  return exec(cwd, "bash", ["-ec", line.replace(/^python /, `"${python}" `)], {
    ...env,
    PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}`,
    PYTHONPATH: join(ROOT, "lib/python"),
    PYTHONDONTWRITEBYTECODE: "1",
    OMP_NUM_THREADS: "1",
  });
}

async function follow(page) {
  await using mock = modelServer(respond);
  const cwd = readersFolder();
  for (const { file, language, code } of blocksOf(forTest(readText(page), mock.url))) {
    if (language === "text") continue;
    assert.ok(file || language === "sh", `The guide does not say what to save this as: ${code}`);
    const lines = file ? [] : runnableLines(code);
    const used = file ? code : lines.join("\n");
    assert.doesNotMatch(used.replaceAll(mock.url, ""), /:\/\/|hf:/, "A server or a model has no stand-in");
    if (file) write(join(cwd, file), code);
    for (const line of lines) {
      const ran = await runLine(line, cwd, mock.url);
      assert.equal(ran.code, 0, `${line}\n${ran.stdout}${ran.stderr}`);
    }
  }
  for (const file of walk(cwd).filter((path) => basename(path) === "results.jsonl")) {
    assert.deepEqual(readLines(file).filter(({ outcome }) => outcome === "agent_fault"), []);
  }
}

const hasWork = (page) => blocksOf(readText(page)).some(({ code }) => runnableLines(code).length > 0);

for (const page of GUIDES.filter(hasWork)) {
  const packages = PYTHON_PACKAGES[basename(page)];
  const ignore = packages !== undefined && !hasPackages(...packages);
  Deno.test({ name: `a reader can follow the guide ${basename(page)}`, ignore }, () => follow(page));
}
