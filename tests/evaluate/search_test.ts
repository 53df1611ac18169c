import assert from "node:assert/strict";
import { join } from "node:path";
import { merge, replay } from "../../lib/evaluate/mod.ts";
import { compareRuns } from "../../lib/grade/mod.ts";
import { twin } from "../../lib/protocols/search/mod.ts";
import { comparisonTables, conclusions } from "../../lib/report/mod.ts";
import { readJson, readText, tempDir, tempFile } from "../support/files.ts";
import { room, run } from "../support/run.ts";
import { flat } from "../support/search.ts";
import { completion, modelServer } from "../support/server.ts";

const armsOf = ({ summary }) => summary.arms.map(({ name }) => name);

Deno.test("a search brings its own baselines, leads with SPL, and judges a model against search_rules", async () => {
  await using server = modelServer(twin);
  const options = { agents: ["typesafe_search"], models: ["m"], baseUrl: server.url, limit: 4, baselines: true };
  const ran = await run(options);
  const names = [
    "typesafe_search@m",
    "typesafe_search@scripted",
    "item_table",
    "nearest_first",
    "planner",
    "search_ceiling",
    "search_rules",
    "usual_places",
  ];
  assert.deepEqual(armsOf(ran), names);
  assert.deepEqual(ran.summary.arms.filter(({ isPrivileged }) => isPrivileged).map(({ name }) => name), ["planner"]);
  assert.deepEqual(Object.keys(ran.summary.splits), ["named", "by_need", "hinted"]);
  assert.match(conclusions(ran.summary)[1], /^typesafe_search@m .* search_rules/);
  assert.match(readText(ran.dir, "summary.md"), /kind +\| SPL[^]*planner +\| baseline, privileged, told the answer/);
  assert.match(readText(ran.dir, "summary.md"), /search_ceiling +\| baseline, ceiling +\|[^]*The ceiling knows/);
  assert.deepEqual((await replay(ran.dir, {})).differences, []);
});

Deno.test("in a run of both tasks each baseline keeps to its own cases, across shards too", async () => {
  const options = { agents: ["planner"], scenes: [flat(), room()], baselines: true };
  const shards = await Promise.all([1, 2].map((index) => run({ ...options, shard: { index, count: 2 } })));
  const { results, summary } = await merge(shards.map(({ dir }) => dir), join(tempDir(), "all"));
  const tasksOf = (arm) => results.filter((result) => result.arm === arm).map(({ task }) => task);
  assert.deepEqual(["planner", "dwa", "item_table"].map(tasksOf), [["search", "reach"], ["reach"], ["search"]]);
  assert.deepEqual(Object.keys(summary.splits), ["reach", "search"]);
  await assert.rejects(
    run({ agents: ["typesafe_search"], models: ["scripted"], scenes: [room()] }),
    /try --suite search_large/,
  );
});

Deno.test("a chat model searches through either readout", async () => {
  await using server = modelServer(({ logprobs, response_format }) => {
    if (logprobs) return completion({ A: 0.6, B: 0.4 });
    const { properties } = response_format.json_schema.schema;
    return completion(
      JSON.stringify(Object.fromEntries(Object.entries(properties).map(([id, one]) => [id, one.enum[0]]))),
    );
  });
  const chat = { agents: ["typesafe_search"], models: ["m"], api: "chat", baseUrl: server.url, scenes: [flat()] };
  const [json] = (await run({ ...chat, readout: "json" })).results;
  const [logprobs] = (await run({ ...chat, readout: "logprobs" })).results;
  assert.deepEqual([json.outcome, json.requestAttempts, json.placeRank], ["arrived", 2, null]);
  assert.deepEqual([logprobs.outcome, logprobs.requestAttempts, logprobs.placeRank], ["arrived", 2, 3]);
});

Deno.test("a Python agent gets the request and the places, and one that declares the goal is labelled", async () => {
  const seeker = tempFile(
    "seeker.py",
    `needs = ["request", "places"]
def start(context):
    def decide(seen):
        chances = {place["id"]: 1 for place in seen["places"] if place["room"] == "kitchen" and "mug" in seen["request"]}
        return {"kind": "drive", "forwardMps": 0.6, "turnRadps": 0, "holdS": 5, "chances": chances}
    return decide
`,
  );
  const { results, summary } = await run({ agents: [seeker, "greedy_bearing"], scenes: [flat()] });
  assert.deepEqual([results[0].outcome, results[0].placeRank], ["arrived", 1.5]);
  assert.deepEqual(summary.arms.map(({ isToldAnswer }) => isToldAnswer), [undefined, true]);
});

Deno.test("a variant of typesafe_search sends its own words, and no verdict on it speaks of reach", async () => {
  const variant = tempFile(
    "polite.ts",
    `import { typesafeSearch, variantOf } from ${JSON.stringify(import.meta.resolve("../../mod.ts"))};
export default variantOf(typesafeSearch, { state: (state) => state + " Please." });`,
  );
  const states = [];
  await using server = modelServer((request) => {
    states.push(request.state);
    return twin(request);
  });
  const agents = [variant, "typesafe_policy"];
  const ran = await run({ agents: [variant], models: ["m"], baseUrl: server.url, scenes: [flat()] });
  assert.deepEqual([ran.results[0].outcome, states.map((state) => state.endsWith("mug. Please."))], ["arrived", [
    true,
  ]]);
  const graded = { manifest: readJson(ran.dir, "run.json"), results: ran.results };
  const verdicts = comparisonTables(compareRuns(graded, graded)).find(({ title }) => title === "Verdicts");
  assert.match(verdicts.notes[0], /at least 6 independent cases\.$/);

  const withTold = await run({ agents, models: ["scripted"], scenes: [flat()] });
  assert.doesNotMatch(conclusions(withTold.summary).join("\n"), /polite.*typesafe_policy|typesafe_policy.*polite/);
});
