import assert from "node:assert/strict";
import { tempFile } from "../support/files.ts";
import { assertReplays, episode, room, run, wall } from "../support/run.ts";
import { flat } from "../support/search.ts";
import { NAVIGATOR, SEARCHER } from "../support/manual.ts";

const searcher = (knowledge) =>
  tempFile(
    "mine.ts",
    `import { SEARCH_NEEDS, searchPolicy, tableWeights } from "naveval";
    export default { needs: SEARCH_NEEDS, start: (context) => searchPolicy(context, ${knowledge}) };`,
  );

Deno.test("the manual's navigator and searcher arrive and replay", async () => {
  const files = [NAVIGATOR, SEARCHER].map((code) => tempFile("mine.ts", code));
  const { outcome, pathM, dir } = await episode(room(), files[0]);
  assert.deepEqual([outcome, pathM > 8], ["arrived", true]);
  await assertReplays(dir);
  assert.equal((await episode(flat(), files[1])).outcome, "arrived");
});

Deno.test("a user's copies of planner and item_table drive as they do", async () => {
  const planner = tempFile(
    "mine.ts",
    `import { MapNavigator } from "naveval";
    export default { needs: ["pose", "goal", "map", "movers"], start(context) {
      const navigator = new MapNavigator(context);
      return (seen) => navigator.decide(seen, structuredClone(seen.goal));
    } };`,
  );
  const stops = [{ object: "screen" }, { point: [9, 3] }];
  const tour = room({ obstacles: [wall("screen", [5, 3], [0.1, 3])], testCase: { task: "tour", goal: { stops } } });
  const table = searcher("({ request }, left) => tableWeights(request, left)");
  for (const [scene, ...agents] of [[tour, "planner", planner], [flat(), "item_table", table]]) {
    const { results } = await run({ agents, scenes: [scene] });
    const [bundled, own] = results.map(({ outcome, pathM }) => [outcome, pathM]);
    assert.equal(own[0], "arrived");
    assert.deepEqual(own, bundled);
  }
});

Deno.test("weights that are missing, negative or no numbers are the agent's fault", async () => {
  const faults = [["() => {}", /needs a weight/], [
    "(_, left) => left.map(() => NaN)",
    /finite number from 0 up: got NaN/,
  ]];
  for (const [knowledge, pattern] of faults) {
    const { outcome, message } = await episode(flat(), searcher(knowledge));
    assert.equal(outcome, "agent_fault");
    assert.match(message, pattern);
  }
});
