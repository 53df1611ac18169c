import assert from "node:assert/strict";
import { join } from "node:path";
import { jsonReadout } from "../../lib/model/backends/json_readout.ts";
import { logprobsReadout } from "../../lib/model/backends/logprobs_readout.ts";
import { MalformedReply } from "../../lib/model/mod.ts";
import { readJson, ROOT } from "../support/files.ts";
import { agentFile, assertReplays, isComplete, resume } from "../support/run.ts";
import { chatReply, completion, modelServer } from "../support/server.ts";
import { QUESTIONS, runChat } from "../support/services.ts";

const ANSWER = '{"way": "back"}';
const DRAFT = '{"way": "ahead"}';

/** Finishes on the answer, and gives up on the draft. */
const chooser = agentFile(`({ ask }) => async () => {
  const { answers } = await ask(${JSON.stringify({ state: "A hall", questions: QUESTIONS })});
  return { kind: answers.way.choice === "back" ? "finish" : "give_up" };
}`);

Deno.test("an answer that is plainly there is read at the first attempt, and replays", async () => {
  const messages = [
    { content: "", reasoning_content: ANSWER },
    { content: null, reasoning: `${ANSWER}\n` },
    { content: ANSWER, reasoning_content: DRAFT },
    { content: `Perhaps ${DRAFT}. No.\n</think>\n\n${ANSWER}` },
    { content: `<think>${DRAFT}</think>Here it is:\n\`\`\`json\n${ANSWER}\n\`\`\`\nMind the {wall}.` },
    { content: `My answer is ${ANSWER}.` },
    { content: [{ type: "thinking", thinking: [{ type: "text", text: DRAFT }] }, { type: "text", text: ANSWER }] },
  ];
  await using server = modelServer((_, index) => chatReply(messages[index]));
  const { dir, results } = await runChat(server, {
    agents: [chooser],
    seeds: messages.length,
    concurrency: 1,
  });
  assert.deepEqual(
    results.map(({ outcome, requestAttempts }) => [outcome, requestAttempts]),
    messages.map(() => ["false_stop", 1]),
  );
  await assertReplays(dir);
});

Deno.test("a draft is never taken for the answer", () => {
  const choices = [
    { message: { content: null, reasoning: `I could say ${DRAFT}, but` } },
    { message: { content: "", reasoning_content: DRAFT }, finish_reason: "length" },
    { message: { content: "I cannot tell.", reasoning_content: DRAFT } },
    { message: { content: `<think>${DRAFT}` } },
    { message: { content: `${DRAFT}</think>` } },
    { message: { content: `Perhaps ${DRAFT}, or` }, finish_reason: "length" },
    { message: { content: `\`\`\`json\n${DRAFT}\n\`\`\` or rather ${ANSWER}` } },
    { message: { content: [{ type: "reasoning", text: DRAFT }] } },
  ];
  for (const choice of choices) {
    assert.throws(() => jsonReadout.read(choice, QUESTIONS), MalformedReply, JSON.stringify(choice));
  }
});

Deno.test("where top_logprobs is ignored, the written label stands with no probabilities", () => {
  const wrote = (token) => ({ logprobs: { content: [{ token, logprob: Math.log(0.7), top_logprobs: [] }] } });
  const { answers, withoutProbabilities } = logprobsReadout.read(wrote("B"), QUESTIONS);
  assert.deepEqual([answers.way.choice, withoutProbabilities], ["back", ["way"]]);
  assert.deepEqual(logprobsReadout.read(wrote("No"), { done: { type: "noul", instructions: "Done?" } }), {
    answers: { done: { type: "noul", noul: 0 } },
    withoutProbabilities: ["done"],
  });
  assert.throws(() => logprobsReadout.read(wrote("The"), QUESTIONS), MalformedReply);
});

Deno.test("a replay keeps to the reply that was used, though an earlier one can now be read", async () => {
  await using server = modelServer((_, index) => completion(index === 0 ? "Hm" : ANSWER));
  const { dir, results: [{ episode }] } = await runChat(server, { agents: [chooser] });
  const first = readJson(dir, episode, "000-response.json");
  first.body.choices[0].message.content = `So: ${DRAFT}`;
  Deno.writeTextFileSync(join(dir, episode, "000-response.json"), JSON.stringify(first));
  await assertReplays(dir);
});

// The bodies are those that the first release sent. A change of wording would make its users pay again on a resume.
Deno.test("an episode that an earlier release left unfinished buys no reply again", async () => {
  for (const [readout, body] of Object.entries(readJson(ROOT, "tests/model/released_requests.json"))) {
    await using server = modelServer(() => completion(readout === "json" ? ANSWER : { A: 0.1, B: 0.9 }));
    const { dir, results: [{ episode }] } = await runChat(server, { readout });
    Deno.writeTextFileSync(join(dir, episode, "000-request.json"), JSON.stringify(body));
    Deno.removeSync(join(dir, episode, "recording.jsonl"));
    assert.ok(isComplete(await resume(dir)));
    assert.equal(server.received.length, 1);
  }
});
