import assert from "node:assert/strict";
import { compareRuns, openGraded } from "../../lib/grade/mod.ts";
import { sceneKindOf } from "../../lib/grade/scene_kind.ts";
import { comparisonTables, conclusions, terminalText } from "../../lib/report/mod.ts";
import clutter from "../../suites/clutter.ts";
import crowds from "../../suites/crowds.ts";
import search from "../../suites/search.ts";
import { readText, tempFile } from "../support/files.ts";
import { cli, room, run } from "../support/run.ts";

const rooms = () => Array.from({ length: 8 }, (_, i) => room({ id: `room_${i}` }));
const twins = (errorRate, agents = ["typesafe_drive"]) =>
  run({ agents, models: ["scripted"], errorRate, scenes: rooms() });

Deno.test("where both arms always arrive, agreement with the twin gets a verdict, in a run and across two", async () => {
  const { dir, summary } = await twins([0.01, 0.1]);
  const [good, poor] = summary.arms.map(({ comparisons }) => comparisons[0]);
  assert.deepEqual([good.twinAgreement.verdict, poor.twinAgreement.verdict], ["better", "worse"]);
  assert.ok(good.isSaturated);
  const [verdict, saturation] = conclusions(summary);
  assert.match(verdict, /on agreement with the twin: [+-]\d+ points/);
  assert.doesNotMatch(verdict, /undecided on success|fresh_homes/);
  assert.match(saturation, /^Success is saturated.*--suite search/);
  assert.match(readText(dir, "summary.md"), /\d+ \[.*\], (better|worse) \|/);

  const graded = openGraded(dir);
  const only = (i) => ({ ...graded, manifest: { ...graded.manifest, arms: [graded.manifest.arms[i]] } });
  const comparison = compareRuns(only(1), only(0));
  assert.equal(comparison.arms[0].twinAgreement.verdict, "better");
  assert.match(terminalText(comparisonTables(comparison)), /agrees with twin[^]*Success is saturated/);
});

Deno.test("agreement on different questions is not compared", async () => {
  const { summary } = await twins([0.05], ["typesafe_drive", "typesafe_policy"]);
  assert.equal(summary.arms[0].comparisons[0].twinAgreement, null);
});

Deno.test("scenes are known by their bundled family", () => {
  const kindOf = (entries) => sceneKindOf(entries, entries.map(({ id }) => ({ scene: id })));
  assert.equal(kindOf([{ id: "home_1000" }]), "homes");
  assert.equal(kindOf([{ id: "home_1", file: "maps/home_1.json" }]), "other");
  assert.equal(kindOf([...clutter.scenes()]), "clutter");
  assert.equal(kindOf([...crowds.scenes()]), "crowds");
  assert.equal(kindOf([{ id: "home_2000", file: search.scenes[0] }]), "search");
});

Deno.test("a twin is marked as inherited if the variant changed the request and kept it", async () => {
  const variant = (name, changes) =>
    tempFile(
      `${name}.ts`,
      `import { typesafeDrive, variantOf } from "naveval"; export default variantOf(typesafeDrive, ${changes});`,
    );
  const heir = variant("heir", "{ state: (state) => ({ ...state, extra: 1 }) }");
  const own = variant("own", "{ questions: (all) => all, twin: (request) => typesafeDrive.twin(request) }");
  const calm = variant("calm", "{ action: (action) => action }");
  const { dir, summary } = await run({ agents: [heir, own, calm], models: ["scripted"], scenes: [room()] });
  assert.deepEqual(summary.arms.map(({ inheritsTwin }) => inheritsTwin), [true, undefined, undefined]);
  const said = conclusions(summary).join("\n");
  assert.match(said, /heir has an inherited twin/);
  assert.doesNotMatch(said, /own rules/);
  assert.match(readText(dir, "summary.md"), /scripted twin, inherited twin[^]*The twin of heir is inherited/);
  assert.match((await cli(["table", dir])).stdout, /The twin of heir is inherited/);
  assert.match((await cli(["list", "--agent", heir])).stdout, /model, with inherited twin/);
});
