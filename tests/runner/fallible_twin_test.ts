import assert from "node:assert/strict";
import { twin as costmapTwin } from "../../lib/protocols/costmap/mod.ts";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { assertNear, readLines, readText, tempDir } from "../support/files.ts";
import { flawedModel } from "../support/flawed_model.ts";
import { assertReplays, cli, room, run } from "../support/run.ts";

const SCRIPTED = { agents: ["typesafe_drive"], models: ["scripted"], limit: 2, seeds: 2 };

Deno.test("--error-rate makes an arm for each rate, which errs that often and replays", async () => {
  const { dir, summary, results } = await run({ ...SCRIPTED, errorRate: [0, 0.2] });
  const [flawless, fallible] = summary.arms;
  assert.deepEqual([flawless.questions, fallible.name], [[], "typesafe_drive@scripted+errorRate=0.2"]);
  assertNear(fallible.questions.reduce((sum, { agreement }) => sum + agreement / 6, 0), 0.8, 0.06);
  assert.match(readText(dir, "summary.md"), /fallible scripted twin/);
  const paths = (own) => own.filter(({ errorRate }) => errorRate === 0.2).map(({ pathM }) => pathM);
  assert.deepEqual(paths((await run({ ...SCRIPTED, errorRate: 0.2, trace: false })).results), paths(results));
  assert.notEqual(paths(results)[0], paths(results)[1]);
  await assertReplays(dir);
});

Deno.test("flags that cannot apply are refused before any call", async () => {
  await using server = flawedModel(twin);
  const model = { agents: ["typesafe_policy"], models: ["m"], baseUrl: server.url, scenes: [room()] };
  await assert.rejects(run({ ...model, errorRate: 0.1 }), /add --model scripted/);
  await assert.rejects(run({ ...SCRIPTED, errorRate: 5 }), /from 0 to 1/);
  await assert.rejects(run({ ...model, twinAnswers: ["stpe"] }), /did you mean "step"/);
  await assert.rejects(run({ ...SCRIPTED, twinAnswers: ["task"] }), /needs a model/);
  assert.equal(server.received.length, 0);
});

Deno.test("a mix is labelled as one, counts only the model's own answers, and replays", async () => {
  await using server = flawedModel(twin, ({ say }) => say("step", "-1,0"));
  const { dir, summary, results } = await run({
    agents: ["typesafe_policy"],
    models: ["m"],
    baseUrl: server.url,
    scenes: [room()],
    twinAnswers: ["step"],
  });
  assert.deepEqual([results[0].outcome, results[0].twinAnswers], ["arrived", ["step"]]);
  assert.deepEqual(summary.arms[0].questions.map(({ id }) => id), ["reached"]);
  assert.match(readText(dir, "summary.md"), /mix of model and twin/);
  assert.match((await cli(["table", dir])).stdout, /mix of model and twin/);
  await assertReplays(dir);
});

Deno.test("a runner-up among nearly equal commands costs little agreement, and sure mistakes are overconfident", async () => {
  await using server = flawedModel(
    costmapTwin,
    ({ answers: { command }, say }) =>
      say("command", Object.entries(command.probabilities).sort((a, b) => b[1] - a[1])[1][0]),
  );
  const { summary } = await run({ agents: ["typesafe_costmap"], models: ["m"], baseUrl: server.url, scenes: [room()] });
  const [{ agreement, weightedAgreement, calibration }] = summary.arms[0].questions;
  assert.ok(agreement < 0.3 && weightedAgreement > 0.8, `${agreement}, ${weightedAgreement}`);
  assert.equal(calibration.verdict, "overconfident");
});

Deno.test("export --format jsonl pairs each request with both answers, and keeps held_out cases back", async () => {
  await using server = flawedModel(twin, ({ say }) => {
    say("reached", true);
    say("step", "0,0");
  });
  const scenes = [room(), room({ id: "exam", tags: ["held_out"] })];
  const { dir } = await run({
    agents: ["typesafe_policy"],
    models: ["m"],
    baseUrl: server.url,
    scenes,
    baselines: true,
  });
  const exported = async (...flags) => {
    const out = tempDir();
    await cli(["export", dir, "--format", "jsonl", "--out", out, ...flags]);
    return readLines(out, "requests.jsonl");
  };
  const [row, ...rest] = await exported();
  assert.deepEqual([rest, row.scene, row.case, row.request.state], [[], "room", "go", server.received[0].body.state]);
  assert.deepEqual([row.modelAnswers.reached.noul, row.twinAnswers.reached.noul, row.twinAnswers.step.choice], [
    1,
    0,
    "1,0",
  ]);
  assert.deepEqual((await exported("--held-out")).map(({ tags }) => tags), [[], ["held_out"]]);
});
