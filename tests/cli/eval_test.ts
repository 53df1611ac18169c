import assert from "node:assert/strict";
import { join } from "node:path";
import { addBaselines } from "../../lib/evaluate/mod.ts";
import { readJson, readLines, readText, ROOT, tempDir, write } from "../support/files.ts";
import { assertRefused, cli, finish, isComplete, room, run } from "../support/run.ts";

const DERIVED = ["results.jsonl", "results.csv", "summary.json", "summary.md", "report.html"];

Deno.test("eval with no agent runs six arms for free, and grade rebuilds it after a move", async () => {
  const cwd = tempDir();
  const { code, stdout, stderr } = await cli(["eval", "--case", "couch", "--case", "Desk", "--out", "first"], { cwd });
  assert.equal(code, 0);
  assert.match(stdout, /^ +typesafe_policy \(twin\).*\n +planner .* 100%.*\n +greedy_bearing .*\n +random /m);
  assert.match(stdout, /\nNext, .* doctor --agent typesafe_drive\n$/);
  assert.match(stderr, /^(\d+\/\d+ episodes\n)+$/);
  const isFree = ({ model, costUsd }) => [null, "scripted"].includes(model) && costUsd === 0;
  assert.deepEqual(readLines(cwd, "first/results.jsonl").map(isFree), Array(12).fill(true));
  const before = DERIVED.map((name) => readText(cwd, "first", name));
  const moved = join(tempDir(), "moved");
  DERIVED.forEach((name) => Deno.removeSync(join(cwd, "first", name)));
  Deno.renameSync(join(cwd, "first"), moved);
  assert.equal((await cli(["grade", moved])).code, 0);
  assert.deepEqual(DERIVED.map((name) => readText(moved, name)), before);
});

Deno.test("baselines added later, with the scene file gone, equal those of one run", async () => {
  const scene = write(join(tempDir(), "room.json"), room());
  const options = { agents: ["typesafe_policy"], models: ["scripted"], scenes: [scene], seeds: 2 };
  const whole = await run({ ...options, baselines: true });
  const later = await run(options);
  Deno.removeSync(scene);
  assert.equal(readLines(later.dir, "results.jsonl").length, 2);
  assert.equal((await cli(["baselines", later.dir])).code, 0);
  assert.equal(readText(later.dir, "results.jsonl"), readText(whole.dir, "results.jsonl"));
  assert.ok(isComplete(await addBaselines(later.dir, {})));
  assert.equal(readText(later.dir, "results.jsonl"), readText(whole.dir, "results.jsonl"));
});

Deno.test("the manual's scene and suite run as a task from another folder", async () => {
  const cwd = tempDir();
  const block = (page, language) => readText(ROOT, "docs", page).split(`\`\`\`${language}\n`)[1].split("```")[0];
  write(join(cwd, "idle.ts"), 'export default { needs: [], start: () => () => ({ kind: "finish" }) };');
  write(join(cwd, "suites/lab.json"), block("scenes.md", "json"));
  write(join(cwd, "suites/office.json"), room());
  write(join(cwd, "suites/mine.ts"), block("scenes.md", "ts"));
  const args = [
    "task",
    "-q",
    "--config",
    join(ROOT, "deno.json"),
    "eval",
    "--agent",
    "idle.ts",
    "--suite",
    "suites/mine.ts",
    "--json",
  ];
  const task = new Deno.Command(Deno.execPath(), {
    args,
    cwd,
    env: { INIT_CWD: cwd },
    stdout: "piped",
    stderr: "piped",
  });
  const { code, stdout } = await finish(task.spawn());
  const { dir, arms: [first] } = JSON.parse(stdout);
  assert.deepEqual([code, first.name, first.planned, first.outcomes.agent_fault], [0, "idle", 1, undefined]);
  assert.ok(dir.startsWith(join(Deno.realPathSync(cwd), "runs")));
});

Deno.test("several values make several arms, and --min-success judges only those asked for", async () => {
  const cwd = tempDir();
  const base = ["eval", "--agent", "typesafe_policy", "--model", "scripted", "--min-success", "1"];
  const passed = await cli(
    [...base, "--case", "couch", "--set", "facts=true", "--set", "Facts = False", "--out", "a"],
    { cwd },
  );
  assert.equal(passed.code, 0);
  const names = readJson(cwd, "a/run.json").arms.slice(0, 2).map(({ name }) => name);
  assert.deepEqual(names, ["typesafe_policy@scripted+facts=true", "typesafe_policy@scripted+facts=false"]);
  assert.equal((await cli([...base, "--case", "desk", "--no-baselines"])).code, 4);
});

Deno.test("a mistake gets one line, with the near name, and exit 2", async () => {
  const used = tempDir();
  write(join(used, "notes.txt"), "mine");
  const mistakes = [
    [["eval", "--agent", "planer"], /did you mean "planner"/],
    [["eval", "--agent", "typesafe_policy", "--set", "facts=maybe"], /"facts" must be a boolean: got "maybe"/],
    [["eval", "--agent", "typesafe_policy", "--no-trace"], /--no-trace/],
    [["eval", "--agent", write(join(used, "bad.ts"), "export default {")], /Cannot load the agent .*bad.ts/],
    [["eval", "--seeds", "0"], /must be at least 1/],
    [["grade", used], /run.json/],
  ];
  await Promise.all(mistakes.map(async ([args, message]) => {
    const { code, stderr } = await cli(args);
    assert.deepEqual([code, stderr.trim().split("\n").length], [2, 1], stderr);
    assert.match(stderr, message);
  }));
  // A dot matches no line break, so these too must be one line.
  await assertRefused(run({ suites: ["appartment"] }), /^.*did you mean "apartment".*$/);
  await assertRefused(run({ cases: ["coach"] }), /^.*did you mean "couch".*$/);
  const misspelt = { agents: ["typesafe_policy"], set: { fact: ["true"] } };
  await assertRefused(run(misspelt), /^.*did you mean "facts".*$/);
  await assertRefused(run({ agents: ["random"], limit: 1, out: used }), /^.*in use.*$/);
});

Deno.test("list shows agents, options and suites", async () => {
  const { stdout } = await cli(["list"]);
  for (const line of [/greedy_bearing +baseline/, /facts=boolean +false/, /apartment +12/]) assert.match(stdout, line);
  assert.match(stdout, /planner +baseline, privileged[^]*usual_places +baseline +Searches/);
});
