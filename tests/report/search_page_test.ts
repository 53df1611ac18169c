import assert from "node:assert/strict";
import { floorPlan, taskFloor } from "../../lib/report/pictures/plan_data.ts";
import { sceneSvg } from "../../lib/report/pictures/scene_svg.ts";
import { wrap } from "../../lib/report/web/wrap.ts";
import { parseScene } from "../../lib/scene/mod.ts";
import { taskOf } from "../../lib/task/mod.ts";
import { flat } from "../support/search.ts";
import { scene } from "./search_fixtures.ts";

Deno.test("the floor plan of a search is the same wherever the item is", () => {
  const floorWith = (on) => {
    const parsed = parseScene(flat({ items: [{ id: "mug", label: "mug", on }] }), "flat");
    return taskFloor(taskOf(parsed, parsed.cases[0]));
  };
  assert.deepEqual(floorWith("bin"), floorWith("counter"));
});

Deno.test("a drawing of a search has its rooms, its request as text and its item", () => {
  const parsed = parseScene(scene, "flat");
  const rooms = floorPlan(parsed).labels.filter(({ isRoom }) => isRoom);
  assert.deepEqual(rooms.map(({ text }) => text), ["LIVING ROOM", "KITCHEN"]);
  const svg = sceneSvg(parsed, parsed.cases);
  assert.ok(svg.includes("★ mug") && svg.includes("Find the mug. &lt;/script>") && !svg.includes("<img"));
});

Deno.test("wrap() breaks between words, splits a long word, and cuts what is left over", () => {
  assert.deepEqual(wrap("find the\nblue mug", 8, 3), ["find the", "blue mug"]);
  assert.deepEqual(wrap("abcdefghijkl", 4, 2), ["abcd", "efgh…"]);
});

Deno.test("a large label is left out if it would cross a wall, unless it names a target", () => {
  const shelf = { id: "shelf", label: "very long bookshelf", shape: "box", center: [0.7, 5], size: [1, 1] };
  const wall = { id: "wall", kind: "wall", shape: "box", center: [0.1, 5], size: [0.1, 10] };
  const parsed = parseScene({
    format: "naveval-scene/1",
    id: "room",
    robot: flat().robot,
    bounds: [-5, 0, 5, 10],
    obstacles: [shelf, wall],
  }, "room");
  const texts = (labels) => labels.map(({ text }) => text);
  assert.deepEqual(texts(floorPlan(parsed, []).labels), [shelf.label]);
  assert.deepEqual(texts(floorPlan(parsed, []).largeLabels), []);
  assert.deepEqual(texts(floorPlan(parsed, [parsed.obstacles[0]]).largeLabels), [shelf.label]);
});
