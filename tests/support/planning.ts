import { bearingRad, Lidar, stepsIn } from "../../lib/geometry/mod.ts";
import { randomStream } from "../../lib/random/mod.ts";
import { layoutOf, parseScene } from "../../lib/scene/mod.ts";
import { Simulator } from "../../lib/world/mod.ts";
import { room } from "./run.ts";

/** What a planner is given in a `room`: its context, and what it would observe at any pose. */
export function planningRoom(fields = {}, { latencyS = 0, options = {} } = {}) {
  const scene = parseScene(room(fields));
  const { robot, stepS, cases: [{ start, goal, arrivalM }] } = scene;
  const layout = layoutOf(scene);
  const target = { id: "goal", shape: "circle", center: goal.point, radiusM: 0 };
  const region = layout.regionAround(target, arrivalM);
  const lidar = new Lidar(robot.lidar, layout.solids);
  const notes = [];
  const context = { robot, stepS, latencyS, options, random: randomStream("planning"), note: (one) => notes.push(one) };
  const observe = ([x, y, yawRad] = start, timeS = 0, movers = []) => {
    const pose = { x, y, yawRad };
    const rangeM = region.rangeM(x, y);
    const wallBetween = !region.hasSight(x, y);
    return {
      timeS,
      pose,
      goal: { target, center: goal.point, arrivalM, rangeM, wallBetween, bearingRad: bearingRad(pose, goal.point) },
      scan: lidar.scan(pose, movers),
      map: layout.map,
      movers,
    };
  };
  return { scene, region, context, notes, observe };
}

/** Lets a navigator drive in a `planningRoom` until it stops, or for two simulated minutes. */
export function navigate(Navigator, { scene, region, context, observe }) {
  const navigator = new Navigator(context);
  const world = new Simulator(scene, scene.cases[0], 0);
  const drive = { ending: "time", pathM: 0, hasTouched: false };
  while (world.state.timeS < 120) {
    const { pose, timeS, movers } = world.state;
    const observation = observe([pose.x, pose.y, pose.yawRad], timeS, movers);
    const action = navigator.decide(observation, observation.goal);
    if (action.kind !== "drive") {
      drive.ending = action.kind;
      break;
    }
    for (let step = 0; step < stepsIn(action.holdS, scene.stepS); step++) {
      const { x, y } = world.state.pose;
      world.step({ ...action, leftMps: action.leftMps ?? 0 });
      drive.pathM += Math.hypot(world.state.pose.x - x, world.state.pose.y - y);
      drive.hasTouched ||= world.state.contact !== undefined;
    }
  }
  return { ...drive, hasArrived: region.contains(world.state.pose.x, world.state.pose.y) };
}
