import assert from "node:assert/strict";
import { armName } from "../../lib/evaluate/plan/arm_name.ts";
import { parseLabels, printedNames } from "../../lib/report/mod.ts";
import { withoutEqualColumns } from "../../lib/report/tables/equal_columns.ts";

function arm(agent, model, options = {}, conditions = {}) {
  return { name: armName(agent, model, options, conditions), agent, model, options, ...conditions };
}

const printed = (arms, labels) => arms.map(({ name }) => printedNames(arms, labels).get(name));
const SMOL = arm("typesafe_search", "hf:HuggingFaceTB/SmolLM2-135M");
const BLIND = { ...SMOL, name: `${SMOL.name}+blind`, blindOf: SMOL.name };

Deno.test("printed names are short, and show a twin, a mix and a blind control for what they are", () => {
  const mix = arm("mine", "/models/Tiny.gguf", { holdS: 1 }, { twinAnswers: ["step"] });
  assert.deepEqual(
    printed([SMOL, BLIND, arm("typesafe_search", "scripted"), arm("typesafe_search", "twin"), mix, arm("dwa", null)]),
    [
      "typesafe_search@SmolLM2-135M",
      "typesafe_search@SmolLM2-135M+blind",
      "typesafe_search (twin)",
      "typesafe_search@twin",
      "mine@Tiny+holdS=1 (mix)",
      "dwa",
    ],
  );
});

Deno.test("no two arms share a printed name, and none takes another's stored name", () => {
  assert.deepEqual(printed([arm("a", "x/m"), arm("a", "y/m")]), ["a@x/m", "a@y/m"]);
  assert.deepEqual(printed([arm("typesafe_a", "m"), arm("a", "m")]), ["typesafe_a@m", "a@m"]);
  for (
    const arms of [
      [1, 2].map((end) => arm("a", "m", { prompt: `${"word ".repeat(20)}${end}` })),
      [arm("a", "org/scripted"), arm("a", "scripted")],
    ]
  ) {
    assert.equal(new Set(printed(arms)).size, 2);
    assert.ok(!printed(arms).slice(0, 1).includes(arms[1].name));
  }
});

Deno.test("a label wins, and may be given to a stored or a printed name", () => {
  for (const name of [SMOL.name, "typesafe_search@SmolLM2-135M"]) {
    assert.deepEqual(printed([SMOL, BLIND], parseLabels([`${name}=Ours`], [SMOL, BLIND])), ["Ours", "Ours, blind"]);
  }
  const swept = [0, 1].map((latency) => arm("typesafe_drive", "scripted", {}, { latency }));
  assert.deepEqual(printed(swept, parseLabels(["typesafe_drive (twin)=T"], swept)), ["T, latency=0", "T, latency=1"]);
  assert.deepEqual(printed(swept, parseLabels(["typesafe_drive (twin)+latency=1=T"], swept)), [
    "typesafe_drive (twin)+latency=0",
    "T",
  ]);
});

Deno.test("a column in which all arms are equal becomes a note, but for the headline scores and a lone arm", () => {
  const header = ["arm", "success [95%]", "scored", "cost", "turns"];
  const table = { title: "", header, rows: [["a", "50%", "2/2", "-", "1"], ["b", "50%", "2/2", "-", "2"]] };
  assert.deepEqual(withoutEqualColumns(table), {
    title: "",
    header: ["arm", "success [95%]", "turns"],
    rows: [["a", "50%", "1"], ["b", "50%", "2"]],
    notes: ["The same in every row: scored (2/2)."],
  });
  assert.deepEqual(withoutEqualColumns({ ...table, rows: [table.rows[0], table.rows[0]] }).header, header);
});
