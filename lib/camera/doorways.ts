import { distanceM, type Point, type Shape } from "../geometry/mod.ts";
import { sidesOf } from "./extrude.ts";
import { coverTest, type Outlines } from "./nearby.ts";
import { pointBeside, type Side } from "./surface.ts";

/** A gap in a wall that a door would fill. */
export interface Doorway {
  /** The wall that it was found from, and that wall's end. */
  readonly wall: Shape;
  readonly jamb: Side;
  readonly widthM: number;
  /** Its outline on the floor, anticlockwise from the start of the jamb. */
  readonly points: readonly Point[];
}

/** A side longer than this is not the end of a wall. */
const THICKEST_M = 0.41;
const NARROWEST_M = 0.55;
/** A gap between the ends of two walls may be wider than one between an end and a wall that runs past it. */
const WIDEST_M = 2.1;
const WIDEST_TO_SIDE_M = 1.25;
const PROBE_M = 0.005;

/** Whether a side is the end of a wall with room on both hands, and so not a corner of two walls. */
function isFreeEnd(walls: Outlines, side: Side): boolean {
  const lengthM = distanceM(...side);
  if (lengthM > THICKEST_M) return false;
  const probes: Point[] = [[lengthM / 2, PROBE_M], [-PROBE_M, -PROBE_M], [lengthM + PROBE_M, -PROBE_M]];
  return probes.every(([alongM, outM]) => !walls.at(pointBeside(side, alongM, outM)));
}

function doorwayFrom(walls: Outlines, wall: Shape, jamb: Side): Doorway | undefined {
  if (!isFreeEnd(walls, jamb)) return undefined;
  const thickM = distanceM(...jamb);
  const hit = walls.cast(pointBeside(jamb, thickM / 2, PROBE_M), pointBeside(jamb, thickM / 2, PROBE_M + WIDEST_M));
  if (!hit) return undefined;
  const widthM = PROBE_M + hit.share * WIDEST_M;
  if (widthM < NARROWEST_M || (widthM > WIDEST_TO_SIDE_M && distanceM(...hit.side) > THICKEST_M)) return undefined;
  const points = [jamb[0], pointBeside(jamb, 0, widthM), pointBeside(jamb, thickM, widthM), jamb[1]];
  return { wall, jamb, widthM, points };
}

export function middleOf({ jamb, widthM }: Doorway): Point {
  return pointBeside(jamb, distanceM(...jamb) / 2, widthM / 2);
}

/**
 * Each gap of {@link NARROWEST_M} to {@link WIDEST_M} m in a home's walls is a doorway, and gets a frame.
 *
 * @param walls The outlines of `shapes`.
 * @reference Camera
 */
export function doorwaysOf(shapes: readonly Shape[], walls: Outlines): Doorway[] {
  const found = shapes.filter(({ shape }) => shape === "box" || shape === "polygon").flatMap((wall) => {
    const sides = sidesOf(wall);
    const lengthsM = sides.map((side) => distanceM(...side));
    // A pillar has no ends, and the flank of a stub is not one.
    const isEnd = (i: number): boolean => lengthsM[i] < Math.max(lengthsM.at(i - 1)!, lengthsM[(i + 1) % sides.length]);
    return sides.filter((_, i) => isEnd(i)).flatMap((side) => doorwayFrom(walls, wall, side) ?? []);
  });
  const areas = found.map((doorway) => ({ shape: "polygon" as const, points: doorway.points, doorway }));
  const areaAt = coverTest(areas);
  return found.filter((doorway) => areaAt(middleOf(doorway))?.doorway === doorway);
}
