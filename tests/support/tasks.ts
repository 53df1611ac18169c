import { tempFile } from "./files.ts";
import { room } from "./run.ts";

/** A task with legs at (5, 3) and (2, 3). Its case's goal picks its rule, and its flaw. */
export const ERRAND = `
let isSpent = false;
const RULES = {
  none: () => () => true,
  never: () => () => false,
  late: () => ({ timeS }) => timeS >= 30,
  slow() {
    let hasSped = false;
    return ({ command }) => !(hasSped ||= command.forwardMps > 0.7);
  },
  untouched() {
    let hasTouched = false;
    return ({ contact }) => !(hasTouched ||= contact !== undefined);
  },
  facing: () => ({ pose }) => Math.abs(pose.yawRad - 1) < 0.05,
  posing() {
    let stillS = 0;
    return ({ pose, command }) => {
      stillS = Math.abs(pose.yawRad - 1) < 0.3 && command.turnRadps === 0 ? stillS + 0.1 : 0;
      return stillS > 1;
    };
  },
  leaky: () => ({ leg }) => (isSpent ||= leg > 0),
  throws: () => () => { throw new Error("the whistle broke"); },
};
export default {
  privileged: ["map"],
  prepare: ({ goal: { rule = "none", flaw, stops = [[5, 3], [2, 3]] } }) => ({
    request: flaw === "random" ? "Go " + Math.random() : "Go there and back.",
    legs: stops.map((point) => [{ point }]),
    referee: RULES[rule],
  }),
  measures: {
    farthestX: ({ steps }) => Math.max(...steps.map(({ pose }) => pose.x)),
    firstStepS: ({ steps, goal }) => goal.flaw === "measure" ? steps[1].timeS : null,
  },
};`;

export const errandFile = () => tempFile("errand.ts", ERRAND);

/** A room with a case of that task for each goal, by its id. */
export const errands = (goals, rules = {}, rest = {}) =>
  room({
    cases: Object.entries(goals).map(([id, goal]) => (
      { id, task: "errand", start: [1, 3, 0], goal, arrivalM: 0.5, timeLimitS: 60, ...rules }
    )),
    ...rest,
  });
