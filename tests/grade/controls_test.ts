import assert from "node:assert/strict";
import { headToHead } from "../../lib/grade/head_to_head.ts";

const model = (name) => ({ name, agent: "look", model: name, options: {}, isRequested: true });
const blind = (name) => ({ ...model(name), name: `${name}+blind`, blindOf: name, isRequested: false });
const GUESS = { name: "guess", agent: "guess", model: null, options: {}, isBaseline: true };
const SPLS = [0.1, 0.5, 0.2, 0, 0.4, 0.3];

/** Each model scores `SPLS` from six starts, and each control nothing. Each start is asked for in some ways. */
function splOfA(arms, against, ways = ["named"]) {
  const resultsOf = (name) =>
    SPLS.flatMap((spl, i) =>
      ways.map((way) => ({
        scene: "home",
        case: `${way}_${i}`,
        startGroup: `named_${i}`,
        seed: 0,
        task: "object_nav",
        success: true,
        spl: name.length === 1 ? spl : 0,
        agreement: {},
      }))
    );
  return headToHead(arms, resultsOf, 0.02).get("a").find((one) => one.against === against).spl;
}

Deno.test("a verdict against a control is corrected for the number of models that meet it", () => {
  const armsOf = (names) => [...names.flatMap((name) => [model(name), blind(name)]), GUESS];
  for (const control of ["guess", "a+blind"]) {
    const [alone, among] = [["a"], ["a", "b", "c"]].map((names) => splOfA(armsOf(names), control));
    assert.ok(Math.abs(among.p - 3 * alone.p) < 1e-12);
    assert.deepEqual([alone.verdict, among.verdict], ["better", "undecided"]);
  }
});

Deno.test("agents that bring their own model are corrected for their number too", () => {
  const armsOf = (names) => [
    ...names.flatMap((name) => [model(name), blind(name)]).map((arm) => ({ ...arm, model: null })),
    GUESS,
  ];
  const [alone, among] = [["a"], ["a", "b", "c"]].map((names) => splOfA(armsOf(names), "guess"));
  assert.ok(Math.abs(among.p - 3 * alone.p) < 1e-12);
});

Deno.test("asking again from the same start adds no evidence", () => {
  const [once, thrice] = [["named"], ["named", "by_need", "described"]]
    .map((ways) => splOfA([model("a"), GUESS], "guess", ways));
  assert.ok(Math.abs(once.p - thrice.p) < 1e-9);
});
