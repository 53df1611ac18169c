import assert from "node:assert/strict";
import { caseProblem } from "../../lib/generators/mod.ts";
import { piecesOf } from "../../lib/generators/search/pieces.ts";
import { mentionsAny } from "../../lib/generators/search/words.ts";
import { sha256 } from "../../lib/input/mod.ts";
import { ceilingWeights, readClues } from "../../lib/protocols/search/ceiling.ts";
import { spotsOf } from "../../lib/protocols/search/spots.ts";
import { stateFor } from "../../lib/protocols/search/mod.ts";
import { centerOf } from "../../lib/geometry/mod.ts";
import { parseScene, roomAt, sceneText } from "../../lib/scene/mod.ts";
import { ITEM_LABELS, NEEDS, taskOf } from "../../lib/task/mod.ts";
import { meaningsOf, sentencesOf } from "../../lib/task/search/language.ts";
import { HELD_OUT_LANGUAGE } from "../../lib/task/search/language_held_out.ts";
import { TUNING_LANGUAGE } from "../../lib/task/search/language_tuning.ts";
import fresh from "../../suites/fresh_search.ts";
import small from "../../suites/search.ts";
import suite from "../../suites/search_large.ts";
import { readJson, ROOT } from "../support/files.ts";

function searchesIn(scenes) {
  return scenes.flatMap((scene) => {
    const places = piecesOf(scene);
    const spots = [...spotsOf({ map: scene.obstacles, places }).values()];
    return scene.cases.map((testCase) => ({
      scene,
      testCase,
      name: `${scene.id}/${testCase.id}`,
      kind: testCase.tags[0],
      view: { map: scene.obstacles, places, request: testCase.request },
      items: scene.items.filter(({ id }) => testCase.goal.items.includes(id)),
      clues: testCase.tags[0] === "hinted" ? readClues(testCase.request, spots) : [],
    }));
  });
}

const HOMES = [...suite.scenes()].map((home) => parseScene(home));
const SEARCHES = searchesIn(HOMES);
const [TUNING, HELD_OUT] = ["tuning", "held_out"].map((tag) => SEARCHES.filter(({ scene }) => scene.tags[0] === tag));
const FRESH = searchesIn([...fresh.scenes().take(4)]);

const sentencesIn = ({ view }) => view.request.split(/(?<=\.) /);
const common = (some, others) => new Set(some).intersection(new Set(others)).size;
const framesOf = ({ frames }) => Object.values(frames).flatMap(({ meant, ruledOut }) => [...meant, ...ruledOut]);
const namesOf = ({ rooms, furniture }) => [rooms, furniture].flatMap((names) => Object.values(names).flat());

Deno.test("search_large is frozen", () => {
  assert.equal(
    sha256(HOMES.map((home) => sceneText(home)).join("")),
    "35b5683c1ea7688087b8111dd9edb949f15258229e381a0139495d20273c0191",
  );
});

Deno.test("search_large has 150 and 300 starts, half of them hinted, each with its own item and a way to it", () => {
  const counts = (searches) => ["named", "by_need", "hinted"].map((tag) => searches.filter((one) => one.kind === tag));
  assert.deepEqual([TUNING, HELD_OUT].flatMap(counts).map(({ length }) => length), [38, 37, 75, 75, 75, 150]);
  assert.equal(new Set(SEARCHES.map(({ scene, testCase }) => `${scene.id} ${testCase.start}`)).size, 450);
  const items = SEARCHES.flatMap(({ items }) => items);
  assert.equal(new Set(items).size, items.length);
  for (const { testCase, name } of SEARCHES) assert.ok(testCase.request.split(" ").length <= 60, name);
  // The hash pins the rest.
  for (const { scene, testCase, name } of SEARCHES.filter((_, i) => i % 7 === 0)) {
    assert.equal(caseProblem(scene, testCase), undefined, name);
    assert.ok(taskOf(scene, testCase).shortestM(testCase.start[0], testCase.start[1]) > 3, name);
  }
});

Deno.test("no held-out home, item, need or wording is in tuning or in fresh_search", () => {
  const seen = [...TUNING, ...FRESH];
  const labelsIn = ({ scene }) => scene.items.map(({ label }) => label);
  for (const partsOf of [({ scene }) => scene.id, labelsIn, sentencesIn]) {
    assert.equal(common(seen.flatMap(partsOf), HELD_OUT.flatMap(partsOf)), 0);
  }
  for (const partsOf of [({ items }) => items, framesOf, namesOf]) {
    assert.equal(common(partsOf(TUNING_LANGUAGE), partsOf(HELD_OUT_LANGUAGE)), 0);
  }
  assert.equal(common(...[NEEDS, HELD_OUT_LANGUAGE.needs].map((needs) => needs.map(({ request }) => request))), 0);
  assert.ok(!seen.some(({ view }) => mentionsAny(view.request, HELD_OUT_LANGUAGE.items)));
  assert.equal(common(FRESH.map(({ scene }) => scene.id), HOMES.map(({ id }) => id)), 0);
});

Deno.test("no need or clue names an item, and no sentence has two meanings", () => {
  const meanings = new Map();
  for (const language of [TUNING_LANGUAGE, HELD_OUT_LANGUAGE]) {
    const texts = [...language.needs.map(({ request }) => request), ...framesOf(language), ...namesOf(language)];
    assert.equal(texts.filter((text) => mentionsAny(text, ITEM_LABELS)).length, 0);
    const rooms = Object.keys(language.rooms);
    const spots = Object.keys(language.furniture).map((label, i) => ({ label, room: rooms[i % rooms.length] }));
    for (const meaning of meaningsOf(language, spots)) {
      for (const text of sentencesOf(language, meaning, true)) {
        assert.deepEqual(meanings.getOrInsert(text, meaning), meaning);
      }
    }
  }
});

Deno.test("a hinted request has two or three clues, each true of its item's place and of what the state lists", () => {
  for (const search of [...SEARCHES, ...FRESH].filter(({ kind }) => kind === "hinted")) {
    const { scene, view, items, clues, name } = search;
    assert.ok(items.length === 1 && [2, 3].includes(clues.length), name);
    assert.equal(clues.length, sentencesIn(search).length - 1, name);
    const holder = view.places.find(({ id }) => id === items[0].on);
    const roomOf = ({ id }) => roomAt(scene, centerOf(scene.obstacles.find((one) => one.id === id)));
    const line = stateFor(view).split("\n").find((text) => text.startsWith(`In the ${holder.room}:`));
    const listed = line.match(new RegExp(`[:,] ${holder.label} \\(by the ([^)]*)\\)`))?.[1].split(", ") ?? [];
    for (const { relation, label, isNegated } of clues) {
      const facts = {
        in: [holder.room === label],
        on: [holder.label === label],
        beside: [holder.neighbours.includes(label), listed.includes(label)],
        with: [view.places.some((one) => one.label === label && roomOf(one) === roomOf(holder))],
      };
      assert.ok(facts[relation].every((fact) => fact !== isNegated), name);
    }
  }
});

Deno.test("what a clue mentions is as often ruled out as meant, and a denying word does not say which", () => {
  for (const [searches, language] of [[TUNING, TUNING_LANGUAGE], [HELD_OUT, HELD_OUT_LANGUAGE]]) {
    const clues = searches.flatMap((search) =>
      search.clues.map((clue) => {
        const wordings = [true, false].flatMap((isOnlyOne) => sentencesOf(language, clue, isOnlyOne));
        const text = wordings.find((one) => sentencesIn(search).includes(one));
        return { text, ...clue };
      })
    );
    const direct = clues.filter(({ text, label }) => mentionsAny(text, [label]));
    const denying = clues.filter(({ text }) => /n't|\b(no|not|never|nothing|nobody|nowhere)\b/i.test(text));
    for (const some of [clues, direct, denying]) {
      const share = some.filter(({ isNegated }) => isNegated).length / some.length;
      assert.ok(share > 0.35 && share < 0.65, `${share}`);
    }
    assert.ok(direct.length < clues.length / 2);
    assert.equal(new Set(clues.map(({ relation, isNegated }) => relation + isNegated)).size, 8);
  }
});

Deno.test("search_ceiling reads both suites, and never rules out a place that holds what is asked for", () => {
  const earlier = searchesIn(small.scenes.slice(0, 5).map((file) => parseScene(readJson(ROOT, "suites", file))));
  for (const { view, items, clues, kind, name } of [...earlier, ...SEARCHES.filter((_, i) => i % 5 === 0)]) {
    const weights = ceilingWeights(view, view.places);
    assert.ok(
      items.length > 0 && items.every(({ on }) => weights[view.places.findIndex(({ id }) => id === on)] > 0),
      name,
    );
    assert.equal(clues.length > 0, kind === "hinted", name);
  }
});

Deno.test("search_ceiling weighs by the items that meet a need, and only where the clues allow", () => {
  const [{ view }] = TUNING;
  const allowed = (request) => {
    const weights = ceilingWeights({ ...view, request }, view.places);
    return new Set(view.places.filter((_, i) => weights[i] > 0).map(({ label, room }) => `${room} ${label}`));
  };
  assert.deepEqual(allowed("I'd like some toast. Find what it is made from."), allowed("Find the bread."));
  assert.ok(allowed("Find the apple.").size > 2);
  assert.deepEqual(
    allowed("Find the apple. Try the room where meals are cooked. It is on or in the appliance that keeps food cold."),
    new Set(["kitchen fridge"]),
  );
});
