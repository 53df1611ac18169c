import assert from "node:assert/strict";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { assertNear, readJson, readLines, ROOT, tempDir, tempFile, walk } from "../support/files.ts";
import { assertReplays, cli, episode, room } from "../support/run.ts";
import { chatTwin, completion, modelServer } from "../support/server.ts";

const WAY = { type: "choice", instructions: "Which?", criteria: { ahead: "On", back: { what: "Back" }, stay: null } };
const DONE = { type: "noul", instructions: "Done?" };
const RISK = { type: "score", instructions: "Risk?", criteria: ["none", "some", "much"] };

/** Has an agent ask one request of a chat server, and gives its result with the answers as recorded. */
async function askOnce(request, readout, respond, options = {}) {
  await using server = modelServer(respond);
  const agent = tempFile(
    "asker.ts",
    `export default { needs: [], start: ({ ask }) => () => ask(${
      JSON.stringify(request)
    }).then(() => ({ kind: "finish" })) };`,
  );
  const result = await episode(room(), agent, { api: "chat", readout, baseUrl: server.url, models: ["m"], ...options });
  const [call] = readLines(result.folder, "recording.jsonl").flatMap(({ calls = [] }) => calls);
  return { ...result, answers: call?.answers, received: server.received };
}

const about = (questions) => ({ state: "A corridor", questions });

Deno.test("logprobs asks each question alone, and scales its labels' probabilities to 1", async () => {
  const replies = [{ B: 0.3, " B": 0.1, A: 0.1, C: 0.3, The: 0.2 }, { No: 0.6, yes: 0.2 }, {
    0: 0.25,
    1: 0.25,
    2: 0.5,
  }];
  const request = about({ way: WAY, done: DONE, risk: RISK });
  const { answers, received, folder, ...result } = await askOnce(request, "logprobs", (_, i) => completion(replies[i]));
  assert.deepEqual([answers.way.choice, answers.way.probabilities], ["back", [0.125, 0.5, 0.375]]);
  assertNear(answers.done.noul, 0.25);
  assertNear(answers.risk.score, 1.25);
  assert.match(received[0].body.messages[1].content, /^State:\nA corridor\n.*A\. ahead: On\nB\. back: .*\nC\. stay\n/s);
  assert.deepEqual([result.api, result.readout, result.requestAttempts, result.costUsd], ["chat", "logprobs", 3, 0]);
  assert.deepEqual([received[2].path, received[2].body], [
    "/v1/chat/completions",
    readJson(folder, "002-request.json"),
  ]);
});

Deno.test("real replies of llama.cpp with SmolLM2 are read in both readouts", async () => {
  const answersTo = async (name) => {
    const { questions, replies } = readJson(ROOT, `tests/model/real_replies/${name}.json`);
    return (await askOnce(about(questions), name.split("_")[1], (_, i) => Response.json(replies[i]))).answers;
  };
  const stated = await answersTo("policy_json");
  assert.deepEqual([stated.step.choice, stated.step.probabilities, stated.reached.noul], ["0,0", undefined, 0]);
  const { step, reached } = await answersTo("policy_logprobs");
  assert.equal(step.choice, "0,1");
  assertNear(step.probabilities[1], 0.337, 0.001);
  assertNear(reached.noul, 0.632, 0.001);
  // Twenty listed tokens cannot cover 24 labels, so the pick stands alone.
  const { command } = await answersTo("costmap_logprobs");
  assert.deepEqual([command.choice, command.probabilities], ["BR60", undefined]);
  assert.equal((await answersTo("drive_logprobs")).target.choice, "outdoor garden bench");
});

Deno.test("a reply that does not answer is an error, never a made-up answer", async () => {
  const cases = [
    [{ way: WAY }, "logprobs", { The: 0.9, A: 0.001 }, /0\.1% of its probability on the labels of "way".*"The"/],
    [{ done: DONE }, "logprobs", { The: 0.3, yes: 0.2, It: 0.1 }, /label of "done" that may matter/],
    [{ way: WAY }, "json", '{"way": "sideways"}', /"sideways", which was not offered/],
    [{ way: WAY, done: DONE }, "json", '{"way": "ahead"}', /"done" is missing/],
    [{ done: DONE }, "json", '{"done": "perhaps"}', /not offered/],
    [{ way: WAY }, "json", "I would go ahead.", /wrote no JSON/],
  ];
  await Promise.all(cases.map(async ([questions, readout, reply, message]) => {
    const result = await askOnce(about(questions), readout, () => completion(reply));
    assert.deepEqual([result.outcome, result.success, result.answers], ["error", null, undefined]);
    assert.match(result.message, message);
  }));
});

Deno.test("where unlisted labels may matter, the pick stands and no probabilities are recorded", async () => {
  const { answers } = await askOnce(about({ way: WAY }), "logprobs", () => completion({ C: 0.3, The: 0.2 }));
  assert.deepEqual(answers.way, { choice: "stay", options: ["ahead", "back", "stay"] });
});

Deno.test("a server with no log-probabilities stops the run, and names the other readout", async () => {
  await assert.rejects(askOnce(about({ way: WAY }), "logprobs", () => completion("A")), /set --readout to json/);
});

Deno.test("json is the default, sends a schema, and leaves null what needs probabilities", async () => {
  await using server = modelServer((body) => chatTwin(twin, body));
  const options = {
    api: "chat",
    baseUrl: `${server.url}/v1/chat/completions`,
    models: ["m"],
    instruction: "Be quick.",
  };
  const result = await episode(room(), "typesafe_policy", options);
  const { schema } = server.received[0].body.response_format.json_schema;
  assert.deepEqual([schema.required, schema.properties.step.enum.length], [["step", "reached"], 5]);
  assert.match(server.received[0].text, /Be quick\./);
  assert.deepEqual([result.outcome, result.readout, result.twinAgreement], ["arrived", "json", 1]);
  const [summary] = readJson(result.dir, "summary.json").arms;
  assert.deepEqual([summary.firstOptionPull, summary.confidentGainM, summary.unsureGainM], [null, null, null]);
});

Deno.test("a chat run carries its pictures, exports and replays with no server", async () => {
  const out = tempDir();
  {
    await using server = modelServer(() => completion({ A: 0.9, B: 0.1 }));
    const scene = tempFile("room.json", room({ testCase: { timeLimitS: 2 } }));
    const { stdout } = await cli([
      ..."eval --agent typesafe_costmap --set evidence=image --api chat --readout logprobs --model m".split(" "),
      ...["--base-url", server.url, "--scene", scene, "--out", out],
    ], { env: { OPENAI_API_KEY: "secret", OPENAI_ORG_ID: "secret" } });
    assert.match(stdout, /chat model \(logprobs\)/);
    assert.ok(![...server.received[0].headers.values()].join().includes("secret"));
    const png = Deno.readFileSync(walk(out).find((path) => /@m\+.*000-image\.png$/.test(path)));
    const { image_url } = server.received[0].body.messages[1].content.find(({ type }) => type === "image_url");
    assert.equal(image_url.url, `data:image/png;base64,${png.toBase64()}`);
  }
  await assertReplays(out);
  assert.equal((await cli(["export", out, "--out", tempDir()])).code, 0);
});
