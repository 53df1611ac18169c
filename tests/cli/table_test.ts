import assert from "node:assert/strict";
import { openGraded } from "../../lib/grade/mod.ts";
import { paperTable, parseLabels } from "../../lib/report/mod.ts";
import { cli, run } from "../support/run.ts";
import { lanes } from "../support/shards.ts";

const table = async (...args) => (await cli(["table", ...args])).stdout;
const tagged = () => ({ ...lanes(), tags: ["=a_b & 100% [x]"] });

Deno.test("table gives the leaderboard's intervals, and keeps text as text", async () => {
  const { dir, summary: { arms: [{ success }] } } = await run({ agents: ["greedy_bearing"], scenes: [tagged()] });
  assert.match(await table(dir), /^\| greedy_bearing \| baseline \| 6 \| 6\/6 \| 100% \[5\d%, 100%\] \|/m);
  const [header, row] = (await table(dir, "--format", "CSV", "--by", "tag")).split("\n").map((line) => line.split(","));
  assert.deepEqual([row[2], Number(row[header.indexOf("successLow")])], ["'=a_b & 100% [x]", success.low]);
  const latex = await table(dir, "--format", "latex", "--by", "tag");
  assert.ok(
    latex.includes("\\midrule\ngreedy\\_bearing & baseline & =a\\_b \\& 100\\% [x] & 6 & 6/6 & 100\\% ["),
    latex,
  );
  assert.match((await cli(["table", dir, "--by", "sene"])).stderr, /did you mean "scene"/);
});

Deno.test("table pools runs of one arm, but never across conditions", async () => {
  const dirs = [];
  for (const options of [{}, { seed: 1 }, { latency: 1 }]) {
    dirs.push((await run({ agents: ["greedy_bearing"], scenes: [lanes()], ...options })).dir);
  }
  const rows = (await table(...dirs, "--format", "csv")).trim().split("\n").map((line) =>
    line.split(",").slice(2, 6).join()
  );
  assert.deepEqual(rows, ["latency,scenes,cases,planned", "0,1,6,12", "1,1,6,6"]);
});

Deno.test("table prints labels as text, and takes --by and --label twice without a warning", async () => {
  const { dir } = await run({ agents: ["greedy_bearing", "random"], scenes: [lanes(1)], latency: [0, 1] });
  const labels = ["--label", "greedy_bearing+latency=0==A & <b>_1", "--label", "random=Chance"];
  const { stdout, stderr } = await cli(["table", dir, ...labels, "--by", "scene", "--by", "seed", "--format", "csv"]);
  assert.equal(stderr, "");
  assert.match(stdout, /^arm,kind,scene,seed,.*\n'=A & <b>_1,/);
  assert.match(stdout, /^greedy_bearing\+latency=1,/m);
  assert.match(stdout, /^"Chance, latency=1",/m);

  const graded = openGraded(dir);
  const parse = (typed) => parseLabels([typed], graded.manifest.arms);
  const print = (format) => paperTable(new Map([["run", graded]]), format, [], parse("random+latency=1=a|b & <i>"));
  assert.ok(print("md").includes("| a\\|b &amp; &lt;i&gt; |"));
  assert.ok(print("latex").includes("a\\textbar{}b \\& \\textless{}i"));
  const grid = [0, 1].flatMap((latency) =>
    [0, 0.2].map((errorRate) => ({ name: `${latency}/${errorRate}`, agent: "a", model: "m", latency, errorRate }))
  );
  const ofGrid = parseLabels(["a@m=Ours", "a@m+error rate=0=Exact"], grid);
  assert.deepEqual(
    ["a@m+latency=1", "a@m+error rate=0.2", "1/0.2", "1/0"].map((name) => ofGrid.get(name)),
    ["Ours, latency=1", "Ours, error rate=0.2", "Ours, error rate=0.2, latency=1", "Exact, latency=1"],
  );
  assert.throws(() => parse("randon=x"), /did you mean "random"/);
  assert.throws(() => parse("random"), /must be ARM=TEXT/);
  assert.throws(() => parse("random= "), /1 to 200 characters/);
});
