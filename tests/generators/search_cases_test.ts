import assert from "node:assert/strict";
import { generateHome, rectangleArea, withSearchCases } from "../../lib/generators/mod.ts";
import {
  besideWordings,
  inRoomWordings,
  notInRoomWordings,
  notOnWordings,
} from "../../lib/task/search/clue_wordings.ts";
import { boundsOf, centerOf } from "../../lib/geometry/mod.ts";
import { parseScene, roomAt, sceneText } from "../../lib/scene/mod.ts";
import { ITEM_LABELS, itemWeight, NEEDS, taskOf } from "../../lib/task/mod.ts";
import suite from "../../suites/search.ts";
import { readJson, ROOT } from "../support/files.ts";

const HOMES = suite.scenes.map((file) => parseScene(readJson(ROOT, "suites", file)));
const TRIPLES = HOMES.flatMap((scene) =>
  [0, 3, 6].map((first) => {
    const [named, byNeed, hinted] = scene.cases.slice(first, first + 3);
    return { scene, named, byNeed, hinted, label: taskOf(scene, named).label };
  })
);

const idsOf = (scene, labels) => scene.items.filter(({ label }) => labels.includes(label)).map(({ id }) => id);
const labelsIn = (text) => ITEM_LABELS.filter((label) => new RegExp(`\\b${label}(e?s)?\\b`, "i").test(text));
const piece = (id, x, y, label = id) => ({ id, label, shape: "box", center: [x, y], size: [1, 0.6] });

function workshop(items, obstacles = [piece("bench", 1, 1), piece("rack", 11, 1), piece("crate", 11, 5)]) {
  return parseScene({ format: "naveval-scene/1", id: "workshop", bounds: [0, 0, 12, 6], obstacles, items });
}

function gapM(one, other) {
  const [a, b] = [one, other].map(boundsOf);
  return Math.hypot(Math.max(a[0] - b[2], b[0] - a[2], 0), Math.max(a[1] - b[3], b[1] - a[3], 0));
}

/** Every sentence that is true of all the holders, with its kind. */
function trueClues(scene, holders) {
  const roomOf = (obstacle) => roomAt(scene, centerOf(obstacle));
  const isBeside = (holder, other) => gapM(holder, other) < 0.5 && roomOf(holder) === roomOf(other);
  const clues = new Map();
  const add = (wordings, label, count, isTrue) => {
    if (holders.every(isTrue)) wordings(label, count).forEach((text) => clues.set(text, wordings.name));
  };
  for (const [label, { length }] of Map.groupBy(scene.rooms, ({ label }) => label)) {
    add(inRoomWordings, label, length, (holder) => roomOf(holder).label === label);
    add(notInRoomWordings, label, length, (holder) => roomOf(holder).label !== label);
  }
  for (const [label, pieces] of Map.groupBy(scene.obstacles.filter(({ label }) => label), ({ label }) => label)) {
    add(notOnWordings, label, pieces.length, (holder) => holder.label !== label);
    add(
      besideWordings,
      label,
      pieces.length,
      (holder) => pieces.some((one) => one !== holder && isBeside(holder, one)),
    );
  }
  return clues;
}

Deno.test("the suite search has 252 cases in 28 homes, half of them held out, and asks for varied items", () => {
  assert.equal(HOMES.flatMap(({ cases }) => cases).length, 252);
  assert.deepEqual(HOMES.map(({ tags }) => tags.join()), [...Array(14).fill("tuning"), ...Array(14).fill("held_out")]);
  assert.ok(new Set(TRIPLES.map(({ label }) => label)).size >= 30);
});

Deno.test("the committed search homes are the generator's", () => {
  for (const i of [0, 13, 27]) {
    const { scene } = withSearchCases(generateHome(2000 + i, 0), 3, 0);
    assert.equal(
      sceneText(parseScene({ ...scene, credit: HOMES[i].credit, tags: HOMES[i].tags })),
      sceneText(HOMES[i]),
    );
  }
});

Deno.test("the three requests share a start, and each accepts every item that fits", () => {
  for (const { scene, named, byNeed, hinted, label } of TRIPLES) {
    const need = NEEDS.find(({ request }) => request === byNeed.request);
    assert.deepEqual([named.tags, byNeed.tags, hinted.tags], [["named"], ["by_need"], ["hinted"]]);
    assert.deepEqual([byNeed.start, hinted.start], [named.start, named.start]);
    assert.equal(named.request, `Find the ${label}.`);
    assert.deepEqual([named.goal.items, hinted.goal.items], [idsOf(scene, [label]), idsOf(scene, [label])]);
    assert.ok(need.labels.includes(label));
    assert.deepEqual(byNeed.goal.items, idsOf(scene, need.labels));
  }
});

Deno.test("every start is over 3 m from every fitting item, and no case sets a time limit", () => {
  for (const { scene, byNeed, named, hinted } of TRIPLES) {
    const shortestM = taskOf(scene, byNeed).shortestM(byNeed.start[0], byNeed.start[1]);
    assert.ok(shortestM > 3 && shortestM < Infinity, `${scene.id}/${byNeed.id}`);
    assert.ok([named, byNeed, hinted].every(({ timeLimitS }) => timeLimitS === undefined));
  }
});

Deno.test("every clue is true of all the fitting items and names none, and each kind of clue is used", () => {
  const kinds = TRIPLES.map(({ scene, named, hinted }) => {
    const clue = hinted.request.replace(`${named.request} `, "");
    const kind = trueClues(scene, taskOf(scene, hinted).targets).get(clue);
    assert.ok(kind, `${scene.id}: ${hinted.request}`);
    assert.deepEqual(labelsIn(clue), []);
    return kind;
  });
  assert.equal(new Set(kinds).size, 4);
});

Deno.test("no need names an item, and every known item has a need", () => {
  assert.deepEqual(NEEDS.flatMap(({ request }) => labelsIn(request)), []);
  assert.deepEqual(new Set(NEEDS.flatMap(({ labels }) => labels)), new Set(ITEM_LABELS));
});

Deno.test("every piece of a generated home is in a room, and holds only what the table allows", () => {
  for (const scene of HOMES) {
    for (const obstacle of scene.obstacles.filter(({ kind }) => kind === "object")) {
      const room = roomAt(scene, centerOf(obstacle));
      const items = scene.items.filter(({ on }) => on === obstacle.id);
      assert.ok(room, `${scene.id}/${obstacle.id}`);
      assert.ok(items.every(({ label }) => itemWeight(label, obstacle.label, room.label) > 0));
    }
  }
});

Deno.test("withSearchCases() gives the same ids, order and tags wherever the items lie", () => {
  const [here, there] = [["bench", "rack"], ["crate", "bench"]].map(([mug, pen]) => {
    const scene = workshop([{ id: "a", label: "mug", on: mug }, { id: "b", label: "pen", on: pen }]);
    return withSearchCases(scene, 5, 1).scene.cases.map(({ id, tags }) => [id, tags]);
  });
  assert.equal(here.length, 15);
  assert.deepEqual(here, there);
});

Deno.test("withSearchCases() hints with no rooms, leaves out an unknown item's need, and keeps starts to an area", () => {
  const given = workshop([{ id: "a", label: "wrench", on: "rack" }]);
  const { scene, leftOut } = withSearchCases(given, 2, 0, rectangleArea([2, 2, 4, 4]));
  assert.deepEqual(scene.cases.map(({ id }) => id), [
    "wrench_named",
    "wrench_hinted",
    "wrench_named_2",
    "wrench_hinted_2",
  ]);
  assert.match(scene.cases[1].request, /^Find the wrench\. .*the (bench|crate)/);
  assert.deepEqual(leftOut, new Map([["by_need", new Set(["wrench"])]]));
  assert.ok(scene.cases.every(({ start: [x, y] }) => x >= 2 && x <= 4 && y >= 2 && y <= 4));
});

Deno.test("withSearchCases() gives no clue where none would rule anything out", () => {
  const given = workshop([{ id: "a", label: "Mug", on: "bench" }], [piece("bench", 1, 1)]);
  assert.deepEqual(withSearchCases(given, 1, 0).scene.cases.map(({ id }) => id), ["mug_named", "mug_by_need"]);
});

Deno.test("withSearchCases() asks for no item whose label an obstacle has too", () => {
  const { starts, labelsOnMap } = withSearchCases(workshop([{ id: "a", label: "crate", on: "bench" }]), 1, 0);
  assert.deepEqual([starts, labelsOnMap], [0, ["crate"]]);
});
