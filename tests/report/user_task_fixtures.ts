import { tempFile } from "../support/files.ts";
import { run } from "../support/run.ts";

export const TASK = `export default {
  privileged: ["map"],
  prepare: ({ goal }) => ({
    request: "Do your <b>round</b>.",
    legs: goal.stops.map((point) => [{ point }]),
    referee: () => ({ timeS }) => timeS >= goal.leastS,
  }),
  measures: {
    farthestX: ({ steps }) => Math.max(...steps.map(({ pose }) => pose.x)),
    wentFar: ({ steps }) => steps.some(({ pose }) => pose.x > 5),
    length: ({ goal }) => -goal.stops.length,
    cases: () => null,
  },
};`;
export const round = (id, stops, leastS) => ({
  id,
  task: "round",
  start: [1, 1, 0],
  arrivalM: 0.5,
  goal: { stops, leastS },
});
export const scene = {
  format: "naveval-scene/1",
  id: "flat",
  bounds: [0, 0, 8, 2],
  obstacles: [],
  cases: [
    round("far", [[3, 1], [7, 1]], 0),
    round("hasty", [[3, 1]], 50),
    { id: "plain", start: [1, 1, 0], goal: { point: [4, 1] } },
  ],
};
export const sceneFile = tempFile("flat.json", JSON.stringify(scene));

/** The task's file is gone by the time that the run is looked at. */
export async function runOf(agent, source = TASK) {
  const file = tempFile("round.ts", source);
  const evaluation = await run({ scenes: [sceneFile], tasks: [file], agents: [agent] });
  Deno.removeSync(file);
  return evaluation;
}
export const whole = await runOf("planner");
