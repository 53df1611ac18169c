import assert from "node:assert/strict";
import { join } from "node:path";
import { readLines, ROOT, tempDir, tempFile } from "../../support/files.ts";
import { python } from "../../support/python.ts";
import { cli, room, run } from "../../support/run.ts";
import { modelServer } from "../../support/server.ts";

const questions = {
  plain: { type: "choice", instructions: "It is in the", criteria: { "bed": null, "café table": null } },
  described: {
    type: "choice",
    instructions: "Which?",
    criteria: { b: null, a: "", 2: { gapM: 0.00002 }, 1: "Two\nlines" },
  },
  json: { type: "noul", instructions: ["Done?", { withinM: 1e-7 }] },
  bare: { type: "noul", instructions: "Done?" },
  meanings: { type: "noul", instructions: "Done?", criteria: { false: "Not yet", true: { at: "goal" } } },
  level: { type: "score", instructions: "How fast?", criteria: ["slow", { is: "fast" }] },
};

const answers = {
  plain: { type: "choice", choice: "café table", probabilities: { "bed": 0, "café table": 1 } },
  described: { type: "choice", choice: "2", probabilities: { b: 0, a: 0, 2: 1, 1: 0 } },
  json: { type: "noul", noul: 1 },
  bare: { type: "noul", noul: 0 },
  meanings: { type: "noul", noul: 0 },
  level: { type: "score", score: 1, probabilities: { 0: 0, 1: 1 } },
};

const agent = tempFile(
  "asker.ts",
  `const numbers = [0, -0, 2.5, 1e-4, -0.000012, 1.5e-7, 1e-12, 1e17, 1e21, Infinity];
  export default { needs: [], twin: () => (${JSON.stringify(answers)}), start: ({ ask }) => async () => {
    for (const state of ["A home.\\n", { numbers, 7: null, text: 'é "😀"\\n\\u0001\\u2028' }]) {
      await ask({ state, questions: ${JSON.stringify(questions)} });
    }
    return { kind: "finish" };
  } };`,
);

async function scoredTexts(bodies) {
  const { success, stdout, stderr } = await new Deno.Command(python, {
    args: ["-B", join(import.meta.dirname, "scored_texts.py"), ...bodies],
    env: { PYTHONPATH: join(ROOT, "lib/python") },
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim().split("\n").map((line) => JSON.parse(line));
}

Deno.test("export --format completion writes the text that hf: scores, and leaves held_out cases out", async () => {
  await using server = modelServer(() => answers);
  const options = { agents: [agent], instruction: "hurry" };
  await run({ ...options, scenes: [room()], models: ["m"], baseUrl: server.url });
  const scored = await scoredTexts(server.received.map(({ text }) => text));
  const scenes = [room(), room({ id: "exam", tags: ["held_out"] })];
  const { dir } = await run({ ...options, scenes, models: ["scripted"] });
  const out = tempDir();
  const { stdout } = await cli(["export", dir, "--format", "completion", "--out", out]);
  assert.match(stdout, /Wrote 12 examples .* left out 1 held_out episode/);
  const rows = readLines(out, "completion.jsonl");
  const rightOption = { plain: 1, described: 1, json: 0, bare: 1, meanings: 1, level: 1 };
  assert.deepEqual(
    rows.map(({ prompt, completion }) => [prompt, completion]),
    scored.map(({ prompt, completions }, i) => [prompt, completions[rightOption[rows[i].question]]]),
  );
});

Deno.test("export --format completion refuses a run with pictures, which its rows cannot hold", async () => {
  const { dir } = await run({
    agents: ["typesafe_costmap"],
    set: { evidence: ["image"] },
    scenes: [room()],
    models: ["scripted"],
  });
  const out = tempDir();
  const { code, stderr } = await cli(["export", dir, "--format", "completion", "--out", out]);
  assert.equal(code, 2);
  assert.match(stderr, /sends pictures: use --format chat or jsonl/);
  assert.deepEqual([...Deno.readDirSync(out)], []);
});
