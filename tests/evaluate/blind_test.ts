import assert from "node:assert/strict";
import { join } from "node:path";
import { checkUp, forecast, merge } from "../../lib/evaluate/mod.ts";
import { greyPicture, PNG_URL_PREFIX, sureChoice, textOf } from "../../lib/model/mod.ts";
import { tempDir, tempFile } from "../support/files.ts";
import { assertRefused, assertReplays, isComplete, resume, room, run } from "../support/run.ts";
import { completion, modelServer } from "../support/server.ts";

const GREY = greyPicture().toBase64();
const piece = (label, center, size) => ({ id: label, label, kind: "object", shape: "box", center, size });
const scene = room({
  obstacles: [piece("sofa", [5, 2], [0.9, 1.8]), piece("bed", [4, 4.5], [2, 1.2])],
  testCase: { task: "object_nav", start: [1, 1, 0.3], goal: { objects: ["sofa"] }, arrivalM: 1, timeLimitS: 4 },
});

const picturesIn = ({ images = [], messages = [] }) => [
  ...images,
  ...messages.flatMap(({ content }) => typeof content === "string" ? [] : content)
    .flatMap(({ image_url }) => image_url?.url.replace(PNG_URL_PREFIX, "") ?? []),
];
/** As Qwen-VL counts: a token for each 32 × 32 pixels. */
const tokensByArea = (data) => {
  const header = new DataView(Uint8Array.fromBase64(data).buffer);
  return Math.ceil(header.getUint32(16) * header.getUint32(20) / 1024);
};

/** Speaks System One and chat. It calls any picture a sofa, unless it is grey. */
const visionServer = ({ pictureTokens = tokensByArea, refusal } = {}) =>
  modelServer((body) => {
    const pictures = picturesIn(body);
    if (refusal && pictures.length > 0) return refusal();
    const text = body.messages?.map(textOf).join("\n") ?? JSON.stringify([body.state, body.questions]);
    const tokens = pictures.reduce((sum, data) => sum + pictureTokens(data), Math.ceil(text.length / 3));
    const choice = pictures.includes(GREY) ? "wall" : "sofa";
    const id = text.includes("I am looking for the") ? "wanted" : "kind";
    if (body.questions) {
      const answers = { [id]: sureChoice(choice, Object.keys(body.questions[id].criteria)) };
      return Response.json({ answers, usage: { input_tokens: tokens } });
    }
    const reply = body.logprobs ? { [text.match(`([A-Z])\\. ${choice}\\b`)[1]]: 1 } : JSON.stringify({ [id]: choice });
    return completion(reply, { prompt_tokens: tokens, completion_tokens: 1 });
  });

const LOOK = { agents: ["typesafe_look"], models: ["eye"], scenes: [scene], camera: { width: 160, height: 120 } };
const look = ({ url }, options) => run({ ...LOOK, baseUrl: url, ...options });

/** It sends the same words with each frame, so a server that drops pictures counts the same each time. */
function chatter() {
  const file = join(tempDir(), "chatter.js");
  Deno.writeTextFileSync(
    file,
    `import { toPicture } from ${JSON.stringify(import.meta.resolve("../../mod.ts"))};
    export default { needs: ["camera"], chats: true, start: ({ chat }) => async ({ camera }) => {
      const url = "${PNG_URL_PREFIX}" + toPicture(camera).toBase64();
      const content = [{ type: "text", text: "What is this?" }, { type: "image_url", image_url: { url } }];
      await chat({ messages: [{ role: "user", content }] });
      return { kind: "finish" };
    } };`,
  );
  return { agents: [file], api: "chat" };
}

const PYTHON_AGENT = `needs = ["camera"]
asks_model = True
def start(context):
    def decide(observation):
        kind = {"type": "choice", "instructions": "It is a", "criteria": {"wall": None, "sofa": None}}
        images = {"view": context.to_picture(observation["camera"])}
        context.ask({"state": "view", "images": images, "questions": {"kind": kind}})
        return {"kind": "finish"}
    return decide
`;

const sentBy = (dir, { episode }) => {
  const folder = join(dir, episode);
  return [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith(".png"))
    .map(({ name }) => Deno.readFileSync(join(folder, name)).toBase64());
};

Deno.test("a blind arm is sent only the grey picture, by every way of asking, and replays", async () => {
  const python = { agents: [tempFile("eye.py", PYTHON_AGENT)] };
  for (const way of [{}, { api: "chat" }, { api: "chat", readout: "logprobs" }, chatter(), python]) {
    await using server = visionServer();
    const evaluation = await look(server, { ...way, blind: true });
    const { dir, results: [seeing, blind] } = evaluation;
    assert.ok(isComplete(evaluation), JSON.stringify(evaluation.results.map(({ message }) => message)));
    assert.equal(blind.arm, `${seeing.arm}+blind`);
    assert.deepEqual(new Set(sentBy(dir, blind)), new Set([GREY]));
    assert.ok(server.received.some(({ body }) => picturesIn(body).includes(GREY)));
    assert.ok(sentBy(dir, seeing).some((data) => data !== GREY));
    assert.deepEqual([seeing.unconfirmedImages, blind.unconfirmedImages], [0, 0]);
    await assertReplays(dir);
  }
});

Deno.test("blind shards resume and merge, and the summary sets the model against its controls", async () => {
  await using server = visionServer();
  const options = { blind: true, baselines: true, seeds: 2 };
  const first = await look(server, { ...options, shard: { index: 1, count: 2 }, maxCalls: 2 });
  assert.ok(!isComplete(first));
  assert.ok(isComplete(await resume(first.dir, { maxCalls: "none", agents: LOOK.agents })));
  const second = await look(server, { ...options, shard: { index: 2, count: 2 } });
  const merged = await merge([first.dir, second.dir], tempDir());
  assert.ok(isComplete(merged));
  const text = Deno.readTextFileSync(join(merged.dir, "summary.md"));
  assert.match(text, /eye\+blind +\| model, blind control/);
  const controls = text.split("Against the baselines")[1].split("\n#")[0];
  for (const name of [/eye\+blind/, /frontier.+blind/, /frontier.+labels/]) assert.match(controls, name);
});

Deno.test("--blind leaves out an arm that sends no picture, and is refused where none does", async () => {
  const options = { models: ["eye"], scenes: [room()], blind: true, baselines: false };
  const warnings = [];
  const { arms } = await forecast({
    ...options,
    agents: ["typesafe_costmap", "typesafe_drive"],
    set: { evidence: ["image"] },
    onWarning: (message) => warnings.push(message),
  });
  assert.deepEqual(arms.flatMap(({ arm }) => arm.blindOf ?? []), ["typesafe_costmap@eye+evidence=image"]);
  assert.match(warnings.join(), /no arm for "typesafe_drive@eye", as it sends no picture/);
  await assertRefused(forecast({ ...options, agents: ["typesafe_drive"] }), /"typesafe_drive@eye" sends none/);
  await assertRefused(forecast({ ...options, agents: ["planner"], models: [] }), /the run has none/);
});

Deno.test("a server that refuses pictures stops the run at the first one, though it answers text", async () => {
  const refusals = [
    [500, "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"],
    [400, "Extra inputs are not permitted"],
  ];
  for (const [status, message] of refusals) {
    for (const way of [{}, { api: "chat" }, chatter()]) {
      await using server = visionServer({ refusal: () => Response.json({ error: { message } }, { status }) });
      await assertRefused(look(server, { ...way, seeds: 3, concurrency: 1 }), /choose a model that sees/);
      assert.equal(server.received.filter(({ body }) => picturesIn(body).length > 0).length, 1);
    }
  }
});

Deno.test("a server that drops small pictures gets no score, blind or not", async () => {
  for (const way of [{}, { api: "chat" }, { api: "chat", readout: "logprobs" }, chatter()]) {
    await using server = visionServer({ pictureTokens: () => 0 });
    const { results } = await look(server, { ...way, blind: true });
    assert.deepEqual(
      results.map(({ success }) => success),
      [null, null],
      JSON.stringify(way),
    );
    for (const { message } of results) assert.match(message, /no tokens for its pictures/);
  }
});

Deno.test("checkUp() says whether the model sees", async () => {
  const check = async (pictureTokens) => {
    await using server = visionServer({ pictureTokens });
    return (await Array.fromAsync(checkUp({ ...LOOK, baseUrl: server.url, onSpending() {} })))[0];
  };
  assert.equal((await check(tokensByArea)).sees, true);
  assert.match((await check(() => 0)).call.message, /no tokens for its pictures/);
});

Deno.test("a dry run counts pictures, at a chat model's size where it is one", async () => {
  const estimateWith = async (api) => (await forecast({ ...LOOK, api, baselines: false })).arms[0].estimate;
  const [systemOne, chat] = [await estimateWith("systemone"), await estimateWith("chat")];
  assert.ok(chat.pictures > 0);
  assert.equal(chat.pictures, chat.calls - 1);
  assert.ok(chat.inputTokens - systemOne.inputTokens > 500 * chat.pictures);
});
