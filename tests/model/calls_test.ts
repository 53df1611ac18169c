import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { wireFormat } from "../../lib/model/backends/mod.ts";
import { readReply as readWith } from "../../lib/model/backends/episode_calls.ts";
import { MalformedReply, modelSpec } from "../../lib/model/mod.ts";
import {
  assertNear,
  DATA,
  dataTest,
  readJson,
  readLines,
  readText,
  tempDir,
  tempFile,
  walk,
  write,
} from "../support/files.ts";
import { agentFile, cli, episode, room, run } from "../support/run.ts";
import { modelServer, pick } from "../support/server.ts";

function readReply(body, questions, model) {
  const spec = modelSpec(model, {});
  return readWith(spec, body, (checked) => wireFormat(spec).read(checked, questions));
}

const questions = { way: { type: "choice", criteria: { a: null, b: null } }, done: { type: "noul" } };
const reply = (way, rest = {}) => ({ answers: { way, done: { type: "noul", noul: 0.1 }, ...rest } });
const FINISH = { step: pick("0,0"), reached: { noul: 1 } };
const evalArgs = (
  ...rest
) => ["eval", "--agent", "typesafe_policy", "--scene", tempFile("room.json", room()), "--no-baselines", ...rest];

Deno.test("a reply may sum to 0.99, pick just below the top, add fields and lack usage", () => {
  const body = { ...reply({ choice: "a", probabilities: { b: 0.5, a: 0.49 }, x_extra: 1 }), provider: "x" };
  const { answers, model, inputTokens, costUsd } = readReply(body, questions, "asked");
  assert.deepEqual([answers.way.choice, model, inputTokens, costUsd], ["a", "asked", null, null]);
  assertNear(answers.way.probabilities.a, 0.49 / 0.99);
});

Deno.test("a reply is malformed if an answer is missing, of the wrong kind or not on offer", () => {
  const bodies = [
    "<html>",
    {},
    reply(undefined),
    reply(pick("c")),
    reply({ choice: "a", probabilities: { a: 0.9, c: 0.1 } }),
    reply({ choice: "a", probabilities: { a: 0.3, b: 0.3 } }),
    reply({ choice: "a" }),
    reply({ type: "noul", noul: 1 }),
    reply(pick("a"), { done: { noul: 1.5 } }),
    reply(pick("a"), { done: { noul: null } }),
  ];
  for (const body of bodies) assert.throws(() => readReply(body, questions, "m"), MalformedReply, JSON.stringify(body));
});

dataTest("replies recorded from the hosted model are read", async () => {
  const asked = { colour: { type: "choice", criteria: { red: null, blue: null } }, p_harmful: { type: "noul" } };
  const { answers, model, inputTokens } = readReply(
    readJson(DATA, "jev-responses/200-choice-and-noul.json"),
    asked,
    "jev-latest",
  );
  assert.deepEqual([answers.colour.choice, answers.p_harmful.noul, model, inputTokens], [
    "red",
    0.96,
    "jev-1.13.0",
    330,
  ]);
  await using server = modelServer(() =>
    Response.json(readJson(DATA, "jev-responses/403-missing-key.json"), { status: 403 })
  );
  await assert.rejects(
    episode(room(), "typesafe_policy", { baseUrl: server.url }),
    /refused the key.*Must supply an API key/,
  );
});

Deno.test("a missing key names the three ways on, and leaves no folder", async () => {
  const cwd = tempDir();
  const { code, stderr } = await cli(evalArgs(), { cwd });
  assert.equal(code, 2);
  assert.match(stderr, /^[^\n]*TYPESAFE_API_KEY.*--base-url.*--model scripted\n$/);
  assert.deepEqual([...Deno.readDirSync(cwd)], []);
});

Deno.test("the TypeSafe key goes to no other server unless it is named", async () => {
  await using server = modelServer(() => FINISH);
  const cwd = tempDir();
  write(`${cwd}/.env`, '\ufeffTYPESAFE_API_KEY=typesafe-key\r\n\r\nexport OTHER = "other-key"\r\n');
  await cli(evalArgs("--base-url", `${server.url}/v1/`), { cwd });
  await cli(evalArgs("--base-url", server.url, "--api-key-env", "OTHER"), { cwd });
  await cli(evalArgs(), { cwd, env: { TYPESAFE_BASE_URL: server.url } });
  assert.deepEqual(server.received.map(({ headers }) => headers.get("authorization")), [
    null,
    "Bearer other-key",
    "Bearer typesafe-key",
  ]);
});

Deno.test("a refused key stops the run at once, and is not repeated even when echoed", async () => {
  await using server = modelServer((_body, _index, { headers }) =>
    Response.json({ detail: `bad ${headers.get("authorization")}` }, { status: 401 })
  );
  const out = tempDir();
  const env = { TYPESAFE_API_KEY: "sk-very/secret", TYPESAFE_BASE_URL: server.url };
  const { code, stdout, stderr } = await cli(evalArgs("--seeds", "5", "--concurrency", "1", "--out", out), { env });
  assert.deepEqual([code, server.received.length], [2, 1]);
  assert.match(stderr, /refused the key.*bad Bearer \[key\]/);
  assert.ok(![stdout, stderr, ...walk(out).map((path) => readText(path))].join().includes("very/secret"));
});

Deno.test("a key that is echoed with its signs escaped is hidden too", async () => {
  await using server = modelServer(() =>
    new Response('{"bad": "sk-very\\/secret sk-very&#x2F;secret sk%2Dvery%2Fsecret', { status: 401 })
  );
  const { stderr } = await cli(evalArgs(), {
    env: { TYPESAFE_API_KEY: "sk-very/secret", TYPESAFE_BASE_URL: server.url },
  });
  assert.match(stderr, /\[key\] \[key\] \[key\]/);
});

Deno.test("an outage is an error with no score, even if the agent catches it", async () => {
  await using server = modelServer(() => new Response("down", { status: 503, headers: { "retry-after": "0" } }));
  const agent = agentFile(`({ ask }) => async () => {
    await ask({ state: "s", questions: { q: { type: "noul", instructions: "?" } } }).catch(() => {});
    return { kind: "finish" };
  }`);
  const out = tempDir();
  const { code } = await cli([
    "eval",
    "--agent",
    agent,
    "--limit",
    "1",
    "--no-baselines",
    "--base-url",
    server.url,
    "--out",
    out,
  ]);
  const [{ outcome, success, spl, requestAttempts }] = readLines(out, "results.jsonl");
  assert.deepEqual([code, outcome, success, spl, requestAttempts], [3, "error", null, null, 4]);
  assert.equal(readJson(out, "summary.json").arms[0].success, null);
});

Deno.test("doctor makes one call and prints the model, latency and cost", async () => {
  await using server = modelServer(() => ({ way: pick("ahead") }));
  const { code, stdout } = await cli(["doctor", "--base-url", server.url, "--usd-per-million-input", "0.042"]);
  assert.deepEqual([code, server.received.length], [0, 1]);
  assert.match(stdout, /model +loopback-1\n +latency +\d+ ms\n.*\n +cost +\$0.000042/);
});

Deno.test("the concurrency bounds the calls in flight, even where an agent asks several at once", async () => {
  const filled = Promise.withResolvers();
  let inFlight = 0;
  let most = 0;
  await using server = modelServer(async (_, index) => {
    most = Math.max(most, ++inFlight);
    if (inFlight === 4) filled.resolve();
    // The first call goes alone, to show what one costs.
    if (index > 0) await filled.promise.then(() => sleep(20));
    inFlight--;
    return { q: { noul: 1 } };
  });
  const agent = tempFile(
    "many.ts",
    `export default { needs: [], asksModel: true, start: ({ ask }) => async () => {
      await Promise.all(["a", "b", "c"].map((state) => ask({ state, questions: { q: { type: "noul", instructions: "?" } } })));
      return { kind: "finish" };
    } };`,
  );
  const { summary } = await run({ agents: [agent], scenes: [room()], seeds: 3, concurrency: 4, baseUrl: server.url });
  assert.deepEqual([most, server.received.length, summary.arms[0].scored], [4, 9, 3]);
});

Deno.test("a cap is spent on no more episodes than the concurrency", async () => {
  await using server = modelServer(() => ({ step: pick("0,0"), reached: { noul: 0 } }));
  const options = { agents: ["typesafe_policy"], scenes: [room()], seeds: 9, concurrency: 4, baseUrl: server.url };
  const { dir } = await run({ ...options, maxCalls: 8 });
  assert.equal([...walk(dir)].filter((path) => path.endsWith("000-request.json")).length, 4);
});
