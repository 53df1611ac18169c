import {
  distanceM,
  hitPoints,
  type Point,
  type Pose,
  round,
  type Scan,
  sensorPose,
  toTuple,
  wrapRad,
} from "../geometry/mod.ts";
import { count, decimal } from "../report/tables/format.ts";
import { type Channel, CHANNEL_NAMES, type Channels, type Observation } from "../task/mod.ts";
import type { ObservationView } from "./web/live_types.ts";

/** A longer list of obstacles, places or points is cut, as it is sent with every frame. */
const MAX_LISTED = 100;

const degrees = (angleRad: number): string => `${decimal(angleRad * 180 / Math.PI, 0)}°`;

function isTrue(believed: Pose, truth: Pose): boolean {
  return believed.x === truth.x && believed.y === truth.y && believed.yawRad === truth.yawRad;
}

/** A channel that has no line here is summed up by the start of its JSON. */
const SUMMARIES: { readonly [Name in Channel]?: (value: Channels[Name], truth: Pose) => string } = {
  pose(pose, truth) {
    const where = `x ${decimal(pose.x)} m, y ${decimal(pose.y)} m, yaw ${degrees(pose.yawRad)}`;
    const offM = distanceM([pose.x, pose.y], [truth.x, truth.y]);
    const offRad = Math.abs(wrapRad(pose.yawRad - truth.yawRad));
    return isTrue(pose, truth) ? where : `${where}; off by ${decimal(offM)} m and ${degrees(offRad)}`;
  },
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
  truth: Pose,
): ObservationView["channels"][number] {
  const shown = abridged(value);
  return { name, summary: SUMMARIES[name]?.(value, truth) ?? JSON.stringify(shown).slice(0, 80), value: shown };
}

function lidarView(scan: Scan, truth: Pose): ObservationView["lidar"] {
  const { x, y } = sensorPose(truth, scan.mount);
  const hits = hitPoints(scan, truth).flatMap((hit): Point[] => hit ? [[round(hit[0], 2), round(hit[1], 2)]] : []);
  return { from: [x, y], hits };
}

/** @param truth Where the robot really was. */
export function observationView(observation: Partial<Channels> & Observation<never>, truth: Pose): ObservationView {
  const { timeS, pose, scan, seen } = observation;
  return {
    timeS,
    channels: CHANNEL_NAMES.flatMap((name) => {
      const value = observation[name];
      return value === undefined ? [] : [channelView(name, value, truth)];
    }),
    lidar: scan && lidarView(scan, truth),
    believedPose: pose && !isTrue(pose, truth) ? toTuple(pose) : undefined,
    seen: seen?.flatMap((part) => part.shape === "polyline" ? [part.points] : []),
  };
}
