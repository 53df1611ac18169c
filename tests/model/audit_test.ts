import assert from "node:assert/strict";
import { assertReplays, isComplete, resume, room, run } from "../support/run.ts";
import { modelServer } from "../support/server.ts";
import { sureChoice } from "../../lib/model/mod.ts";

/** Picks each question's first option, and counts tokens by `count`. */
const countingServer = (count) =>
  modelServer((body) => {
    const answers = Object.entries(body.questions).map(([id, { type, criteria }]) => {
      const offered = Object.keys(criteria ?? {});
      return [id, type === "noul" ? { noul: 0 } : sureChoice(offered[0], offered)];
    });
    const text = JSON.stringify([body.state, body.questions]);
    return Response.json({ answers: Object.fromEntries(answers), usage: { input_tokens: count(text, body) } });
  });
const tokensOf = (text) => Math.ceil(text.length / 2.5);
const drive = ({ url }, options) =>
  run({ agents: ["typesafe_policy"], scenes: [room({ testCase: { timeLimitS: 3 } })], baseUrl: url, ...options });

Deno.test("an episode whose request was cut has no score, and a resume asks again", async () => {
  let contextTokens = 200;
  await using server = countingServer((text) => Math.min(contextTokens, tokensOf(text)));
  const { results, dir } = await drive(server, { seeds: 2 });
  assert.deepEqual(results.map(({ success }) => success), [null, null]);
  assert.match(results[0].message, /000-request.json was refused, as the server cut the request.* 200 tokens/);
  assert.ok(!isComplete(await resume(dir)));
  contextTokens = 8192;
  const resumed = await resume(dir);
  assert.ok(isComplete(resumed) && resumed.results[0].inputTokens > 200 * resumed.results[0].decisions);
  await assertReplays(dir);
});

Deno.test("a server that counts only what it had not cached is scored, also when its cache is warm", async () => {
  const seen = [];
  const sharedLength = (a, b) => a === b ? a.length - 700 : [...a].findIndex((letter, i) => letter !== b[i]);
  await using server = countingServer((text) => {
    const cached = Math.max(0, ...seen.map((other) => sharedLength(text, other)));
    seen.push(text);
    return tokensOf(text.slice(cached));
  });
  assert.ok(isComplete(await drive(server)));
  const coldCalls = server.received.length;
  const warm = await drive(server);
  assert.ok(isComplete(warm));
  assert.equal(server.received.length, 2 * coldCalls + 1);
  await assertReplays(warm.dir);
});

Deno.test("a server that drops pictures gets no score, and one that takes few tokens for them does", async () => {
  for (const [pictureTokens, isScored] of [[0, false], [64, true]]) {
    await using server = countingServer((text, { images = [] }) => tokensOf(text) + pictureTokens * images.length);
    const evaluation = await drive(server, { agents: ["typesafe_costmap"], set: { evidence: ["image"] } });
    assert.equal(isComplete(evaluation), isScored);
    if (!isScored) assert.match(evaluation.results[0].message, /no tokens for its pictures/);
  }
});
