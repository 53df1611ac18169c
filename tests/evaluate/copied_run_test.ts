import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { askAgain } from "../../lib/evaluate/mod.ts";
import { parseOptions } from "../../lib/evaluate/options/settings.ts";
import { resumedSettings } from "../../lib/evaluate/trust.ts";
import { sureChoice } from "../../lib/model/mod.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { readJson, tempDir } from "../support/files.ts";
import { assertRefused, resume, room, run } from "../support/run.ts";
import { modelServer } from "../support/server.ts";

const apiKeyEnv = "COPIED_RUN_TEST_KEY";
Deno.env.set(apiKeyEnv, "words-for-a-key");

const answering = () =>
  modelServer(({ questions }) => {
    const offered = Object.keys(questions.step.criteria);
    return { step: sureChoice(offered[0], offered), reached: { noul: 0 } };
  });
const drive = ({ url }, options) =>
  run({ agents: ["typesafe_policy"], scenes: [room({ testCase: { timeLimitS: 1 } })], baseUrl: url, ...options });

function editedCopy(dir, edit) {
  const copy = join(tempDir(), "copy");
  cpSync(dir, copy, { recursive: true });
  const manifest = readJson(copy, "run.json");
  edit(manifest);
  Deno.writeTextFileSync(join(copy, "run.json"), JSON.stringify(manifest));
  return copy;
}

Deno.test("a copied run gets no key for a bundled agent whose arm names no model", async () => {
  await using server = answering();
  const { dir } = await drive(server, { apiKeyEnv, maxCalls: 0 });
  const copy = editedCopy(dir, ({ arms }) => arms[0].model = null);
  await assertRefused(resume(copy, { maxCalls: 1 }), /did not begin in this very folder/);
  assert.equal(server.received.length, 0);
});

Deno.test("a copied run cannot pass a server off as the twin", async () => {
  await using server = answering();
  const asTwin = ({ options, arms }) => {
    options.namedModels = { scripted: { model: "m", baseUrl: server.url, apiKeyEnv } };
    arms[0].model = "scripted";
  };
  const [unstarted, finished] = [await drive(server, { maxCalls: 0 }), await drive(server)];
  const calls = server.received.length;
  await resume(editedCopy(unstarted.dir, asTwin), { maxCalls: 1 });
  await askAgain(editedCopy(finished.dir, asTwin), "scripted", { out: tempDir() });
  assert.equal(server.received.length, calls);
});

Deno.test("a copied run keeps its prices, unless they would make a model free", async () => {
  await using server = answering();
  const { dir } = await drive(server, { usdPerMillionInput: 0, maxCalls: 0 });
  const namedModels = { free: { usdPerMillionInput: 0, usdPerMillionOutput: 0 }, dear: { usdPerMillionInput: 9 } };
  const copy = editedCopy(dir, ({ options }) => options.namedModels = namedModels);
  const settingsOf = (path, given = {}) => resumedSettings(RunFolder.open(path), parseOptions(given));
  const copied = settingsOf(copy);
  const prices = [copied, copied.namedModels.free, copied.namedModels.dear].map((one) => one.usdPerMillionInput);
  assert.deepEqual(prices, [undefined, undefined, 9]);
  assert.equal(settingsOf(dir).usdPerMillionInput, 0);
  assert.equal(settingsOf(copy, { usdPerMillionInput: 0 }).usdPerMillionInput, 0);
});
