import assert from "node:assert/strict";
import { piecesOf } from "../../../lib/generators/search/pieces.ts";
import { ruleWeights } from "../../../lib/protocols/search/mod.ts";
import { parseScene } from "../../../lib/scene/mod.ts";
import { flat } from "../../support/search.ts";

const scene = parseScene(flat());
const places = piecesOf(scene);

function weights(request) {
  const own = ruleWeights({ map: scene.obstacles, places, request }, places);
  return Object.fromEntries(places.map(({ id }, i) => [id, own[i]]));
}

/** The pieces that a clue makes less likely. */
function doubted(clue) {
  const [plain, hinted] = ["Find the bowl.", `Find the bowl. ${clue}`].map(weights);
  return Object.keys(plain).filter((id) => hinted[id] < plain[id]);
}

Deno.test("search_rules reads a room, its denial, and a denial that means it", () => {
  assert.deepEqual(doubted("It is in the kitchen."), ["sofa"]);
  assert.deepEqual(doubted("It is not in the kitchen."), ["bin", "counter"]);
  assert.deepEqual(doubted("It can't be anywhere except in the kitchen."), ["sofa"]);
});

Deno.test("search_rules reads the indirect names of tuning, and passes over a clue that it cannot read", () => {
  assert.deepEqual(doubted("Skip the room where meals are cooked."), ["bin", "counter"]);
  assert.deepEqual(doubted("You will find it at the soft seat for several people."), ["bin", "counter"]);
  assert.deepEqual(doubted("Good luck."), []);
});

Deno.test("search_rules weighs a need of tuning as its item, and any other item as no item", () => {
  assert.deepEqual(weights("I'd like a sweet, crunchy piece of fruit."), weights("Find the apple."));
  assert.notDeepEqual(weights("Find the apple."), weights("Find what I need."));
  assert.deepEqual(weights("Find the mug."), weights("Find what I need."));
});
