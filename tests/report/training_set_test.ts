import assert from "node:assert/strict";
import { twin } from "../../lib/protocols/coordinates/mod.ts";
import { chatRows, examplesOf } from "../../lib/report/mod.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { readLines, tempDir } from "../support/files.ts";
import { cli, room, run } from "../support/run.ts";
import { chatTwin, modelServer } from "../support/server.ts";

function rowsOf(dir, readout) {
  const folder = RunFolder.open(dir);
  return folder.manifest.episodes.flatMap((key) => examplesOf(folder, key))
    .flatMap((example) => chatRows(folder, example, readout));
}

for (const readout of ["json", "logprobs"]) {
  Deno.test(`a twin's chat rows are what a perfect chat model is sent and replies, with ${readout}`, async () => {
    await using server = modelServer((body) => chatTwin(twin, body));
    const options = { agents: ["typesafe_policy"], scenes: [room()], instruction: "hurry" };
    await run({ ...options, models: ["m"], api: "chat", readout, baseUrl: server.url });
    const rows = rowsOf((await run({ ...options, models: ["scripted"] })).dir, readout);
    assert.ok(rows.length > 0);
    assert.deepEqual(
      rows.map(({ messages }) => messages.slice(0, -1)),
      server.received.map(({ body }) => body.messages),
    );
    for (const [i, { body }] of server.received.entries()) {
      const { choices: [{ message }] } = await chatTwin(twin, body).json();
      assert.equal(rows[i].messages.at(-1).content.toLowerCase(), message.content.toLowerCase());
    }
  });
}

Deno.test("export --format chat labels a fallible twin's states rightly, marks splits and shows the balance", async () => {
  const scenes = [room(), room({ id: "exam", tags: ["held_out"] })];
  const { dir } = await run({ agents: ["typesafe_policy"], models: ["scripted"], errorRate: 0.2, scenes });
  const out = tempDir();
  const { stdout } = await cli(["export", dir, "--format", "chat", "--held-out", "--out", out]);
  const rows = readLines(out, "chat.jsonl");
  assert.deepEqual([...new Set(rows.map(({ scene, split }) => `${scene} ${split}`))], ["room train", "exam test"]);
  for (const { messages: [system, user, reply] } of rows) {
    const { choices: [{ message }] } = await chatTwin(twin, { messages: [system, user] }).json();
    assert.equal(reply.content, message.content);
  }
  assert.match(stdout, /split is train in \d+ and test in \d+[^]*reached +\d+ +no \d+%/);
});

Deno.test("in a search the right answer is where the item was, and one that never varies is warned of", async () => {
  const { dir } = await run({ agents: ["typesafe_search"], models: ["scripted"], suites: ["search"], limit: 6 });
  const folder = RunFolder.open(dir);
  const rows = rowsOf(dir, "json");
  assert.ok(rows.length >= 6);
  for (const row of rows) {
    const reply = JSON.parse(row.messages.at(-1).content);
    const labels = folder.taskOf(row).targets.map(({ label }) => label);
    assert.ok(labels.includes(reply[`furniture in ${reply.room}`]), row.case);
  }
  assert.equal(rowsOf(dir, "logprobs").length, 2 * rows.length);
  const { stdout } = await cli(["export", dir, "--format", "jsonl", "--out", tempDir()]);
  assert.match(stdout, /Warning: furniture in kitchen never varies/);
});
