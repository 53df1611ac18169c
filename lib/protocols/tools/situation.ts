import type { Place } from "../../agent/mod.ts";
import { bearingRad, distanceM, hitPoints, type Point, type Pose, round, TURN_RAD } from "../../geometry/mod.ts";
import type { Goal } from "../../task/mod.ts";
import type { View } from "./view.ts";

const SECTORS = ["ahead", "ahead-left", "left", "behind-left", "behind", "behind-right", "right", "ahead-right"];

export function metres(lengthM: number): string {
  return `${round(lengthM, 2)} m`;
}

export function pointText([x, y]: Point): string {
  return `(${round(x, 2)}, ${round(y, 2)})`;
}

export function poseText({ x, y, yawRad }: Pose): string {
  return `${pointText([x, y])}, heading ${round(yawRad, 2)} rad`;
}

export function itemsText({ items }: Place): string {
  return items.join(", ") || "nothing";
}

function sectorOf(angleRad: number): string {
  return SECTORS.at(Math.round(angleRad / TURN_RAD * SECTORS.length) % SECTORS.length)!;
}

/** A direction in which no beam points is left out, since nothing is known of it. */
function lidarLine({ scan, pose }: View): string {
  const nearestM = new Map(scan.anglesRad.map((angleRad) => [sectorOf(angleRad + scan.mount[2]), Infinity]));
  for (const hit of hitPoints(scan, pose)) {
    if (!hit) continue;
    const sector = sectorOf(bearingRad(pose, hit));
    nearestM.set(sector, Math.min(nearestM.get(sector) ?? Infinity, distanceM([pose.x, pose.y], hit)));
  }
  const readings = SECTORS.filter((sector) => nearestM.has(sector)).map((sector) => {
    const rangeM = nearestM.get(sector)!;
    return `${sector} ${rangeM === Infinity ? "clear" : round(rangeM, 2)}`;
  });
  return `Nearest obstacle, in metres from the robot's centre: ${readings.join(", ")}.`;
}

function goalLine({ label, center, rangeM, bearingRad, wallBetween, legsAfter }: Goal): string {
  const where = `${metres(rangeM)} to its edge, at ${round(bearingRad, 2)} rad from the heading`;
  const left = legsAfter ? `${legsAfter} more after it` : "the last";
  const which = legsAfter === undefined ? "" : ` (${left}) is the ${label}, whose centre is at ${pointText(center)}`;
  return `Goal${which}: ${where}, with ${wallBetween ? "a" : "no"} wall between.`;
}

/** All of them each time, so that trimming the history forgets none. */
function searchedLine(places: readonly Place[]): string {
  const searched = places.filter(({ isSearched }) => isSearched).map((place) => `${place.id} (${itemsText(place)})`);
  return `Searched so far: ${searched.join("; ") || "nowhere"}.`;
}

/** Where the robot is, and what is around it. */
export function situation(view: View): string {
  const { timeS, pose, goal, places } = view;
  return [
    `At ${round(timeS, 1)} s the robot is at ${poseText(pose)}.`,
    ...goal ? [goalLine(goal)] : [],
    ...places ? [searchedLine(places)] : [],
    lidarLine(view),
  ].join("\n");
}
