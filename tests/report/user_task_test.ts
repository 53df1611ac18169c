import assert from "node:assert/strict";
import { join } from "node:path";
import { grade } from "../../mod.ts";
import { checkStoredResults } from "../../lib/evaluate/stored_results.ts";
import { compareRuns, openGraded, roundForOutput, withRun } from "../../lib/grade/mod.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { timeline } from "../../lib/report/exports/mcap/timeline.ts";
import { comparisonTables, paperTable, terminalText } from "../../lib/report/mod.ts";
import { backgroundSvg, foregroundSvg } from "../../lib/report/pictures/layers.ts";
import { pickSubject } from "../../lib/report/pictures/picture_data.ts";
import { assertNear, readLines, readText, tempDir, tempFile, write } from "../support/files.ts";
import { agentFile, cli, run } from "../support/run.ts";
import { round, runOf, scene, sceneFile, TASK, whole } from "./user_task_fixtures.ts";

const stopsAt = (x) =>
  agentFile(
    `() => ({ pose }) => pose.x > ${x} ? { kind: "finish" } : { kind: "drive", forwardMps: 0.4, turnRadps: 0, holdS: 0.2 }`,
    ["pose"],
  );
const short = await runOf(stopsAt(3));
const edited = await runOf("planner", `${TASK}\n// Edited.`);
const [far, hasty, plain] = whole.results;

Deno.test("measures are the last columns, null for other tasks, and regrade with no task file", async () => {
  assert.deepEqual(Object.keys(plain).slice(-4), ["farthestX", "wentFar", "length", "cases"]);
  assert.deepEqual([far.wentFar, hasty.wentFar, plain.wentFar, far.length], [true, false, null, -2]);
  assert.deepEqual(readLines(whole.dir, "results.jsonl"), whole.results);
  assert.match(readText(whole.dir, "results.csv"), /,farthestX,wentFar,length,cases\n.*,true,-2,\n/);
  assert.deepEqual((await grade(whole.dir)).results, whole.results);
});

Deno.test("a summary has each measure's mean or rate, and a board for each task", () => {
  const { arms: [{ measures }], splits } = whole.summary;
  assertNear(measures.farthestX.mean, (far.farthestX + hasty.farthestX) / 2);
  assert.deepEqual([measures.wentFar.mean, measures.wentFar.isRate, measures.cases], [0.5, true, null]);
  assert.deepEqual([measures.length.mean, measures.length.low], [-1.5, null]);
  assert.deepEqual(Object.keys(splits), ["reach", "round"]);
  assert.match(readText(whole.dir, "summary.md"), /## Task round[^]*## Measures[^]*\| 50% \[/);
});

Deno.test("a task that is named like a tag keeps a board of its own", async () => {
  const cases = [{ ...scene.cases[0], task: "tuning" }, { ...scene.cases[2], tags: ["tuning"] }];
  const { summary, dir } = await run({
    scenes: [{ ...scene, cases }],
    tasks: [tempFile("tuning.ts", TASK)],
    agents: ["planner"],
  });
  assert.deepEqual(Object.keys(summary.splits), ["tuning", "reach", "task:tuning"]);
  assert.match(readText(dir, "summary.md"), /## Tagged tuning[^]*## Task tuning/);
});

Deno.test("compare gives each measure's paired change, and refuses an edited task", () => {
  const comparison = compareRuns(openGraded(whole.dir), openGraded(short.dir));
  const { wentFar, length, cases } = comparison.arms[0].measures;
  assert.deepEqual([wentFar.old, wentFar.new, wentFar.losses, length.mean, cases], [0.5, 0, 1, 0, null]);
  assert.match(terminalText(comparisonTables(comparison)), /wentFar +50% to 0% +-50$/m);
  assert.throws(() => compareRuns(openGraded(whole.dir), openGraded(edited.dir)), /the file of "round" has changed/);
});

Deno.test("table and history keep runs of an edited task apart", () => {
  const table = (format, ...runs) => paperTable(new Map(runs.map(({ dir }) => [dir, openGraded(dir)])), format);
  assert.match(table("md", whole), /wentFar \[95%\][^]*50% \[/);
  assert.match(table("csv", whole), /,wentFar,wentFarLow,wentFarHigh,.*,measure cases,/);
  assert.doesNotMatch(table("csv", whole, short), /task file/);
  assert.match(table("csv", whole, edited), /task file.*\n.*,round \w{8},.*\n.*,round \w{8},/);
  const [first, same, other] = [whole, short, edited].map(({ dir }) => withRun([], openGraded(dir))[0].casesHash);
  assert.equal(first, same);
  assert.notEqual(first, other);
});

Deno.test("the check of stored results covers measures", () => {
  const differences = () => checkStoredResults(RunFolder.open(edited.dir));
  assert.deepEqual(differences(), []);
  write(join(edited.dir, "results.jsonl"), readText(edited.dir, "results.jsonl").replace('"length":-2', '"length":9'));
  assert.match(differences()[0].difference, /^length of .* is 9, but the recordings give -2/);
});

Deno.test("--min and --max fail a run by its measures, and a misspelt one is refused before the run", async () => {
  const given = [
    "eval",
    "--scene",
    sceneFile,
    "--task",
    tempFile("round.ts", TASK),
    "--agent",
    "planner",
    "--no-baselines",
  ];
  const out = join(tempDir(), "run");
  const misspelt = await cli([...given, "--out", out, "--min", "wentFra=1"]);
  assert.equal(misspelt.code, 2);
  assert.throws(() => Deno.statSync(out));
  const met = await cli([...given, "--out", out, "--shard", "1/1", "--min", "wentFar=0.5", "--max", "length=-1.5"]);
  assert.equal(met.code, 0, met.stderr);
  assert.match(met.stdout, /Measures\n.*farthestX/);
  const missed = await cli([
    "merge",
    out,
    "--out",
    tempDir(),
    "--max",
    "length=-2",
    "--min",
    "cases=0",
    "--min",
    "spl=0.99",
  ]);
  assert.equal(missed.code, 4, missed.stderr);
  assert.match(missed.stderr, /no value of cases[^]*below --min spl=0.99[^]*length of -1.5, above --max length=-2/);
});

Deno.test("pictures and MCAP show the request, the legs and the measures", () => {
  const folder = RunFolder.open(whole.dir);
  const picture = pickSubject(folder, whole.results, "far");
  assert.match(backgroundSvg(picture), /Do your &lt;b[^]*wentFar true/);
  const currentAt = (timeS) => foregroundSvg(picture, timeS).match(/leg current.*?>(\d)<\/text>/)[1];
  assert.deepEqual([currentAt(0), currentAt(picture.endS)], ["1", "2"]);
  const messages = [...timeline(folder, far, folder.episode(far).readRecording())].flatMap((step) => step.messages);
  const on = (wanted) => messages.filter(({ topic }) => topic === wanted).map(({ data }) => data);
  assert.deepEqual(on("/leg").map(({ number }) => number), [1, 2]);
  assert.deepEqual(on("/measure").map(({ value }) => roundForOutput(value)), [far.farthestX, 1, -2]);
  assert.match(JSON.stringify(on("/scene")), /Do your.*leg 1.*leg 2/);
});

Deno.test("scene draw draws a user's case whole with --task, and otherwise its start", async () => {
  const out = join(tempDir(), "plan.svg");
  assert.equal((await cli(["scene", "draw", sceneFile, "--out", out])).code, 0);
  assert.match(readText(out), /far: only its start is drawn[^]*plain: to /);
  await cli(["scene", "draw", sceneFile, "--out", out, "--task", tempFile("round.ts", TASK)]);
  assert.match(readText(out), /class="leg"[^]*far: to .*, 5\.5 m[^]*Do your/);
});

Deno.test("a skipped leg and a veto are the causes, also in a search and on a noisy robot", async () => {
  const causes = ({ results }) => results.slice(0, 2).map(({ cause }) => cause);
  assert.deepEqual(causes(short), ["finished_early", "vetoed"]);
  assert.deepEqual(causes(await runOf(stopsAt(4.5))), ["finished_early", "vetoed"]);
  assert.deepEqual(causes(await runOf(stopsAt(2))), ["skipped_a_leg", "finished_early"]);
  const searching = TASK.replace("request:", "items: [], request:");
  assert.equal(causes(await runOf(stopsAt(2), searching))[0], "skipped_a_leg");
  assert.equal(causes(await runOf(stopsAt(3), searching))[1], "vetoed");
  const noisy = {
    ...scene,
    robot: { noise: { slipShare: 0.05 } },
    cases: [round("back", [[7, 1], [3, 1]], 0), scene.cases[1]],
  };
  const drifted = await run({ scenes: [noisy], tasks: [tempFile("round.ts", TASK)], agents: [stopsAt(3)] });
  assert.deepEqual(causes(drifted), ["skipped_a_leg", "vetoed"]);
});
