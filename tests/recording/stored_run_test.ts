import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { replay } from "../../lib/evaluate/mod.ts";
import { evaluate, grade } from "../../mod.ts";
import { assertNear, readLines, ROOT, tempDir } from "../support/files.ts";

function assertKept(stored, now, what) {
  if (typeof stored === "number") assertNear(now, stored, 1e-9, what);
  else if (stored instanceof Object) { for (const key in stored) assertKept(stored[key], now[key], `${what}.${key}`); }
  else assert.equal(now, stored, what);
}

// run_1 stands for users' stored runs of format 1. Never make it anew: migrate it in code.
Deno.test("a stored run of format 1, with its scene, opens and keeps every result", async () => {
  const dir = tempDir();
  cpSync(join(ROOT, "tests/recording/run_1"), dir, { recursive: true });
  const stored = readLines(dir, "results.jsonl");
  assert.equal(stored.length, 5);
  assertKept(stored, (await grade(dir)).results, "results");
});

Deno.test("a run that an earlier release left unfinished resumes, and keeps its finished episodes", async () => {
  const dir = tempDir();
  cpSync(join(ROOT, "tests/recording/run_1"), dir, { recursive: true });
  const stored = readLines(dir, "results.jsonl");
  Deno.removeSync(join(dir, "episodes/greedy_bearing"), { recursive: true });
  Deno.removeSync(join(dir, stored.find(({ arm }) => arm.startsWith("typesafe_policy")).episode, "recording.jsonl"));
  assertKept(stored, (await evaluate({ resume: true, out: dir })).results, "results");
});

// run_2 has every bundled agent, a mock model and a Python agent, under latency, with noise and a mover.
function secondRun() {
  const dir = tempDir();
  cpSync(join(ROOT, "tests/recording/run_2"), dir, { recursive: true });
  // A copy's own agent runs only if it is named.
  return { dir: join(dir, "run"), agents: [join(dir, "steady.py")], stored: readLines(dir, "run/results.jsonl") };
}

Deno.test("a stored run of every agent replays identically, and keeps every result", async () => {
  const { dir, agents, stored } = secondRun();
  const warnings = [];
  const replayed = await replay(dir, { agents, onWarning: (warning) => warnings.push(warning) });
  assert.deepEqual(replayed, { episodes: 15, unscored: 0, differences: [] });
  assert.match(warnings.filter((warning) => warning.startsWith("Since")).join(), /^[^,]*, naveval has changed [^,]*$/);
  assertKept(stored, (await grade(dir)).results, "results");
});

Deno.test("the same run resumes from its replies, and drives and shadows as it did", async () => {
  const { dir, agents, stored } = secondRun();
  const lost = stored.filter(({ arm }) => ["typesafe_drive@m", "steady", "dwa"].includes(arm));
  for (const { episode } of lost) Deno.removeSync(join(dir, episode, "recording.jsonl"));
  // With no call allowed, its old server is never contacted. Its release assumed this price for any server.
  const { results } = await evaluate({ resume: true, out: dir, agents, maxCalls: 0, usdPerMillionInput: 0.042 });
  assertKept(stored, results, "results");
});
