import { twin as coordinatesTwin } from "../../lib/protocols/coordinates/mod.ts";
import { twin as costmapTwin } from "../../lib/protocols/costmap/mod.ts";
import { twin as driveTwin } from "../../lib/protocols/relative/mod.ts";
import { takesFirstOpening, takesLeastTurn } from "../support/flawed_model.ts";
import { room } from "../support/run.ts";

const sofa = { id: "sofa", label: "sofa", shape: "box", center: [8, 3], size: [0.6, 1] };
const cases = Array.from({ length: 20 }, (_, i) => ({
  id: `from_${i}`,
  start: [0.8 + (i % 5) * 0.71, 0.7 + 0.24 * i, i - 3],
  goal: { object: "sofa" },
  arrivalM: 0.8,
  timeLimitS: 40,
}));

const DRIVE = { twin: driveTwin, options: { agents: ["typesafe_drive"], suites: ["homes"], limit: 28 } };
const POLICY = {
  twin: coordinatesTwin,
  options: { agents: ["typesafe_policy"], scenes: [room({ obstacles: [sofa], cases })] },
};
const COSTMAP = { twin: costmapTwin, options: { agents: ["typesafe_costmap"], suites: ["homes"], limit: 14 } };

const slips = (rate) => ({ answers, random, sayAnother }) =>
  Object.keys(answers).forEach((id) => random() < rate && sayAnother(id));

function arrivesThroughWalls({ state: { objects: [target] }, say }) {
  if (!target.wall_between || target.distance_m >= 3) return;
  const picks = { "drive.x": "none", "drive.yaw": "none", stop: true, task: "finished" };
  for (const [id, pick] of Object.entries(picks)) say(id, pick);
}

function arrivesEarly({ state: { robot_xy: [x, y] }, say }) {
  if (x < 4.5 || y < 3.5) return;
  say("step", "0,0");
  say("reached", true);
}

/** Replaces a command with the first on offer whose text matches, wherever the right one's text matches `from`. */
const swapsCommand = (from, to) => ({ questions: { command: { criteria } }, answers, say }) => {
  const other = Object.keys(criteria).find((id) => to.test(criteria[id]));
  const right = answers.command.choice;
  say("command", other && from.test(criteria[right]) ? other : right);
};

/** Faults for mock models, each with its twin and the options of its run. */
export const PLANTED_FAULTS = {
  first_opening: { ...DRIVE, flaws: [takesFirstOpening] },
  least_turn: { ...DRIVE, flaws: [takesLeastTurn] },
  through_walls: { ...DRIVE, flaws: [arrivesThroughWalls, slips(0.03)] },
  arrives_early: { ...POLICY, flaws: [arrivesEarly, slips(0.03)] },
  north_for_south: {
    ...POLICY,
    flaws: [({ answers, random, say }) => answers.step.choice === "0,-1" && random() < 0.6 && say("step", "0,1")],
  },
  right_for_left: { ...COSTMAP, flaws: [swapsCommand(/^Forward.* left /, /^Forward.* right /)] },
  never_spins: { ...COSTMAP, flaws: [swapsCommand(/on the spot/, /^Backward/)] },
};
