import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { renderToString } from "preact-render-to-string";
import { Playback } from "../../lib/live/playback.ts";
import { instructionStatus } from "../../lib/live/web/controls.ts";
import { world } from "../../lib/live/web/world.ts";
import { RunFolder } from "../../lib/recording/mod.ts";
import { drive, room, run, scriptedAgent } from "../support/run.ts";
import { chatReply, modelServer, toolCall } from "../support/server.ts";

/** Starts a watched run, and keeps each state that its page would have. */
function follow({ speed = 1000, ...options }) {
  const states = [{}];
  const listening = Promise.withResolvers();
  const running = run({ ...options, render: { speed, onListen: listening.resolve } });
  const reading = listening.promise.then(async (url) => {
    let unread = "";
    for await (const text of (await fetch(`${url}events`)).body.pipeThrough(new TextDecoderStream())) {
      const events = (unread + text).split("\n\n");
      unread = events.pop();
      for (const event of events) states.push({ ...states.at(-1), ...JSON.parse(event.split("\ndata: ")[1]) });
    }
  });
  return { states, done: Promise.all([running, reading]).then(([ran]) => ran) };
}

Deno.test("the first prompt and each result are on the page before their reply, and the last at the end", async () => {
  const replies = [toolCall("a", "go_to", { x: 2, y: 3 }), toolCall("b", "finish")];
  const whileWaiting = [];
  await using server = modelServer(async (_, index) => {
    const isAsking = ({ waiting, conversation }) => waiting && conversation.length === index;
    while (!isAsking(states.at(-1))) await sleep(5);
    whileWaiting.push(states.at(-1));
    return chatReply(replies[index]);
  });
  const scenes = [room({ testCase: { goal: { point: [2, 3] } } })];
  const options = { agents: ["llm_tools"], models: ["m"], baseUrl: server.url, scenes, instruction: "Mind the cat" };
  const { states, done } = follow(options);
  await done;
  const roles = ({ unanswered }) => unanswered.map(({ role }) => role);
  assert.deepEqual([...whileWaiting, states.at(-1)].map(roles), [["system", "user"], ["tool"], ["tool"]]);
  assert.match(whileWaiting[1].unanswered[0].text, /The robot drove to \(2, 3\)/);
  assert.deepEqual(
    whileWaiting.map(({ unanswered }) => unanswered),
    states.at(-1).conversation.map(({ calls }) => calls[0].turn.added),
  );
  assert.equal(instructionStatus(whileWaiting[0]), "In force: Mind the cat");
});

Deno.test("the believed pose is that of the moment on show, and the plan holds a robot that leaves it", async () => {
  const scenes = [
    room({ openBounds: true, robot: { noise: { slipShare: 0.05 } }, testCase: { start: [1, 3, Math.PI] } }),
  ];
  const agent = scriptedAgent([drive(0.5, 8)], "leaver", ["pose"]);
  const { states, done } = follow({ agents: [agent], scenes, speed: 30, instruction: "Mind the cat" });
  const { dir, results: [result] } = await done;
  const { steps } = RunFolder.open(dir).episode(result).readRecording();
  const moments = states.map(({ moment }) => moment).filter((moment) => moment?.timeS > 0);
  assert.ok(moments.some(({ timeS }) => timeS < 7));
  for (const { timeS, believedPose } of moments) {
    assert.deepEqual(believedPose, steps.find((step) => step.timeS === timeS).sensedPose);
  }
  const end = states.at(-1);
  const leftM = Number(renderToString(world(end)).match(/viewBox="(\S+)/)[1]);
  assert.ok(end.moment.pose[0] < -2 && leftM < end.moment.pose[0]);
  assert.equal(instructionStatus(end), "Not sent, as this agent asks no model: Mind the cat");
});

Deno.test("an instruction is not in force before a request has carried it", () => {
  const live = { instruction: "Hurry", sent: { instruction: "Mind the cat" }, episode: { asksModel: true } };
  assert.match(instructionStatus(live), /^Not sent yet/);
  assert.match(instructionStatus({ ...live, isOver: true }), /^Not sent in this episode/);
});

Deno.test("a pause holds an episode's end until a resume, a skip or an interrupt", async () => {
  const releases = [
    (playback) => playback.change({ isPaused: false }),
    (playback) => playback.change({ skips: true }),
    (_, stop) => stop.abort(),
  ];
  await Promise.all(releases.map(async (release) => {
    const stop = new AbortController();
    const playback = new Playback(1000, stop.signal);
    playback.change({ isPaused: true });
    const lingering = playback.linger();
    assert.equal(await Promise.race([lingering, sleep(150, "held")]), "held");
    release(playback, stop);
    await lingering;
  }));
});
