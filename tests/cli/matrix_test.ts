import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { readText, ROOT, tempDir, tempFile, write } from "../support/files.ts";
import { cli, room } from "../support/run.ts";
import { errandFile, errands } from "../support/tasks.ts";
import { workflowSteps } from "../support/workflow.ts";

const WORKFLOW = join(ROOT, ".github/workflows/eval.yml");
const FLAGS = "--shards 3 --max-cost 2 --agent typesafe_policy --suite traps --markdown plan.md".split(" ");
const NO_KEY = { TYPESAFE_API_KEY: "", TYPESAFE_BASE_URL: "" };
/** Only named: planning sends nothing. */
const OWN_SERVER = "http://127.0.0.1:1";

async function plan(env, flags = ["--model", "jev\ncap=99"]) {
  const cwd = tempDir();
  const { stdout } = await cli(["matrix", ...FLAGS, ...flags], { cwd, env: { ...NO_KEY, ...env } });
  return {
    ...Object.fromEntries(stdout.trim().split("\n").map((line) => line.split("="))),
    said: readText(cwd, "plan.md"),
  };
}

Deno.test("matrix splits the cap, and without a key plans baselines and twins and says so", async () => {
  const [paid, free] = await Promise.all([plan({ TYPESAFE_API_KEY: "unused" }), plan({ TYPESAFE_API_KEY: "" })]);
  assert.deepEqual([paid.shards, paid.cap, paid.agent], ['["1/3","2/3","3/3"]', "0.666666", "typesafe_policy"]);
  assert.deepEqual([free.agent, free.model], ["", ""]);
  assert.match(free.said, /is not set, so only the baselines and scripted twins run/);
  assert.notEqual(paid.series, free.series);
});

Deno.test("the workflows only read the repository, but for publishing, and splice nothing into a script", () => {
  for (const name of ["ci.yml", "eval.yml"]) {
    const { permissions, jobs: { publish: _publish, ...jobs } } = parse(readText(ROOT, ".github/workflows", name));
    assert.deepEqual(permissions, { contents: "read" });
    for (const { permissions, steps } of Object.values(jobs)) {
      assert.equal(permissions, undefined);
      for (const { run = "" } of steps) assert.doesNotMatch(run, /\$\{\{/);
    }
  }
});

Deno.test("the plan job installs requirements only for an agent in another process, and a shard for any", () => {
  const { plan, shard } = parse(readText(WORKFLOW)).jobs;
  const installIn = ({ steps }) => steps.find(({ run }) => run?.startsWith("pip install"));
  assert.match(plan.steps.find(({ id }) => id === "python").if, /env\.AGENT, '\.py'.*env\.AGENT, 'exec:'/);
  assert.equal(installIn(plan).if, "steps.python.outcome == 'success'");
  assert.equal(installIn(shard).if, "hashFiles('requirements.txt') != ''");
});

Deno.test("the job that may publish runs none of the repository's code, and only when asked", () => {
  const { on: { workflow_dispatch: { inputs } }, jobs: { merge, publish } } = parse(readText(WORKFLOW));
  assert.deepEqual(publish.permissions, { pages: "write", "id-token": "write" });
  assert.deepEqual(publish.steps.map(({ uses }) => uses.split("@")[0]), ["actions/deploy-pages"]);
  assert.match(publish.if, /needs\.merge\.outputs\.site != ''/);
  assert.match(merge.steps.find(({ id }) => id === "site").if, /inputs\.publish \|\| vars\.NAVEVAL_PUBLISH == 'true'/);
  assert.equal(inputs.publish.default, false);
});

Deno.test("matrix passes tags and a sample on, and a blind control and a key for weights where a model has them", async () => {
  const suite = tempFile("mine.ts", `export default ${JSON.stringify({ scenes: [room({ tags: ["a", "b"] })] })};`);
  const choice = ["--suite", suite, "--tag", "a", "--tag", "a,b", "--sample", "2", "--blind"];
  const [local, keyless, whole] = await Promise.all([
    plan({}, [...choice, "--model", "hf:org/name"]),
    plan({}, choice),
    plan({}, ["--suite", suite]),
  ]);
  assert.deepEqual([local.tags, local.sample, local.blind], ["a\ta,b", "2", "true"]);
  assert.match(local.weights, /^\w{12}$/);
  assert.deepEqual([keyless.blind, keyless.weights], [undefined, undefined]);
  assert.notEqual(keyless.series, whole.series);
});

Deno.test("matrix keeps each model that needs no key, and names the key of one that it leaves out", async () => {
  const file = tempFile("models.json", {
    "mine, small": { baseUrl: OWN_SERVER },
    local: { model: "hf:org/name" },
    hosted: {},
    keyed: { baseUrl: OWN_SERVER, apiKeyEnv: "UNSET_KEY" },
  });
  const [own, ownRobot, listed] = await Promise.all([
    plan({ TYPESAFE_BASE_URL: OWN_SERVER }, ["--model", "mine"]),
    plan({ TYPESAFE_BASE_URL: OWN_SERVER }, ["--model", "mine", "--robot", "jackal"]),
    plan({}, ["--models", file]),
  ]);
  assert.deepEqual([own.agent, own.model, ownRobot.robot], ["typesafe_policy", "mine", "jackal"]);
  assert.notEqual(own.series, ownRobot.series);
  assert.deepEqual([listed.model, listed.models], ["mine, small\tlocal", file]);
  assert.match(listed.said, /hosted is left out, as TYPESAFE[^]*keyed is left out, as UNSET/);
});

Deno.test("matrix refuses a --min-success that no agent would be held to", async () => {
  const { code, stderr } = await cli(["matrix", ...FLAGS, "--min-success", "0.5"], { env: NO_KEY });
  assert.equal(code, 2);
  assert.match(stderr, /no agent would run.*TYPESAFE_API_KEY is not set/);
});

Deno.test("matrix refuses a misspelt suite, robot, tag or scene file, and plans nothing", async () => {
  const suite = tempFile("mine.ts", 'export default { scenes: ["./no_such.json"] };');
  const mistakes = [["--tag", "no_such", /the tag "no_such"/], ["--suite", "trapz", /"traps"/], [
    "--robot",
    "jakal+noise",
    /"jackal"/,
  ], [
    "--suite",
    suite,
    /no_such/,
  ]];
  await Promise.all(mistakes.map(async ([flag, value, hint]) => {
    const { code, stdout, stderr } = await cli(["matrix", ...FLAGS, flag, value], { cwd: tempDir(), env: NO_KEY });
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, hint);
  }));
});

Deno.test("matrix refuses a bound on an unknown measure, and takes several without a warning", async () => {
  const { code, stderr } = await cli(["matrix", ...FLAGS, "--min", "spl=0.5", "--min", "sple=1"], { env: NO_KEY });
  assert.equal(code, 2);
  assert.match(stderr, /^Cannot find the measure "sple"/);
});

Deno.test("the workflow passes each input on as one word", async () => {
  const cwd = tempDir();
  const step = workflowSteps(WORKFLOW, cwd);
  const text = `my "own" $HOME *`;
  const env = { NAVEVAL: "printf %s\\n", MODEL: `${text}\tb`, MODELS: text, API: text, ROBOT: text, MIN_SUCCESS: text };
  Object.assign(env, { MIN: `${text},spl=1`, MAX: text, TAGS: "a,b\t*", SAMPLE: text, BLIND: "true" });
  await step("plan", "Plan", env);
  const [drive, merge] = [await step("shard", "Drive", env), await step("merge", "Merge", env)];
  for (const flag of ["--models", "--api", "--robot", "--sample"]) {
    for (const words of [readText(cwd, "output"), drive.stdout]) assert.ok(words.includes(`${flag}\n${text}\n`), words);
  }
  for (const words of [readText(cwd, "output"), drive.stdout]) {
    assert.match(words, /^--tag=a,b\n--tag=\*\n[^]*^--blind$/m);
  }
  assert.ok(drive.stdout.includes(`\n--model=${text}\n--model=b\n`));
  assert.ok(merge.stdout.includes(`--min-success\n${text}\n`));
  for (const words of [readText(cwd, "output"), merge.stdout]) {
    assert.ok(words.includes(`\n--min=${text}\n--min=spl=1\n--max=${text}\n`), words);
  }
});

Deno.test("merge holds the whole run to --min-success", async () => {
  const cwd = tempDir();
  const scene = tempFile("s.json", room());
  const agent = tempFile("quits.ts", 'export default { needs: [], start: () => () => ({ kind: "finish" }) };');
  await cli(["eval", "--agent", agent, "--scene", scene, "--no-baselines", "--out", "shard"], { cwd });
  const { code, stderr } = await cli(["merge", "shard", "--out", "whole", "--min-success", "0.5"], { cwd });
  assert.equal(code, 4, stderr);
  assert.match(stderr, /quits has a success rate of 0\.000/);
});

Deno.test("the workflow's reference stays the first night's until a run is accepted", async () => {
  const cwd = tempDir();
  const step = workflowSteps(WORKFLOW, cwd);
  const nights = [];
  for (const [night, ACCEPT] of ["", "", "false", "true", ""].entries()) {
    Deno.mkdirSync(join(cwd, "runs/merged"), { recursive: true });
    write(join(cwd, "runs/merged/run.json"), String(night));
    write(join(cwd, "output"), "");
    await step("merge", "Keep as the reference", { ACCEPT });
    nights.push(`${readText(cwd, "runs/good/run.json")} ${readText(cwd, "output")}`.trim());
  }
  assert.deepEqual(nights, ["0 kept=true", "0", "0", "3 kept=true", "3"]);
});

Deno.test("matrix passes a task on, as a series of its own, and refuses one that the suite lacks", async () => {
  const task = errandFile();
  const suite = tempFile("mine.ts", `export default ${JSON.stringify({ scenes: [errands({ go: {} })] })};`);
  const [own, bare] = await Promise.all([plan({}, ["--suite", suite, "--task", task]), plan({}, ["--suite", suite])]);
  assert.equal(own.task, task);
  assert.notEqual(own.series, bare.series);
  const { code, stderr } = await cli(["matrix", ...FLAGS, "--task", task], { cwd: tempDir(), env: NO_KEY });
  assert.equal(code, 2);
  assert.match(stderr, /no case of the suite "traps" has the task "errand"/);
});
