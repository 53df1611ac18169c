import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { assertNear, readJson, readText, tempDir, tempFile, walk, write } from "../support/files.ts";
import { assertRefused, assertReplays, cli, finish, isComplete, launch, room, run, spawn } from "../support/run.ts";
import { chatTwin, modelServer, never, pick } from "../support/server.ts";

const START = "eval --agent typesafe_policy --scene room.json --seeds 4 --models models.json --out run".split(" ");
const RESUME = ["eval", "--resume", "--out", "run"];
const env = { CHAT_KEY: "chat-secret", ONE_KEY: "one-secret", TYPESAFE_API_KEY: "typesafe-secret" };

// For the runs that are made in this process.
Deno.env.set("CHAT_KEY", env.CHAT_KEY);
Deno.env.set("ONE_KEY", env.ONE_KEY);

/** A chat server and a System One server that both answer as the twin, unless disturbed. */
function twoServers({ onChat = () => false, onSystemOne = () => false, prices = {} } = {}) {
  const chat = modelServer((body, index) => onChat(index) || chatTwin(twin, body));
  const systemOne = modelServer((body, index) => onSystemOne(index) || twin(body));
  const cwd = tempDir();
  write(join(cwd, "room.json"), room({ testCase: { timeLimitS: 20 } }));
  write(join(cwd, "models.json"), {
    llm: { api: "chat", readout: "logprobs", baseUrl: chat.url, apiKeyEnv: "CHAT_KEY", concurrency: 1, ...prices },
    one: { model: "one-1", baseUrl: systemOne.url, apiKeyEnv: "ONE_KEY", concurrency: 1 },
  });
  const close = () => Promise.all([chat, systemOne].map((server) => server[Symbol.asyncDispose]()));
  return { chat, systemOne, cwd, env, [Symbol.asyncDispose]: close };
}

/** What `START` does, without a process of its own. */
const runIn = ({ cwd }, options) =>
  run({
    agents: ["typesafe_policy"],
    scenes: [join(cwd, "room.json")],
    seeds: 4,
    modelsFile: join(cwd, "models.json"),
    out: join(cwd, "run"),
    baselines: true,
    ...options,
  });

const armsOf = ({ cwd }) => readJson(cwd, "run/summary.json").arms;

Deno.test("a chat server and a System One server share a run that is killed and resumed", async () => {
  let child;
  // The eighth call is the second question of a decision, so the first is paid for and must be kept.
  const onChat = (index) => index === 7 && (child.kill("SIGKILL"), never());
  await using world = twoServers({ onChat, prices: { usdPerMillionInput: 2, usdPerMillionOutput: 100 } });
  assert.equal((await finish(child = spawn(START, world))).code, 137);
  assert.equal((await cli(RESUME, world)).code, 0);
  const [llm, one, scripted] = armsOf(world);
  assert.deepEqual([llm.spl, one.spl, llm.twinAgreement], [scripted.spl, scripted.spl, 1]);
  assert.equal(llm.requestAttempts, 2 * scripted.requestAttempts);
  assert.equal(world.chat.received.length, llm.requestAttempts + 1);
  assert.ok(world.systemOne.received.length <= scripted.requestAttempts + 1);
  assertNear(llm.costUsd, llm.requestAttempts * 0.011);
  const sent = (
    { received },
  ) => [...new Set(received.map((one) => `${one.body.model} ${one.headers.get("authorization")}`))];
  assert.deepEqual([sent(world.chat), sent(world.systemOne)], [["llm Bearer chat-secret"], [
    "one-1 Bearer one-secret",
  ]]);
  assert.ok(!walk(join(world.cwd, "run")).some((path) => readText(path).includes("-secret")));
  await assertReplays(join(world.cwd, "run"));
});

Deno.test("one server's outage or pause does not hold up another", async () => {
  for (const [status, wait] of [[503, "0"], [429, "86400"]]) {
    const onChat = () => new Response("down", { status, headers: { "retry-after": wait } });
    await using world = twoServers({ onChat });
    const { stopped } = await runIn(world, { baselines: status === 503 });
    assert.deepEqual(armsOf(world).map(({ scored }) => scored), [0, ...Array(status === 503 ? 7 : 1).fill(4)]);
    assert.match(stopped, /^the server of "llm"/);
  }
  const otherIsBusy = Promise.withResolvers();
  await using world = twoServers({
    onChat: (index) => index === 0 && otherIsBusy.promise.then(() => new Response("", { status: 500 })),
    onSystemOne: (index) => index === 30 && otherIsBusy.resolve(),
  });
  assert.ok(isComplete(await runIn(world, { baselines: false })));
});

Deno.test("a key from the flags does not go to an entry's own server", async () => {
  await using server = modelServer(twin);
  const modelsFile = tempFile(
    "models.json",
    `\ufeff{ " Mine ": { "baseUrl": "${server.url}/v1/", "api": "SystemOne" } }\r\n`,
  );
  await run({ agents: ["typesafe_policy"], scenes: [room()], modelsFile, models: ["mine"], apiKeyEnv: "PATH" });
  assert.deepEqual([server.received[0].body.model, server.received[0].headers.get("authorization")], ["Mine", null]);
});

Deno.test("a dry run counts a call for each question that is read by its log-probabilities", async () => {
  await using world = twoServers();
  const [llm, one] = JSON.parse((await cli([...START, "--dry-run", "--json"], world)).stdout).arms;
  assert.deepEqual([llm.calls, world.systemOne.received.length, existsSync(join(world.cwd, "run"))], [
    2 * one.calls,
    0,
    false,
  ]);
});

Deno.test("a bad or changed models file names the file and the field", async () => {
  await using world = twoServers();
  await runIn(world, { maxCalls: 1 });
  const models = readJson(world.cwd, "models.json");
  write(join(world.cwd, "models.json"), { ...models, llm: { ...models.llm, readout: "json" } });
  await assertRefused(runIn(world, { resume: true }), /the model "llm" of --models changed/);
  write(join(world.cwd, "models.json"), { llm: { baseURL: "x" } });
  assert.match((await cli(START, world)).stderr, /"models.json" as "llm.baseURL" .* did you mean "baseUrl"/);
});

Deno.test("a 401 names the variable that was used", async () => {
  await using world = twoServers({ onChat: () => new Response("no", { status: 401 }) });
  await assertRefused(runIn(world), /refused the key .*: check CHAT_KEY$/);
});

Deno.test("a flag with one value warns when it is given twice", async () => {
  const { stderr } = await cli("eval --dry-run --limit 1 --limit 2 --agent planner --agent random".split(" "));
  assert.deepEqual(stderr.match(/--\w+(?= takes one value)/g), ["--limit"]);
});

Deno.test("a loopback server is reached round the proxy, and any other failure names it", async () => {
  await using server = modelServer(() => ({ way: pick("ahead") }));
  await using proxy = modelServer(() => new Response("blocked", { status: 403 }));
  const options = { env: { HTTP_PROXY: proxy.url.replace("//", "//me:password@"), NO_PROXY: "", no_proxy: "" } };
  assert.equal((await launch(["doctor", "--base-url", server.url], options)).code, 0);
  assert.equal(proxy.received.length, 0);
  const { stderr } = await launch(["doctor", "--base-url", "http://model.invalid"], options);
  assert.ok(stderr.includes(`the proxy ${proxy.url}, which HTTP_PROXY sets`), stderr);
});

Deno.test("descriptions go as strings, while the twin still gets the agent's own objects", async () => {
  await using server = modelServer(() => ({ way: pick("a") }));
  const agent = tempFile(
    "objects.ts",
    `const questions = { way: { type: "choice", instructions: "?", criteria: { a: { pick: "a" }, b: null } } };
    export default {
      needs: [],
      twin: ({ questions }) => ({ way: { choice: questions.way.criteria.a.pick, probabilities: { a: 1 } } }),
      start: ({ ask }) => () => ask({ state: "s", questions }).then(() => ({ kind: "finish" })),
    };`,
  );
  const { results } = await run({ agents: [agent], scenes: [room()], baseUrl: server.url });
  assert.deepEqual(server.received[0].body.questions.way.criteria, { a: '{"pick":"a"}', b: null });
  assert.equal(results[0].twinAgreement, 1);
});

Deno.test("a request that is refused as too long is reported as such", async () => {
  const message = "input (1900 tokens) is too large to process. increase the physical batch size";
  await using server = modelServer(() => Response.json({ error: { message } }, { status: 500 }));
  await assertRefused(
    run({ agents: ["typesafe_policy"], cases: ["couch"], baseUrl: server.url }),
    /too long for the server .* typesafe_drive has the shortest/,
  );
  assert.equal(server.received.length, 1);
});

Deno.test("an arm that answers alike whatever the state is flagged on every leaderboard", async () => {
  const constant = () => ({ step: pick("1,0"), reached: { noul: 0 } });
  const testCase = { arrivalM: 0.5, timeLimitS: 12, start: [1, 3, 0] };
  const cases = [["tuning", [5, 5.5]], ["held_out", [4, 0.5]]].map(([id, point]) => ({
    ...testCase,
    id,
    tags: [id],
    goal: { point },
  }));
  for (const [respond, isFlagged] of [[constant, true], [twin, false]]) {
    await using server = modelServer(respond);
    const { summary, dir } = await run({ agents: ["typesafe_policy"], scenes: [room({ cases })], baseUrl: server.url });
    assert.equal(summary.arms[0].ignoresState, isFlagged);
    assert.equal(readText(dir, "summary.md").match(/seems to ignore the state/g)?.length ?? 0, isFlagged ? 3 : 0);
  }
});

Deno.test("doctor --agent sends the agent's first request, and estimates the suite", async () => {
  await using server = modelServer(twin);
  const { code, stdout } = await cli([
    "doctor",
    "--agent",
    "typesafe_policy",
    "--case",
    "couch",
    "--base-url",
    server.url,
    "--usd-per-million-input",
    "1",
  ]);
  assert.deepEqual([code, server.received.length, server.received[0].body.state.goal_label.length > 0], [0, 1, true]);
  const [tokens, usd] = stdout.match(/input tokens +(\d+)\n.*1 episode.* about 9 calls, [\d.]+ s and \$([\d.]+)\.\n/s)
    .slice(1);
  assert.equal(Number(tokens), server.received[0].reply.usage.input_tokens);
  assert.equal(Number(usd).toFixed(2), (9 * tokens / 1e6).toFixed(2));
});

Deno.test("doctor names the entry that refuses, and goes on to the next", async () => {
  await using world = twoServers({
    onChat: () => new Response("no", { status: 401 }),
    onSystemOne: () => ({ way: pick("ahead") }),
  });
  const { code, stdout, stderr } = await cli(["doctor", "--models", "models.json"], world);
  assert.equal(code, 2);
  assert.match(stderr, /"llm" as the server refused the key .* check CHAT_KEY/);
  assert.ok(stdout.includes(`${world.systemOne.url} answers`), stdout);
});
