import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Session } from "../../lib/mcp/mod.ts";
import { EpisodeFolder } from "../../lib/recording/mod.ts";
import { readJson, readLines, readText, tempDir, tempFile, walk, write } from "../support/files.ts";
import { assertRefused, assertReplays, room, run } from "../support/run.ts";
import { flat } from "../support/search.ts";
import { errandFile, errands } from "../support/tasks.ts";

const textOf = ({ content }) => content.map(({ text }) => text ?? "[picture]").join("\n");
const open = (options, patienceS) =>
  new Session({ out: tempDir(), baselines: false, workers: 1, ...options }, patienceS);
const say = async (session, name, given) => textOf(await session.call(name, given));
const outcomes = ({ results }) => results.map(({ success, cause }) => success || cause);
const namesIn = (dir) => [...walk(dir)].map((file) => basename(file)).sort();

const [GO] = room().cases;
const twice = room({ cases: [GO, { ...GO, id: "again" }] });

async function solve(session) {
  await session.call("next_episode");
  await session.call("go_to", { x: 9, y: 3 });
  return await say(session, "finish");
}

/** The folder as a kill would leave it now. */
function snapshot(out) {
  const copy = tempDir();
  write(join(copy, "calls.jsonl"), `${readText(out, "calls.jsonl")}{"type":"ca`);
  return copy;
}

Deno.test("a client's calls make an ordinary run, in which a bad call is counted and ends nothing", async () => {
  const session = open({ scenes: [room()], baselines: true, name: "me" });
  assert.deepEqual((await session.tools()).map(({ name }) => name), ["next_episode", "go_to", "finish"]);
  assert.match(await say(session, "finish"), /no episode is in progress/);
  assert.match(await say(session, "next_episode"), /Episode 1 of 1\.\nYou control[^]*centre is at \(9, 3\)/);
  const bad = [["fly", {}, /no tool "fly"/], ["go_to", { x: "far" }, /bad arguments/], [
    "next_episode",
    {},
    /\(9, 3\)/,
  ]];
  for (const [name, given, message] of bad) {
    const result = await session.call(name, given);
    assert.ok(result.isError);
    assert.match(textOf(result), message);
  }
  assert.equal((await session.call("go_to", { x: 9, y: 3 })).isError, false);
  assert.match(await say(session, "finish"), /The run is over: 1 of 1 .*report\.html/);
  const { dir, results: [own, ...others] } = await session.leave();
  assert.deepEqual([own.arm, own.success, own.turns, own.badCalls], ["llm_tools@mcp-me", true, 4, 2]);
  assert.ok(others.some(({ arm, success }) => arm === "planner" && success));
  assert.match(readText(dir, "summary.md"), /llm_tools@mcp-me \| MCP client/);
  await assertReplays(dir);
});

Deno.test("overlapping calls run in order, and one that was cancelled does not run", async () => {
  const session = open({ scenes: [room()] });
  const [, first, , second] = await Promise.all([
    session.call("next_episode"),
    session.call("go_to", { x: 3, y: 3 }),
    session.call("finish", {}, AbortSignal.abort()),
    session.call("go_to", { x: 9, y: 3 }),
    session.call("finish"),
  ]);
  const xOf = (result) => Math.round(Number(textOf(result).match(/s the robot is at \(([\d.]+)/)[1]));
  assert.deepEqual([xOf(first), xOf(second)], [3, 9]);
  assert.deepEqual(outcomes(await session.leave()), [true]);
});

Deno.test("neither the world's clock nor the agent's runs while the client thinks", async () => {
  const session = open({ scenes: [twice], agentTimeoutS: 0.2 });
  await solve(session);
  await session.call("next_episode");
  await sleep(600);
  await session.call("go_to", { x: 9, y: 3 });
  await session.call("finish");
  const { results: [quick, slow] } = await session.leave();
  assert.deepEqual([slow.success, slow.timeS], [true, quick.timeS]);
});

Deno.test("a client that leaves or is killed fails its episode, even at the goal, and goes on with the next", async () => {
  const out = tempDir();
  const first = open({ scenes: [twice], out });
  await first.call("next_episode");
  await first.call("go_to", { x: 9, y: 3 });
  const killed = snapshot(out);
  assert.equal(await first.leave(), undefined);
  for (const folder of [out, killed]) {
    const second = open({ scenes: [twice], out: folder });
    assert.match(await say(second, "finish"), /no episode is in progress/);
    assert.match(await solve(second), /1 of 2/);
    const finished = await second.leave();
    assert.deepEqual(outcomes(finished), ["client_left", true]);
    const { end } = new EpisodeFolder(join(folder, finished.results[0].episode)).readRecording();
    assert.deepEqual(end.toolResults, []);
    await assertReplays(folder);
  }
  const third = open({ scenes: [twice], out });
  assert.match(await say(third, "next_episode"), /The run is over: 1 of 2/);
  await third.leave();
});

Deno.test("an episode ends when the client gives up, or is out of turns or of time", async () => {
  const scene = room({ cases: [GO, { ...GO, id: "turns" }, { ...GO, id: "time", timeLimitS: 1 }] });
  const session = open({ scenes: [scene], set: { maxTurns: [1] } });
  await session.call("next_episode");
  assert.match(await say(session, "next_episode", { giveUp: true }), /Episode 2 of 3/);
  assert.match(
    await say(session, "go_to", { x: 2, y: 3 }),
    /^The robot drove to \(2, 3\)[^]*is over.\nCall next_episode/,
  );
  await session.call("next_episode");
  assert.match(await say(session, "go_to", { x: 9, y: 3 }), /The episode is over.\nThe run is over: 0 of 3/);
  const { results } = await session.leave();
  assert.deepEqual(results.map(({ outcome }) => outcome), ["gave_up", "gave_up", "timed_out"]);
});

Deno.test("no second server, flag or other command gives another try", async () => {
  const out = tempDir();
  const attempt = (options) => async () => await open({ scenes: [twice], out, ...options }).leave();
  const first = open({ scenes: [twice], out });
  await first.call("next_episode");
  await assertRefused(attempt({}), /another server is using it/);
  await first.leave();
  for (const other of [{ name: "other" }, { seed: 1 }, { cases: ["again"] }, { set: { maxTurns: [5] } }]) {
    await assertRefused(attempt(other), /it began with other flags/);
  }
  for (const sweep of [{ seeds: 2 }, { robots: ["go2", "jackal"] }, { set: { maxTurns: [5], MAXTURNS: [6] } }]) {
    await assertRefused(attempt({ ...sweep, out: tempDir() }), /one try at each case/);
  }
  await assertRefused(() => run({ scenes: [twice], out }), /it is in use/);
  await assertRefused(attempt({ out: join(tempFile("notes.txt", "mine"), "..") }), /it is in use/);
});

Deno.test("while a run is open, nothing names a case or shows where a thing is", async () => {
  const [search] = flat({ testCase: { id: "secret_case" } }).cases;
  const scene = flat({ id: "secret_scene", cases: [search, { ...search, id: "secret_too" }] });
  const out = tempDir();
  const session = open({ scenes: [scene], out, baselines: true });
  const told = [JSON.stringify(await session.tools())];
  for (const [name, given] of [["next_episode"], ["search", { place: "mug" }], ["finish"], ["next_episode"]]) {
    told.push(await say(session, name, given));
  }
  assert.doesNotMatch(told.join(), /secret|counter \(mug|succe/);
  assert.deepEqual(namesIn(out), [".mcp-lock", "calls.jsonl"]);
  assert.doesNotMatch(readText(out, "calls.jsonl"), /secret|counter/);
  assert.match(await say(session, "search", { place: "counter" }), /counter \(mug[^]*1 of 2/);
  await session.leave();
});

Deno.test("a fresh suite's seeds are secret, and one is written only once its episode is over", async () => {
  const out = tempDir();
  const options = { suites: ["fresh_clutter"], limit: 3, tags: ["open"] };
  const seedsIn = (dir) => readLines(dir, "calls.jsonl").flatMap(({ seed }) => seed ?? []);
  const first = open({ ...options, out });
  await first.call("next_episode");
  await first.call("go_to", { x: 2.5, y: 11 });
  await first.call("next_episode");
  await first.call("fly");
  assert.equal(seedsIn(out).length, 1);
  const killed = snapshot(out);
  await first.leave();
  const runs = [];
  for (const folder of [out, killed]) {
    const second = open({ ...options, out: folder });
    assert.match(await say(second, "next_episode"), /Episode 3 of 3/);
    const evaluation = await second.leave();
    assert.deepEqual(outcomes(evaluation), [true, "client_left", "client_left"]);
    assert.equal(evaluation.results[1].badCalls, folder === out ? 1 : 0);
    await assertReplays(folder);
    runs.push(readJson(folder, "run.json").scenes.map(({ id }) => id));
  }
  assert.deepEqual(runs[0].map((id, i) => id === runs[1][i]), [true, false, false]);
  assert.ok(runs.flat().every((id) => id.startsWith("open_")));
  await assertRefused(() => open({ suites: ["fresh_clutter"] }).leave(), /one of --limit and --sample/);
});

Deno.test("a run may mix a user's task with ObjectNav, whose pictures are sent and kept", async () => {
  const { cases } = errands({ errand: {} });
  const find = { ...GO, id: "find", task: "object_nav", goal: { objects: ["counter"] }, arrivalM: 1 };
  const scene = flat({ cases: [...cases, { ...find, request: "Find the counter." }] });
  const session = open({ scenes: [scene], tasks: [errandFile()], camera: { width: 64, height: 48 } });
  const tools = await session.tools();
  assert.deepEqual(tools.map(({ name }) => name), ["next_episode", "go_to", "finish", "look"]);
  assert.ok("picture" in tools[1].inputSchema.properties);
  assert.match(await say(session, "next_episode"), /tools of this episode: \{"name":"go_to".*, finish\./);
  for (const x of [5, 2]) await session.call("go_to", { x, y: 3 });
  await session.call("finish");
  await session.call("next_episode");
  const seen = await session.call("look");
  assert.equal(seen.structuredContent, undefined);
  const [picture, ...more] = (await session.call("look", { turnDeg: 90 })).content.filter(({ type }) =>
    type === "image"
  );
  assert.deepEqual([picture.mimeType, more], ["image/png", []]);
  await session.call("go_to", { x: 7.4, y: 0 });
  await session.call("finish");
  const evaluation = await session.leave();
  assert.deepEqual(outcomes(evaluation), [true, true]);
  const kept = [...walk(evaluation.dir)].filter((file) => file.endsWith(".png"));
  assert.ok(kept.some((file) => Deno.readFileSync(file).toBase64() === picture.data));
  await assertReplays(evaluation.dir);
});

Deno.test("the last call does not wait long for the baselines, and an interrupt there loses nothing", async () => {
  const out = tempDir();
  const interrupt = new AbortController();
  const first = open({ scenes: [room()], out, baselines: true, signal: interrupt.signal }, 0);
  assert.match(await solve(first), /the baselines are driving/);
  interrupt.abort();
  await first.leave().catch((error) => assert.equal(error, interrupt.signal.reason));
  const { results, stopped } = await open({ scenes: [room()], out, baselines: true }).leave();
  assert.deepEqual([results[0].success, stopped], [true, undefined]);
  await assertReplays(out);
});

Deno.test("a task that throws stops the server, and the client is not told its words", async () => {
  const session = open({ scenes: [errands({ a: {}, b: { rule: "throws" } })], tasks: [errandFile()] });
  await session.call("next_episode");
  const result = await session.call("next_episode", { giveUp: true });
  assert.match(textOf(result), /^Error: the server cannot go on[^:]*$/);
  await assertRefused(() => session.leave(), /the whistle broke/);
});
