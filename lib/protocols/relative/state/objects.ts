import { moversInRange } from "../../../control/mod.ts";
import {
  bearingRad,
  borderOf,
  type Bounds,
  boundsOfAll,
  centerOf,
  gapToBoundsM,
  grow,
  isWithin,
  norm,
  round,
  toBody,
} from "../../../geometry/mod.ts";
import { labelOf, type Layout, type Obstacle } from "../../../scene/mod.ts";
import type { Surroundings } from "./surroundings.ts";
import type { MovingObject, NearbyObject, TargetObject } from "./types.ts";
import { bearingWord, describeBearing, distanceWord, roundToTenthM } from "./words.ts";

interface Furniture {
  readonly obstacle: Obstacle;
  readonly bounds: Bounds;
}

/** Listing more, further or smaller objects costs tokens at every decision. */
const MAX_OBJECTS = 3;
const OBJECT_RANGE_M = 4;
const MIN_OBJECT_M = 0.2;
/** An item that reaches no further than this beyond a larger one lies on it. */
const OVERHANG_M = 0.1;
const LABEL_LENGTH = 24;

const furnitureLists = new WeakMap<Layout, Furniture[]>();

export function nameOf(obstacle: Obstacle): string {
  return obstacle.kind === "wall" ? "wall" : labelOf(obstacle).slice(0, LABEL_LENGTH);
}

/** The things that stand on the floor: a cart, and not the plates on it. The seen parts of a thing count as one. */
function furnitureOf({ blocking }: Layout): Furniture[] {
  const things = blocking.filter(({ kind, shape }) => kind !== "wall" && shape !== "grid");
  const all = [...Map.groupBy(things, ({ id }) => id).values()].map((parts) => ({
    obstacle: parts[0],
    bounds: boundsOfAll(parts),
  }))
    .filter(({ bounds: [minX, minY, maxX, maxY] }) => Math.max(maxX - minX, maxY - minY) >= MIN_OBJECT_M);
  const areaM2 = ([minX, minY, maxX, maxY]: Bounds): number => (maxX - minX) * (maxY - minY);
  const restsOn = ({ obstacle, bounds }: Furniture, host: Furniture): boolean => {
    const around = grow(host.bounds, OVERHANG_M);
    return (obstacle.z?.[0] ?? 0) > (host.obstacle.z?.[0] ?? 0) + OVERHANG_M && areaM2(host.bounds) > areaM2(bounds) &&
      isWithin(around, bounds[0], bounds[1]) && isWithin(around, bounds[2], bounds[3]);
  };
  return all.filter((item) => !item.obstacle.z || !all.some((host) => restsOn(item, host)));
}

export function targetObject({ region, position, pose, observation: { goal } }: Surroundings): TargetObject {
  const rangeM = region.rangeM(...position);
  return {
    target: true,
    label: goal.label,
    ...describeBearing(bearingRad(pose, region.center)),
    distance_m: round(rangeM, 2),
    distance: distanceWord(rangeM),
    // A leg that is still current has not been reached, however near it seems.
    within_reach: !goal.legsAfter && rangeM < region.arrivalM,
    wall_between: !region.hasSight(...position),
  };
}

/** The nearest furniture. One that has the target's label is listed like any other. */
export function nearbyObjects({ layout, position, pose, observation: { goal } }: Surroundings): NearbyObject[] {
  return furnitureLists.getOrInsertComputed(layout, furnitureOf)
    .map(({ obstacle, bounds }) => ({ obstacle, bounds, rangeM: gapToBoundsM(bounds, position[0], position[1]) }))
    .filter(({ obstacle, rangeM }) => rangeM <= OBJECT_RANGE_M && obstacle.id !== goal.target.id)
    .sort((a, b) => a.rangeM - b.rangeM).slice(0, MAX_OBJECTS)
    .map(({ obstacle, bounds, rangeM }) => ({
      label: nameOf(obstacle),
      bearing: bearingWord(bearingRad(pose, centerOf(borderOf(bounds)))),
      distance_m: roundToTenthM(rangeM),
    }));
}

export function movingObjects({ pose, observation: { movers = [], scan } }: Surroundings): MovingObject[] | undefined {
  const moving = moversInRange(movers, pose, scan.maxRangeM, MAX_OBJECTS).map(
    ({ x, y, radiusM, velocityMps }): MovingObject => {
      const [awayMps, leftMps] = toBody({ x: 0, y: 0, yawRad: Math.atan2(y - pose.y, x - pose.x) }, velocityMps);
      const speedMps = round(norm(...velocityMps), 2);
      const along = awayMps > 0 ? "away" : "toward_robot";
      const across = leftMps > 0 ? "to_the_left" : "to_the_right";
      const going = Math.abs(awayMps) > Math.abs(leftMps) ? along : across;
      return {
        bearing: bearingWord(bearingRad(pose, [x, y])),
        distance_m: roundToTenthM(norm(x - pose.x, y - pose.y) - radiusM),
        speed_mps: speedMps,
        going: speedMps === 0 ? "nowhere" : going,
      };
    },
  );
  return moving.length > 0 ? moving : undefined;
}
