import assert from "node:assert/strict";
import { gradeRecording } from "../../mod.ts";
import { assertNear } from "../support/files.ts";
import { flat } from "../support/search.ts";

/** Straight legs between corners, at 0.5 m/s. */
function stepsThrough(...corners) {
  const points = [corners[0]];
  for (const [x, y] of corners.slice(1)) {
    const [fromX, fromY] = points.at(-1);
    const count = Math.ceil(Math.hypot(x - fromX, y - fromY) / 0.05);
    for (let i = 1; i <= count; i++) points.push([fromX + (x - fromX) * i / count, fromY + (y - fromY) * i / count]);
  }
  return points.map((point, i) => ({ timeS: i / 10, pose: [...point, 0] }));
}

const stating = (chances, calls) => ({
  type: "decision",
  step: 0,
  action: { kind: "drive", forwardMps: 0.5, turnRadps: 0, chances },
  calls,
});
const graded = (rows, testCase) => gradeRecording(flat({ testCase }), "go", rows);

Deno.test("a drive from elsewhere is graded as a search, up to where it first saw the item", async () => {
  const result = await graded(stepsThrough([1, 3], [1, 4], [8.5, 4], [1, 3]));
  assert.deepEqual([result.task, result.outcome, result.placesSearched], ["search", "arrived", 2]);
  assertNear(result.spl, 7.25 / 8.25, 0.01);
});

Deno.test("a failed search gets a cause that fits a search", async () => {
  const end = (reason) => ({ type: "end", reason });
  const toBin = stepsThrough([1, 3], [4, 4], [6, 2.8]);
  const causes = await Promise.all([
    graded(toBin),
    graded([...toBin, end("give_up")]),
    graded([...toBin, end("time_limit")]),
    graded([...stepsThrough([1, 3], [4, 4], [1, 5], [1, 1], [4, 0.5]), end("time_limit")]),
    graded([...stepsThrough([1, 3], [8.5, 3], [7, 3]), end("time_limit")], { arrival: "declared" }),
  ]);
  assert.deepEqual(causes.map(({ cause }) => cause), [
    "finished_at_wrong_place",
    "gave_up",
    "searched_elsewhere",
    "stopped_searching",
    "never_declared",
  ]);
});

Deno.test("the first chances are ranked against the truth, with ties as chance would break them", async () => {
  const guess = async (chances, calls) => {
    const { placeRank, topPlaceChance, topPlaceHit } = await graded([
      stating(chances, calls),
      ...stepsThrough([1, 3], [8.5, 3]),
    ]);
    return [placeRank, topPlaceChance, topPlaceHit];
  };
  assert.deepEqual(await guess({ sofa: 1, counter: 3 }), [1, 0.75, 1]);
  assert.deepEqual(await guess({ sofa: 0.4, bin: 0.2, counter: 0.4 }), [1.5, 0.4, 0.5]);
  assert.deepEqual(await guess({ sofa: 1, nowhere: 5 }), [2.5, 1, 0]);
  const barePick = {
    attempt: 0,
    model: "m",
    latencyS: 0,
    inputTokens: 1,
    costUsd: 0,
    answers: { room: { choice: "a", options: ["a", "b"] } },
  };
  assert.deepEqual(await guess({ counter: 1 }, [barePick]), [null, null, null]);
});
