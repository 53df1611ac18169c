import assert from "node:assert/strict";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { addBaselines, explainRun, merge, replay } from "../../lib/evaluate/mod.ts";
import { grade } from "../../mod.ts";
import { readJson, readLines, readText, ROOT, tempDir } from "../support/files.ts";
import { assertRefused, assertReplays, cli, resume, room, run } from "../support/run.ts";

function write(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(dir, name)), { recursive: true });
    Deno.writeTextFileSync(join(dir, name), text);
  }
  return dir;
}

function editManifest(dir, change) {
  const manifest = readJson(dir, "run.json");
  change(manifest);
  write(dir, { "run.json": JSON.stringify(manifest) });
}

const AGENT = {
  "src/mine.ts": `import { kind } from "../shared/kind.ts";
    export default { needs: [], start: () => () => ({ kind }) };`,
  "shared/kind.ts": `export const kind = "give_up";`,
  "src/unused.ts": "",
};
const runOwn = (project, options) =>
  run({ agents: [join(project, "src/mine.ts")], scenes: [room()], out: join(project, "run"), ...options });
const marking = (mark) => `Deno.writeTextFileSync(${JSON.stringify(mark)}, ""); export default {};`;

Deno.test("replay names edited scores in each file, and lets rounding, order and other columns pass", async () => {
  const { dir } = await run({ agents: ["greedy_bearing"], scenes: [room()], seeds: 2 });
  const rows = readLines(dir, "results.jsonl");
  const jsonl = (list) => list.map((row) => JSON.stringify(row)).join("\r\n");
  const check = async (file, text, options = {}) => {
    const before = readText(dir, file);
    assert.notEqual(text, before);
    write(dir, { [file]: text });
    const { storedDifferences = [] } = await replay(dir, options);
    write(dir, { [file]: before });
    return storedDifferences.map((one) => `${one.file}: ${one.difference}`).join("\n");
  };
  const harmless = rows.toReversed().map(({ decisions: _, ...row }) => ({ ...row, spl: row.spl - 1e-9, later: 1 }));
  assert.equal(await check("results.jsonl", jsonl(harmless)), "");
  assert.equal(await check("summary.md", readText(dir, "summary.md").replaceAll("| greedy_bearing", "| Ours")), "");
  const summary = readJson(dir, "summary.json");
  summary.arms[0].scored = 7;
  const cases = [
    ["results.jsonl", jsonl([rows[0], { ...rows[1], spl: 0.5 }]), /^results.jsonl: spl of \S+seed-1 is 0.5, but/],
    ["results.jsonl", jsonl([rows[0], { ...rows[1], spl: undefined }]), /seed-1 is nothing/],
    ["results.jsonl", jsonl([rows[0], rows[0]]), /seed-0 has 2 rows.*\n.*seed-1 has 0 rows/],
    ["results.jsonl", jsonl([...rows, { episode: "more" }]), /"more", which is no episode/],
    ["results.jsonl", "{", /cannot be read/],
    ["results.csv", readText(dir, "results.csv").replace(",true,", ",false,"), /^results.csv: .* is false, but/],
    ["summary.json", JSON.stringify(summary), /^summary.json: arms.0.scored is 7, but the recordings give 2$/],
    ["summary.md", readText(dir, "summary.md").replace(/(\|.*)100%/, "$199%"), /^summary.md: .*99%/],
  ];
  for (const [file, text, message] of cases) assert.match(await check(file, text), message);

  editManifest(dir, (manifest) => manifest.codeHash = "another");
  const warnings = [];
  assert.equal(await check("summary.json", JSON.stringify(summary), { onWarning: (one) => warnings.push(one) }), "");
  assert.match(warnings.join(), /summary.json is not confirmed/);
  write(dir, { "results.jsonl": jsonl([rows[0], { ...rows[1], success: false }]) });
  const { code, stdout } = await cli(["replay", dir]);
  assert.equal(code, 4);
  assert.match(stdout, /results.jsonl: success of .* is false[^]*cannot show that the named model/);
});

Deno.test("merged shards keep an agent with its imports, and the copy runs only when it is named", async () => {
  const project = write(tempDir(), AGENT);
  const shards = [];
  for (const index of [1, 2]) {
    shards.push((await runOwn(project, { seeds: 2, shard: { index, count: 2 }, out: tempDir() })).dir);
  }
  const { dir } = await merge(shards, tempDir());
  await assertReplays(dir);
  Deno.removeSync(join(project, "src"), { recursive: true });
  assert.equal(readText(dir, "agents/mine/shared/kind.ts"), AGENT["shared/kind.ts"]);
  assert.ok(!existsSync(join(dir, "agents/mine/src/unused.ts")));
  const copy = join(dir, "agents/mine/src/mine.ts");
  await assertRefused(() => replay(dir, {}), new RegExp(`add --agent '${RegExp.escape(copy)}'$`));
  const replayed = await replay(dir, { agents: [copy], onWarning: assert.fail });
  assert.deepEqual(replayed, { episodes: 2, unscored: 0, differences: [] });
});

Deno.test("a Python agent is copied with its modules, and one that is too large is not", async () => {
  const project = write(tempDir(), {
    "steady.py": `import parts.helper\n${readText(ROOT, "tests/recording/run_2/steady.py")}`,
    "parts/helper.py": "",
  });
  const options = { agents: [join(project, "steady.py")], scenes: [room({ testCase: { timeLimitS: 1 } })] };
  const { dir } = await run(options);
  const replayed = await replay(dir, { agents: [join(dir, "agents/steady/steady.py")], onWarning: assert.fail });
  assert.deepEqual(replayed.differences, []);
  write(project, { "parts/helper.py": "#".repeat(6 * 2 ** 20) });
  const warnings = [];
  const large = await run({ ...options, onWarning: (one) => warnings.push(one) });
  assert.match(warnings.join(), /keeps no copy of "steady"/);
  assert.ok(!existsSync(join(large.dir, "agents")));
});

Deno.test("nothing runs a file that a run holds, however run.json points to it", async () => {
  const { dir } = await run({ agents: ["typesafe_drive"], models: ["scripted"], errorRate: [0.1], scenes: [room()] });
  const mark = join(tempDir(), "ran");
  const held = join(write(dir, { "held.ts": marking(mark) }), "held.ts");
  const link = join(tempDir(), "link.ts");
  symlinkSync(held, link);
  const uses = [() => replay(dir, {}), () => resume(dir), () => explainRun(dir, {}), () => addBaselines(dir, {})];
  for (const place of [{ file: "held.ts" }, { file: link }, { file: "gone.ts", projectFile: held }]) {
    editManifest(dir, ({ arms }) => Object.assign(arms[0], place));
    for (const use of uses) await assertRefused(use, /may have come with the run.*add --agent/);
  }
  await grade(dir);
  for (const agent of [held, `exec:touch ${mark}`]) {
    editManifest(dir, ({ arms }) => Object.assign(arms[0], { agent, file: undefined }));
    for (const use of [...uses, () => grade(dir)]) await assertRefused(use, /must be the name of a bundled one/);
  }
  assert.ok(!existsSync(mark));
});

Deno.test("the command and the library run a file beside a run for its owner, and not for someone who was sent both", async () => {
  const project = write(tempDir(), AGENT);
  const { dir } = await runOwn(project);
  assert.equal((await cli(["replay", dir])).code, 0);

  const cwd = tempDir();
  const mark = join(cwd, "ran");
  cpSync(project, join(cwd, "sent"), { recursive: true });
  // The owner's folder is on another machine.
  Deno.removeSync(project, { recursive: true });
  assert.equal((await cli(["replay", "run"], { cwd: join(cwd, "sent") })).code, 2);
  await assertRefused(resume(join(cwd, "sent/run")), /may have come with the run/);
  write(cwd, { "sent/src/mine.ts": marking(mark) });
  editManifest(join(cwd, "sent/run"), ({ arms }) => arms[0].projectFile = "sent/src/mine.ts");
  const dryRun = await cli(["eval", "--resume", "--dry-run", "--out", "sent/run"], { cwd });
  assert.equal(dryRun.code, 2);
  assert.match(dryRun.stderr, /add --agent \.\/sent\/src\/mine\.ts/);
  await cli(["merge", "sent/run", "--out", "merged"], { cwd });
  assert.match(
    (await cli(["replay", "merged"], { cwd })).stderr,
    /add --agent \.\/sent\/src\/mine\.ts/,
  );
  assert.ok(!existsSync(mark));
});
