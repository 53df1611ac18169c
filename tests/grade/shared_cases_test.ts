import assert from "node:assert/strict";
import { onSharedCases, openGraded } from "../../lib/grade/mod.ts";
import { paperTable } from "../../lib/report/mod.ts";
import { room, run } from "../support/run.ts";

const row = (task, ids) => [...ids].map((id) => ({ scene: "home", case: id, task }));

Deno.test("onSharedCases() cuts each task down among the rows that have it", () => {
  const { rows, notes } = onSharedCases([row("search", "ab"), [...row("search", "abc"), ...row("reach", "x")]]);
  assert.deepEqual(rows, [row("search", "ab"), [...row("search", "ab"), ...row("reach", "x")]]);
  assert.deepEqual(notes, ["The rows are compared on the cases that they share: 3 of 4."]);
  assert.deepEqual(onSharedCases([row("search", "ab"), row("search", "ba")]).notes, []);
});

Deno.test("onSharedCases() says so where rows share no case", () => {
  const given = [row("search", "a"), row("search", "b")];
  const { rows, notes } = onSharedCases(given);
  assert.deepEqual(rows, given);
  assert.match(notes.join(), /they do not compare/);
});

Deno.test("a table of two runs sets their arms side by side on the cases that they share", async () => {
  const cases = [2, 3, 4].map((y) => ({ id: `from_${y}`, start: [1, y, 0], goal: { point: [3, 3] }, arrivalM: 0.5 }));
  const scenes = [room({ cases })];
  const both = [await run({ scenes, agents: ["planner"] }), await run({ scenes, agents: ["heuristic"], limit: 2 })];
  const runs = new Map(both.map(({ dir }) => [dir, openGraded(dir)]));
  assert.match(paperTable(runs, "md"), /planner .*\| 2\/2 [^]*heuristic .*\| 2\/2 [^]*they share: 2 of 3/);
  assert.match(paperTable(runs, "latex"), /they share: 2 of 3/);
  const warnings = [];
  paperTable(runs, "csv", [], undefined, (message) => warnings.push(message));
  assert.match(warnings.join(), /they share: 2 of 3/);
});
