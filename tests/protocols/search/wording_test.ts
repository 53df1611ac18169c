import assert from "node:assert/strict";
import { readText } from "../../support/files.ts";
import { assertReplays, run } from "../../support/run.ts";
import { flat } from "../../support/search.ts";

async function sweep(set, seeds = 1) {
  const options = { agents: ["typesafe_search"], models: ["scripted"], scenes: [flat()], set, seeds };
  const { dir, results } = await run(options);
  await assertReplays(dir);
  const asked = results.map(({ episode }) => JSON.parse(readText(dir, `${episode}/000-request.json`)).questions);
  assert.equal(new Set(results.map(({ spl }) => spl)).size, 1, "the twin drives the same");
  return asked;
}

Deno.test("each wording asks both questions in words of its own, and the default is as released", async () => {
  const wordsOf = (questions) => Object.values(questions).map(({ instructions }) => instructions);
  const [usual] = (await sweep({})).map(wordsOf);
  assert.deepEqual(usual, ["The mug is probably in the", "I went into the kitchen and found the mug lying on the"]);
  const worded = (await sweep({ wording: ["found", "look", "left", "question"] })).map(wordsOf);
  assert.deepEqual(worded[0], usual);
  assert.equal(new Set(worded.flat()).size, 8);
});

Deno.test("the order of the options can be reversed, or shuffled by the seed", async () => {
  const orderOf = (questions) => Object.values(questions).map(({ criteria }) => Object.keys(criteria)).join(" | ");
  assert.deepEqual((await sweep({ order: ["listed", "reversed"] })).map(orderOf), [
    "living room,kitchen | bin,counter",
    "kitchen,living room | counter,bin",
  ]);
  assert.ok(new Set((await sweep({ order: ["shuffled"] }, 6)).map(orderOf)).size > 1);
});
