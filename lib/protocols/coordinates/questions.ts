import type { ChoiceQuestion, NoulQuestion } from "../../model/mod.ts";

const FRAME = "All positions are metres in one world frame: +x is east and +y is north. The robot is a disc of " +
  "radius robot_radius_m at robot_xy. Each obstacle is a solid box from min_xy to max_xy, and the robot cannot leave " +
  "room_bounds (min x, min y, max x, max y).";

const STEP: ChoiceQuestion = {
  type: "choice",
  instructions: `${FRAME} Which step should the robot take next to get to goal_box? A step moves it step_m metres in ` +
    "a world direction, whichever way it faces. A step is blocked if the robot would touch an obstacle or the bounds " +
    "in the first half of it. Of the steps that are not blocked, take the one that ends nearest to goal_box. Where " +
    "the state has facts, they give each step's way as open or blocked.",
  criteria: {
    "0,0": "Stay. Only if the robot has arrived, or every step is blocked.",
    "0,1": "Step north: y rises.",
    "1,0": "Step east: x rises.",
    "0,-1": "Step south: y falls.",
    "-1,0": "Step west: x falls.",
  },
};

const REACHED: NoulQuestion = {
  type: "noul",
  instructions:
    `${FRAME} Has the robot arrived? It has when robot_xy is less than arrival_m from the nearest edge of ` +
    "goal_box, and the straight line to that edge crosses no obstacle of kind wall. Furniture on the line does not " +
    "matter. Where the state has facts, they give within_arrival_distance and wall_between.",
  criteria: {
    true: "Less than arrival_m from the edge of goal_box, with no wall between.",
    false: "Further away than that, or a wall is between.",
  },
};

export const QUESTIONS = { step: STEP, reached: REACHED } as const;
