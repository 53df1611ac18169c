import type { Context, Drive } from "../../agent/mod.ts";
import { standStill } from "../../control/mod.ts";
import { clamp, distanceM, norm, type Point, round, type Shape, type Velocity } from "../../geometry/mod.ts";
import { MapNavigator, PlaceNavigator, tripLimitS } from "../../planning/mod.ts";
import { distanceField } from "../../route/mod.ts";
import { forwardRangeMps, layoutOfMap, leftRangeMps, outerRadiusM, type Robot } from "../../scene/mod.ts";
import { headingEvent } from "../../task/heading.ts";
import { itemsText, metres, pointText } from "./situation.ts";
import type { Activity, Report, View } from "./view.ts";

/** `go_to` ends this near to a point that the robot can stand on. */
const TOLERANCE_M = 0.05;
/** For any other point, such as the middle of a bed, it ends as near as it can, but no further off than this. */
const MAX_GAP_M = 3;
const WORTH_SQUEEZING_M = 0.5;
const MAX_TRIP_M = 1000;

export function positionOf({ pose }: View): Point {
  return [pose.x, pose.y];
}

/** The last command runs on while the model thinks, so every tool ends with the robot at rest. */
function brake({ robot, note }: Context<object>, { forwardMps, leftMps = 0, turnRadps }: Drive): Drive {
  note("tool_done");
  const { maxAccelMps2 = Infinity, maxTurnAccelRadps2 = Infinity } = robot;
  return standStill(Math.max(norm(forwardMps, leftMps) / maxAccelMps2, Math.abs(turnRadps) / maxTurnAccelRadps2));
}

/** Takes commands until there are no more, and stops. */
export function* follow(
  context: Context<object>,
  view: View,
  nextDrive: (view: View) => Drive | undefined,
): Activity<View> {
  let last: Drive | undefined;
  for (let drive = nextDrive(view); drive; drive = nextDrive(view)) {
    last = drive;
    view = yield drive;
  }
  return last ? yield brake(context, last) : view;
}

interface Approach {
  readonly arrivalM: number;
  readonly walkM: number;
}

/** How near to a target a disc can get, and the walk there; undefined if that is not near at all. */
function discApproach(radiusM: number, { map, pose }: View, target: Shape): Approach | undefined {
  const layout = layoutOfMap(map);
  const walkWithinM = (gapM: number): number =>
    distanceField(layout.solids, radiusM, layout.regionAround(target, gapM)).distanceM(pose.x, pose.y);
  if (walkWithinM(TOLERANCE_M) < Infinity) return { arrivalM: TOLERANCE_M, walkM: walkWithinM(TOLERANCE_M) };
  if (walkWithinM(MAX_GAP_M) === Infinity) return undefined;
  let tooNearM = TOLERANCE_M;
  let reachableM = MAX_GAP_M;
  while (reachableM - tooNearM > TOLERANCE_M) {
    const middleM = (tooNearM + reachableM) / 2;
    if (walkWithinM(middleM) < Infinity) reachableM = middleM;
    else tooNearM = middleM;
  }
  return { arrivalM: reachableM + TOLERANCE_M, walkM: walkWithinM(reachableM) };
}

/** A robot with a footprint keeps to where it can turn, unless squeezing through brings it much nearer. */
function approachTo(robot: Robot, view: View, target: Shape): Approach | undefined {
  const tight = discApproach(robot.radiusM, view, target);
  const roomy = tight && discApproach(outerRadiusM(robot), view, target);
  return roomy && roomy.arrivalM < tight.arrivalM + WORTH_SQUEEZING_M ? roomy : tight;
}

/**
 * In `llm_tools`, `go_to` drives the shortest path to the point. If the robot cannot stand there, it gets as near as it
 * can, within {@link MAX_GAP_M} m and on the point's side of any wall. Otherwise it stays put, which is no bad call.
 *
 * @reference Bundled agents
 */
export function* goTo(context: Context<object>, start: View, point: Point): Activity<Report> {
  const { robot } = context;
  if (distanceM(positionOf(start), point) > MAX_TRIP_M) {
    return { text: `The robot did not move: that point is over ${MAX_TRIP_M} m away.`, view: start };
  }
  const target = { id: "point", shape: "circle", center: point, radiusM: 0 } as const;
  const approach = approachTo(robot, start, target);
  if (!approach) return { text: `The robot did not move: there is no way to ${pointText(point)}.`, view: start };

  const { arrivalM, walkM } = approach;
  const untilS = start.timeS + tripLimitS(robot, walkM);
  // Code drives, so no command waits for an answer.
  const navigator = new MapNavigator({ ...context, latencyS: 0 });
  let hasArrived = false;
  const view = yield* follow(context, start, (now) => {
    const action = navigator.decide(now, { target, arrivalM });
    hasArrived = action.kind === "finish";
    return action.kind === "drive" && now.timeS < untilS ? action : undefined;
  });
  const gap = `${metres(distanceM(positionOf(view), point))} from ${pointText(point)}`;
  if (!hasArrived) return { text: `The robot could not get through, and stopped ${gap}.`, view };
  if (arrivalM > TOLERANCE_M) return { text: `The robot got as near as it can: ${gap}.`, view };
  return { text: `The robot drove to ${pointText(point)}.`, view };
}

export function* searchPlace(context: Context<object>, start: View, id: string): Activity<Report> {
  const index = start.places!.findIndex((place) => place.id === id);
  const navigator = new PlaceNavigator(context);
  context.note(headingEvent({ id }));
  const view = yield* follow(context, start, (now) => {
    const place = now.places![index];
    return place.isSearched ? undefined : navigator.driveTo(now, place);
  });
  const place = view.places![index];
  if (!place.isSearched) return { text: `The robot could not get near enough to search ${id}.`, view };
  const lead = start.places![index].isSearched ? "The robot did not move, as it had already" : "The robot";
  return { text: `${lead} searched ${id}, which holds ${itemsText(place)}.`, view };
}

export function* move(context: Context<object>, start: View, wanted: Velocity, holdS: number): Activity<Report> {
  const { robot } = context;
  const drive: Drive = {
    kind: "drive",
    forwardMps: clamp(wanted.forwardMps, ...forwardRangeMps(robot)),
    leftMps: clamp(wanted.leftMps, ...leftRangeMps(robot)),
    turnRadps: clamp(wanted.turnRadps, -robot.maxTurnRadps, robot.maxTurnRadps),
    holdS,
  };
  if (!drive.forwardMps && !drive.leftMps && !drive.turnRadps) context.note("stop_chosen");
  yield drive;
  const view = yield brake(context, drive);
  const limited = (["forwardMps", "leftMps", "turnRadps"] as const)
    .filter((speed) => drive[speed] !== wanted[speed])
    .map((speed) => ` ${speed} was limited to ${round(drive[speed]!, 2)}.`);
  return {
    text: `The robot moved ${metres(distanceM(positionOf(start), positionOf(view)))}.${limited.join("")}`,
    view,
  };
}
