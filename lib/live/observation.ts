import {
  distanceM,
  hitPoints,
  type Point,
  type Pose,
  type PoseTuple,
  round,
  type Scan,
  sensorPose,
  toPose,
  toTuple,
  toWorld,
  wrapRad,
} from "../geometry/mod.ts";
import { count, decimal } from "../report/tables/format.ts";
import { isPoseFromStart } from "../sensors/pose.ts";
import { type Channel, CHANNEL_NAMES, type Channels, type Observation, type Task } from "../task/mod.ts";
import type { ObservationView } from "./web/live_types.ts";

/** A longer list of obstacles, places or points is cut, as it is sent with every frame. */
const MAX_LISTED = 100;

const degrees = (angleRad: number): string => `${decimal(angleRad * 180 / Math.PI, 0)}°`;

/** In metres or radians. A change of frame leaves less. */
const ROUNDING = 1e-9;

function errorOf(believed: Pose, truth: Pose): { offM: number; offRad: number } | undefined {
  const offM = distanceM([believed.x, believed.y], [truth.x, truth.y]);
  const offRad = Math.abs(wrapRad(believed.yawRad - truth.yawRad));
  return Math.max(offM, offRad) > ROUNDING ? { offM, offRad } : undefined;
}

function inScene(start: Pose, { x, y, yawRad }: Pose): Pose {
  return toPose([...toWorld(start, [x, y]), wrapRad(start.yawRad + yawRad)]);
}

/** A channel that has no line here is summed up by the start of its JSON. */
const SUMMARIES: { readonly [Name in Channel]?: (value: Channels[Name]) => string } = {
  pose: ({ x, y, yawRad }) => `x ${decimal(x)} m, y ${decimal(y)} m, yaw ${degrees(yawRad)}`,
  goal: ({ label, rangeM, bearingRad, wallBetween }) =>
    `${label}, ${decimal(rangeM)} m away at ${degrees(bearingRad)}${wallBetween ? ", behind a wall" : ""}`,
  scan({ rangesM, maxRangeM }) {
    const hitsM = rangesM.filter((rangeM) => rangeM < maxRangeM);
    const nearest = hitsM.length > 0 ? `, the nearest at ${decimal(Math.min(...hitsM))} m` : "";
    return `${hitsM.length} of ${count(rangesM.length, "beam")} hit${nearest}`;
  },
  camera: ({ width, height }) => `${width} × ${height} pixels of colour and depth`,
  segments: ({ index }) => `${count(new Set(index).size, "thing")} in view`,
  seen: (parts) => count(parts.length, "part"),
  movers: (movers) => count(movers.length, "mover"),
  map: (obstacles) => count(obstacles.length, "obstacle"),
  request: (request) => request,
  places(places) {
    const searched = places.filter(({ isSearched }) => isSearched);
    const items = searched.flatMap(({ items }) => items);
    return `${searched.length} of ${count(places.length, "place")} searched, ${count(items.length, "item")} seen`;
  },
};

function abridged(value: unknown): unknown {
  if (typeof value === "number") return round(value, 3);
  if (ArrayBuffer.isView(value)) return count(value.byteLength, "byte");
  if (Array.isArray(value)) {
    const isCut = value.length > MAX_LISTED && typeof value[0] !== "number";
    return (isCut ? [...value.slice(0, MAX_LISTED), `and ${value.length - MAX_LISTED} more`] : value).map(abridged);
  }
  if (!(value instanceof Object)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, abridged(item)]));
}

function channelView<Name extends Channel>(
  name: Name,
  value: Channels[Name],
  remark: string,
): ObservationView["channels"][number] {
  const shown = abridged(value);
  const summary = SUMMARIES[name]?.(value) ?? JSON.stringify(shown).slice(0, 80);
  return { name, summary: summary + remark, value: shown };
}

function lidarView(scan: Scan, truth: Pose): ObservationView["lidar"] {
  const { x, y } = sensorPose(truth, scan.mount);
  const hits = hitPoints(scan, truth).flatMap((hit): Point[] => hit ? [[round(hit[0], 2), round(hit[1], 2)]] : []);
  return { from: [x, y], hits };
}

/** Where an agent with this observation would now believe itself to be; undefined if it has no pose, or the true one. */
export function believedPose(
  { pose: given }: Partial<Channels>,
  { pose, sensedPose }: { readonly pose: Pose; readonly sensedPose?: Pose },
): PoseTuple | undefined {
  return given && sensedPose && errorOf(sensedPose, pose) && toTuple(sensedPose);
}

/** @param truth Where the robot really was. */
export function observationView(
  observation: Partial<Channels> & Observation<never>,
  truth: Pose,
  task: Task,
): ObservationView {
  const { timeS, pose, scan, seen } = observation;
  const isFromStart = isPoseFromStart(task, CHANNEL_NAMES.filter((name) => observation[name] !== undefined));
  const believed = pose && isFromStart ? inScene(toPose(task.testCase.start), pose) : pose;
  const error = believed && errorOf(believed, truth);
  const poseRemark = (isFromStart ? " from its start" : "") +
    (error ? `; off by ${decimal(error.offM)} m and ${degrees(error.offRad)}` : "");
  return {
    timeS,
    channels: CHANNEL_NAMES.flatMap((name) => {
      const value = observation[name];
      return value === undefined ? [] : [channelView(name, value, name === "pose" ? poseRemark : "")];
    }),
    lidar: scan && lidarView(scan, truth),
    seen: seen?.flatMap((part) => part.shape === "polyline" ? [part.points] : []),
  };
}
