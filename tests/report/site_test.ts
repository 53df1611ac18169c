import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { writeSite } from "../../lib/evaluate/site.ts";
import { gradeEpisode } from "../../lib/grade/mod.ts";
import { twin } from "../../lib/protocols/search/mod.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { indexHtml } from "../../lib/report/site/index_html.ts";
import { repeatCommand } from "../../lib/report/site/repeat_command.ts";
import { taskBoards } from "../../lib/report/site/task_boards.ts";
import { exec } from "../support/checkout.ts";
import { readLines, readText, tempDir, tempFile, walk, write } from "../support/files.ts";
import { assertRefused, cli, drive, scriptedAgent } from "../support/run.ts";
import { flat } from "../support/search.ts";
import { modelServer, pick } from "../support/server.ts";
import { QUESTIONS } from "../support/services.ts";
import { editManifest, lanes, unrun } from "../support/shards.ts";
import { errandFile, errands } from "../support/tasks.ts";
import { named } from "./site_fixtures.ts";

function graded({ dir }, i = 0) {
  const folder = RunFolder.open(dir);
  const { manifest } = folder;
  return { name: `run${i}`, manifest, episodes: manifest.episodes.map((key) => gradeEpisode(folder, key)) };
}

const boardsOf = (...runs) => taskBoards(runs.map(graded), new Map());
const namesOf = ({ summary }) => summary.arms.map(({ name }) => name);

/** Asks once, drives the case's first 2 m, and stops. */
const asksOnce = tempFile(
  "asks_once.ts",
  `export default { needs: [], start: ({ ask }) => { let step = 0; return async () => {
    if (step++ > 0) return { kind: "finish" };
    await ask({ state: "s", questions: ${JSON.stringify(QUESTIONS)} });
    return { kind: "drive", forwardMps: 0.5, turnRadps: 0, holdS: 4 };
  }; } }; // private remark`,
);

async function modelRun(model, options) {
  await using server = modelServer(() => ({ way: pick("ahead") }));
  return await named(model, {
    agents: [asksOnce, "greedy_bearing"],
    models: [model],
    baseUrl: server.url,
    concurrency: 1,
    ...options,
  });
}

Deno.test("a site corrects each verdict for the models of all its runs, and has a shared baseline once", async () => {
  const runs = [];
  for (const model of ["a", "b", "b"]) {
    runs.push(await modelRun(model, { scenes: [lanes(3, "x"), ...[..."yzuvw"].map((id) => lanes(2, id))] }));
  }
  const pOf = ({ summary }) => summary.arms[0].comparisons.find(({ against }) => against === "greedy_bearing").spl.p;
  const [[alone], [pooled]] = [boardsOf(runs[0]), boardsOf(...runs)];
  assert.deepEqual(namesOf(pooled), ["asks_once@a", "greedy_bearing", "asks_once@b (run1)", "asks_once@b (run2)"]);
  assert.equal(Math.round(pOf(pooled) / pOf(alone)), 3);
});

Deno.test("a site keeps the fullest copy of a baseline, both where they differ, and a table for each task", async () => {
  const [cut, whole] = [await named("cut"), await named("whole")];
  unrun(cut, (result) => result.case === "lane0");
  const search = await named("search", { agents: ["nearest_first"], scenes: [flat()] });
  const boards = boardsOf(cut, search, whole);
  assert.deepEqual(boards.map(({ task }) => task), ["reach", "search"]);
  assert.deepEqual(boards.map(namesOf), [["greedy_bearing"], ["nearest_first"]]);
  assert.equal(boards[0].entries.get("greedy_bearing").run.name, "run2");
  const [same, changed] = [whole, whole].map(graded);
  changed.episodes[0] = { result: { ...changed.episodes[0].result, spl: 0.123 } };
  assert.deepEqual(namesOf(taskBoards([same, changed], new Map())[0]), [
    "greedy_bearing (run0)",
    "greedy_bearing (run1)",
  ]);
});

Deno.test("a site names a search's split, and says whether each model is credited with understanding", async () => {
  await using server = modelServer(twin);
  const scenes = [flat({ tags: ["held_out"] })];
  const ran = await named("m", { agents: ["typesafe_search"], models: ["m"], baseUrl: server.url, scenes });
  const html = indexHtml(boardsOf(ran));
  assert.match(html, /1 case in 1 scene · held_out · /);
  assert.match(html, /typesafe_search@m is not credited with understanding: it has no <button[^>]*>blind/);
});

Deno.test("a site ranks an arm of a sweep only among those with its latency", async () => {
  const agents = [scriptedAgent([drive(0.5, 1)], "brief")];
  const [board] = boardsOf(await named("sweep", { agents, latency: [0, 1] }));
  const arms = board.summary.arms.map((arm, i) => ({ ...arm, spl: { ...arm.spl, mean: i / 2 } }));
  const html = indexHtml([{ ...board, summary: { ...board.summary, arms } }]);
  assert.deepEqual(html.match(/<b>\d<\/b>/g), ["<b>1</b>", "<b>1</b>"]);
  assert.match(html, /ranks of its own/);
});

Deno.test("a site refuses runs whose cases or conditions differ, names the difference and writes nothing", async () => {
  const robot = (noise) => [tempFile("mine.json", { noise })];
  const differences = [
    [{}, { limit: 1 }, /their cases: 2 cases against 1, and only "a" has "room\/lane1"/],
    [{}, { seeds: 2 }, /the seeds: "0" against "0, 1"/],
    [{}, { latency: 1 }, /the latency: "0 s" against "1 s"/],
    [{}, { robots: ["jackal"] }, /the robot: "the scenes' own" against "jackal"/],
    [{ robots: robot("typical") }, { robots: robot("localized") }, /"noise" of the robot "mine"/],
    [{}, { instruction: "Hurry." }, /the instructions: none against/],
    [{}, { scenes: [{ ...lanes(2), bounds: [0, 0, 11, 6] }] }, /the hash of the scene "room"/],
  ];
  const out = join(tempDir(), "site");
  for (const [first, second, message] of differences) {
    const dirs = [(await named("a", first)).dir, (await named("b", second)).dir];
    await assertRefused(() => writeSite(dirs, out), message);
  }
  const errand = { tasks: [errandFile()], scenes: [errands({ go: {} })] };
  const dirs = [(await named("a", errand)).dir, (await named("b", errand)).dir];
  editManifest(dirs[1], ({ tasks }) => tasks[0].sourceHash = "edited");
  await assertRefused(() => writeSite(dirs, out), /^Cannot rank "a" with "b" on "errand" as .* the task's file/);
  assert.ok(!existsSync(out));
});

Deno.test("a site replaces only its own files, and no folder of another's", async () => {
  const [old, fresh] = [await named("old"), await named("fresh")];
  const out = tempDir();
  await writeSite([old.dir], out);
  write(join(out, "CNAME"), "example.org");
  await writeSite([fresh.dir], out);
  const files = [...walk(out)].map((file) => relative(out, file)).sort();
  assert.deepEqual(files, [".naveval-site", "CNAME", "index.html", "replays/fresh/report.html"]);
  await assertRefused(() => writeSite([fresh.dir], old.dir), /must be new, empty or a site/);
  await assertRefused(() => writeSite([fresh.dir], join(out, "CNAME")), /must be a folder/);
  Deno.renameSync(old.dir, join(out, "replays/old"));
  await assertRefused(() => writeSite([join(out, "replays/old")], out), /would remove the run/);
});

Deno.test("a site has its reports' pictures, and no source, server, path or key", async () => {
  const own = await modelRun("m");
  unrun(own, (result) => result.case === "lane1");
  write(join(own.dir, own.results[0].episode, "001-image.png"), "png");
  const out = tempDir();
  await writeSite([own.dir], out);
  const files = [...walk(out)];
  assert.deepEqual(files.map((file) => relative(out, file)).sort(), [
    ".naveval-site",
    "index.html",
    `replays/m/${own.results[0].episode}/001-image.png`,
    "replays/m/report.html",
  ]);
  const text = files.map((file) => readText(file)).join();
  for (const secret of ["private remark", "127.0.0.1", own.dir]) assert.ok(!text.includes(secret), secret);
  assert.match(text, /badge none">incomplete</);
  await assertRefused(() => writeSite([own.dir], out, [`greedy_bearing=sk-${"A1".repeat(12)}`]), /would show a key/);
});

Deno.test("a row's command drives the same episodes, whether or not its run says how they were chosen", async () => {
  const cwd = tempDir();
  const scene = write(join(cwd, "it's $HOME.json"), lanes(4));
  const flags = ["--agent", "random", "--scene", scene, "--sample", "2", "--seed", "3", "--robot", "jackal+noise"];
  await cli(["eval", ...flags, "--latency", "0.5", "--no-baselines", "--out", "runs/run0"], { cwd });
  const first = graded({ dir: join(cwd, "runs/run0") });
  const older = { ...first, manifest: { ...first.manifest, selection: undefined } };
  const scoresOf = (dir) =>
    readLines(cwd, dir, "results.jsonl").map((one) => [one.case, one.seed, one.finalPose]).sort();
  for (const [out, source] of Object.entries({ first, older })) {
    const command = repeatCommand(source, source.manifest.arms[0]);
    assert.ok(!command.includes(cwd), command);
    const { stdout } = await exec(cwd, "bash", ["-c", `naveval() { printf '%s\\n' "$@"; }; ${command}`]);
    const { code, stderr } = await cli([...stdout.trim().split("\n"), "--no-baselines", "--out", out], { cwd });
    assert.equal(code, 0, stderr);
    assert.deepEqual(scoresOf(out), scoresOf("runs/run0"));
  }
});

Deno.test("report needs --out for several runs", async () => {
  const { code, stderr } = await cli(["report", "a", "b"]);
  assert.equal(code, 2);
  assert.match(stderr, /they need --out/);
});
