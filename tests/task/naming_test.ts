import assert from "node:assert/strict";
import { caseProblem, rectangleArea, withSearchCases } from "../../lib/generators/mod.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { namingOf } from "../../lib/task/search/naming.ts";
import { flat } from "../support/search.ts";

const itemsOn = (places) => Object.entries(places).map(([label, on], i) => ({ id: `item_${i}`, label, on }));
const sceneWith = (items, testCase) =>
  parseScene(flat({ items, testCase: { goal: { items: ["item_0"] }, ...testCase } }));

Deno.test("namingOf reads which items are asked for, however the request is worded", () => {
  const labels = ["mug", "cup", "book", "towel", "hand towel", "CellPhone", "No. 5 (red)", "bin bag", "Tasse"];
  const scene = sceneWith(itemsOn(Object.fromEntries(labels.map((label) => [label, "counter"]))));
  const expected = {
    "mug": [
      "Find my mug.",
      "FIND THE MUGS!",
      "Find the mug, please.",
      "Please bring me a mug",
      "I am thirsty. Find the mug.",
      "I have my book. Where's my red mug?",
      "I lost my mug. Can you find it? It was by the book.",
      "Find the mug next to the book.",
      "Find the mug, not the cup.",
      "Don't bring the cup; fetch the mug.",
      "Look on the sofa for the mug.",
    ],
    "cup,mug": ["Find the cup or my mug. It is by the book."],
    "hand towel": ["Find the hand towel.", "Find the hand-towel."],
    "towel,hand towel": ["Find the towel."],
    "CellPhone": ["Find my cell phone.", "Find my phone."],
    "No. 5 (red)": ["Find the No. 5 (red)."],
    "bin bag": ["Find a bin bag."],
    "Tasse": ["Bitte finde meine Tasse."],
    "": ["I am thirsty.", "Find the cupboard."],
  };
  for (const [named, requests] of Object.entries(expected)) {
    for (const request of requests) assert.equal([...namingOf(request, scene).labels].join(), named, request);
  }
});

Deno.test("a case is refused if its request fits an item that does not count, unless it tells them apart", () => {
  const problem = (label, on, request) => {
    const scene = sceneWith([{ id: "item_0", label: "mug", on: "counter" }, { id: "decoy", label, on }], { request });
    return caseProblem(scene, scene.cases[0]);
  };
  for (const request of [undefined, "Find my mug, please.", "I am thirsty. Could you find a mug for me?"]) {
    for (const label of ["mug", "Mug", "travel mug"]) assert.match(problem(label, "sofa", request), /add "decoy"/);
  }
  const clear = [
    "Find the mug in the kitchen.",
    "Find the mug. It is not on the sofa.",
    "I was in the kitchen. Find my mug.",
  ];
  for (const request of clear) assert.equal(problem("mug", "sofa", request), undefined);
  assert.equal(problem("mug", "counter"), undefined);
  assert.equal(problem("mug rack", "sofa"), undefined);
});

function generated(places, given) {
  const scene = parseScene(flat({ items: itemsOn(places), cases: [], ...given }));
  const { cases } = withSearchCases(scene, 2, 0, rectangleArea([0.5, 0.5, 1, 1])).scene;
  return Object.fromEntries(cases.map(({ id, goal }) => [id, goal.items]));
}

Deno.test("a generated case counts every kind of what it names, and no need is used that a kind might meet", () => {
  const towels = generated({ "hand towel": "bin", "towel": "counter" });
  assert.deepEqual([towels.towel_named, towels.hand_towel_named], [["item_0", "item_1"], ["item_0"]]);
  assert.ok(generated({ "bowl": "counter", "widget": "bin" }).bowl_by_need);
  assert.equal(generated({ "bowl": "counter", "soup bowl": "bin" }).bowl_by_need, undefined);
});

Deno.test("no generated case asks for an item of which a piece of furniture is a kind", () => {
  const obstacles = flat().obstacles.map((one) => one.id === "sofa" ? { ...one, label: "floor lamp" } : one);
  const cases = generated({ lamp: "counter", mug: "counter" }, { obstacles });
  assert.deepEqual([cases.lamp_named, cases.mug_named], [undefined, ["item_1"]]);
});
