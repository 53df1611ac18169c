import assert from "node:assert/strict";
import { summaryTables } from "../../lib/report/tables/summary_tables.ts";
import { inMemory, looping } from "../support/in_memory.ts";
import { drive, episode, room, run, scriptedAgent, wall } from "../support/run.ts";

const GIVE_UP = { kind: "give_up" };
const turn = (turnRadps, holdS) => drive(0, holdS, { turnRadps });
const times = (count, ...actions) => Array.from({ length: count }, () => actions).flat();
const scene = ({ testCase, ...rest } = {}) => room({ testCase: { timeLimitS: 60, ...testCase }, ...rest });
const screen = [wall("screen", [5, 3], [0.1, 3])];
const partition = [wall("south", [4, 1.25], [0.1, 2.5]), wall("north", [4, 4.75], [0.1, 2.5])];

async function diagnosis(where, agent) {
  const { outcome, cause, causeDecision } = await inMemory(where, agent);
  return [outcome, cause, causeDecision];
}

const opening = times(2, drive(0.5, 2));
const LOOPS = [
  ["spinning", 2, "on the spot, a step at a time", [turn(1)]],
  ["spinning", 2, "in long holds", [turn(-0.5, 4)]],
  ["spinning", 2, "in circles", [drive(0.4, 1, { turnRadps: 0.6 })]],
  ["dithering", 3, "left and right, a step at a time", [turn(0.3), turn(-0.3)]],
  ["dithering", 3, "left and right in long holds", [turn(1, 4), turn(-1, 4)]],
  ["dithering", 3, "to and fro, a step at a time", [drive(0.3), drive(-0.3)]],
  ["dithering", 3, "to and fro in long holds", [drive(0.5, 4), drive(-0.5, 4)]],
  ["stood_still", 2, "with no command", [drive(0, 1)]],
];

for (const [cause, decision, manner, loop] of LOOPS) {
  Deno.test(`${cause} ${manner} is found where it began`, async () => {
    assert.deepEqual(await diagnosis(scene(), looping(opening, loop)), ["timed_out", cause, decision]);
  });
}

Deno.test("dithering is found on a heavy robot, and sideways on a holonomic one", async () => {
  const heavy = scene({ robot: { maxAccelMps2: 1, maxTurnAccelRadps2: 4 } });
  assert.deepEqual(await diagnosis(heavy, looping(opening, [turn(1), turn(-1)])), ["timed_out", "dithering", 3]);
  const strafing = looping(opening, [drive(0, 1, { leftMps: 0.4 }), drive(0, 1, { leftMps: -0.4 })]);
  assert.deepEqual(await diagnosis(scene({ robot: { drive: "holonomic" } }), strafing), ["timed_out", "dithering", 3]);
});

Deno.test("pushing at a wall before the goal is blocked on the straight line, however it ends", async () => {
  const blocked = ["blocked_on_straight_line", 7];
  const pushes = times(12, drive(0.5, 1));
  const slides = scene({ obstacles: screen });
  const ends = scene({ obstacles: screen, testCase: { contact: "end" } });
  assert.deepEqual(await diagnosis(slides, looping([], pushes)), ["timed_out", ...blocked]);
  assert.deepEqual(await diagnosis(slides, [...pushes, GIVE_UP]), ["gave_up", ...blocked]);
  assert.deepEqual(await diagnosis(slides, pushes), ["false_stop", ...blocked]);
  assert.deepEqual(await diagnosis(ends, pushes), ["collided", ...blocked]);
  const ramming = looping(times(8, drive(0.5, 1)), [drive(-0.5, 1), drive(0.5, 1.2)]);
  assert.deepEqual(await diagnosis(slides, ramming), ["timed_out", ...blocked]);
  assert.equal((await episode(slides, "greedy_bearing")).cause, blocked[0]);
});

Deno.test("pushing at something elsewhere is stuck in contact, or a collision where a touch ends it", async () => {
  const agent = looping([], [drive(-0.2, 1)]);
  assert.deepEqual(await diagnosis(scene({ obstacles: screen }), agent), ["timed_out", "stuck_in_contact", 3]);
  assert.deepEqual(await diagnosis(scene({ testCase: { contact: "end" } }), agent), ["collided", "collided", 3]);
});

Deno.test("going back and forth is shuttling in a doorway, and dithering in a corridor", async () => {
  const agent = looping(opening, [drive(0.5, 4), drive(-0.5, 4)]);
  const shuttling = "shuttling_through_doorway";
  assert.deepEqual(await diagnosis(scene({ obstacles: partition }), agent), ["timed_out", shuttling, 3]);
  const turning = looping(opening, [drive(0.5, 4), turn(Math.PI / 4, 4)]);
  assert.deepEqual(await diagnosis(scene({ obstacles: partition }), turning), ["timed_out", shuttling, 3]);
  const corridor = [wall("south", [5, 2.4], [10, 0.1]), wall("north", [5, 3.6], [10, 0.1])];
  assert.deepEqual(await diagnosis(scene({ obstacles: corridor }), agent), ["timed_out", "dithering", 3]);
});

Deno.test("a finish is early outside the band, and behind a wall inside it", async () => {
  assert.deepEqual(await diagnosis(scene(), opening), ["false_stop", "finished_early", 2]);
  const hidden = scene({ obstacles: screen, testCase: { goal: { point: [5.5, 3] }, arrivalM: 1.5 } });
  assert.deepEqual(await diagnosis(hidden, [drive(0.5, 6.6)]), ["false_stop", "finished_behind_wall", 1]);
});

Deno.test("never declared points at the first decision in the goal region, or the one that drove through", async () => {
  const waits = looping(times(2, drive(0.5, 8)), [drive(0, 1)]);
  const passes = looping(opening, [drive(0.5, 20)]);
  assert.deepEqual(await diagnosis(scene(), waits), ["timed_out", "never_declared", 2]);
  const midway = scene({ testCase: { goal: { point: [6, 3] } } });
  assert.deepEqual(await diagnosis(midway, passes), ["timed_out", "never_declared", 2]);
});

Deno.test("a mover's touch is blamed on the command in force", async () => {
  const movers = [{ id: "walker", radiusM: 0.3, maxSpeedMps: 1, start: [5, 3, Math.PI], goals: [[0.5, 3]] }];
  const struck = await diagnosis(scene({ movers, testCase: { contact: "end" } }), looping([], [drive(0, 1)]));
  assert.deepEqual(struck, ["collided", "struck_by_mover", 3]);
});

Deno.test("too slow points at where top speed would no longer have done", async () => {
  // 7.5 - 0.05 t > 0.6 (60 - t) from t = 51.8 s.
  assert.deepEqual(await diagnosis(scene(), looping([], [drive(0.05, 1)])), ["timed_out", "too_slow", 51]);
  assert.equal((await inMemory(scene(), looping([], [drive(0.002)]))).cause, "too_slow");
  assert.equal((await inMemory(scene(), looping([], [drive(0.5, 0.5), drive(0, 4)]))).cause, "too_slow");
});

Deno.test("a long stall is blamed for the time that ran out after it", async () => {
  const agent = looping([...opening, turn(Math.PI / 4, 48)], [drive(0.5, 1)]);
  assert.deepEqual(await diagnosis(scene(), agent), ["timed_out", "spinning", 2]);
});

Deno.test("failures that fit no pattern say so, and an arrival has no cause", async () => {
  assert.deepEqual(await diagnosis(scene(), looping(opening, [drive(-0.02, 1)])), ["timed_out", "wandering", 2]);
  assert.deepEqual(await diagnosis(scene(), [...opening, GIVE_UP]), ["gave_up", "gave_up", 2]);
  assert.deepEqual(await diagnosis(scene(), [...opening, { kind: "fly" }]), ["agent_fault", "agent_fault", 2]);
  assert.deepEqual(await diagnosis(scene(), [drive(0.5, 16)]), ["arrived", null, null]);
});

Deno.test("the summary counts each arm's causes, most common first, in words", async () => {
  const cases = [3.5, 7, 9].map((x) => ({ id: `to_${x}`, start: [1, 3, 0], goal: { point: [x, 3] }, arrivalM: 0.3 }));
  const grades = await run({ scenes: [room({ cases })], agents: [scriptedAgent([drive(0.5, 8)], "hasty")] });
  assert.deepEqual(Object.entries(grades.summary.arms[0].causes), [["finished_early", 2], ["finished_late", 1]]);
  const { rows } = summaryTables(grades).find(({ title }) => title === "Main causes of failure");
  assert.deepEqual(rows, [["hasty", "3", "2 finished early, 1 finished late"]]);
});
