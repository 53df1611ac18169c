import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { kindOf } from "../../lib/report/tables/leaderboard.ts";
import { typesafePolicy } from "../../mod.ts";
import { tempDir, tempFile } from "../support/files.ts";
import { assertReplays, finish, isComplete, resume, room, spawn } from "../support/run.ts";
import { chatReply, chatTwin, modelServer, never, toolCall } from "../support/server.ts";

/** Heads for the room's goal with whichever tool it has, and finishes once it is told that it is near. */
function useTools({ messages, tools }) {
  const id = `c${messages.length}`;
  if (Number(messages.at(-1).content.match(/Goal: ([\d.]+) m/)[1]) < 0.5) return chatReply(toolCall(id, "finish"));
  if (tools[0].function.name === "go_to") return chatReply(toolCall(id, "go_to", { x: 4, y: 3 }));
  return chatReply(toolCall(id, "move", { forwardMps: 0.5, turnRadps: 0, seconds: 2 }));
}

Deno.test("one run compares System One, a chat model and both tool sets, and a kill buys no reply twice", async () => {
  const { twin } = typesafePolicy;
  const answered = [];
  let isKilled = false;
  const out = tempDir();
  const serve = (respond) =>
    modelServer(async (body, _, { text }) => {
      if (!isKilled && body.tools?.[0].function.name === "move" && body.messages.length > 4) {
        isKilled = true;
        // A reply that the other server has on its way would be lost with the process.
        while (!existsSync(join(out, "episodes/typesafe_policy@jev/room/go/seed-0/recording.jsonl"))) await sleep(10);
        child.kill("SIGKILL");
        return never();
      }
      answered.push(text);
      return respond(body);
    });
  await using systemOne = serve(twin);
  await using chat = serve((body) => body.tools ? useTools(body) : chatTwin(twin, body));
  const models = tempFile("models.json", { jev: { baseUrl: systemOne.url }, gpt: { api: "chat", baseUrl: chat.url } });
  const scene = tempFile("room.json", room({ testCase: { goal: { point: [4, 3] } } }));
  const child = spawn([
    ...[
      "eval",
      "--agent",
      "typesafe_policy",
      "--agent",
      "llm_tools",
      "--set",
      "tools=planner",
      "--set",
      "tools=velocity",
    ],
    ...["--models", models, "--scene", scene, "--no-baselines", "--concurrency", "1", "--out", out],
  ]);
  const { stderr } = await finish(child);
  assert.ok(isKilled, stderr);

  const evaluation = await resume(out);
  assert.ok(isComplete(evaluation));
  assert.deepEqual(evaluation.results.map(({ arm, api, outcome }) => [arm, api, outcome]), [
    ["typesafe_policy@jev", "systemone", "arrived"],
    ["typesafe_policy@gpt", "chat", "arrived"],
    ["llm_tools@gpt+tools=planner", "chat", "arrived"],
    ["llm_tools@gpt+tools=velocity", "chat", "arrived"],
  ]);
  assert.equal(new Set(answered).size, answered.length);
  assert.deepEqual(evaluation.summary.arms.map(kindOf).slice(0, 3), [
    "model, privileged",
    "chat model (json), privileged",
    "chat model (conversation), privileged",
  ]);
  await assertReplays(out);
});
