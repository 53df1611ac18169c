import { distanceM, type Point, round, TURN_RAD } from "../geometry/mod.ts";
import { randomStream, uniform } from "../random/mod.ts";
import { parseScene, type Scene } from "../scene/mod.ts";

/** CrowdNav's rules (Chen et al., 2019): every body is a holonomic disc of 0.3 m that goes at 1 m/s. */
const BODY = { radiusM: 0.3, drive: "holonomic", maxSpeedMps: 1 } as const;
const RULES = { arrivalM: 0.3, arrival: "entered", contact: "end" } as const;
const STEP_S = 0.25;
const CIRCLE_M = 4;
const WALKERS = 5;
const LEAST_APART_M = 0.8;

function walker(i: number, start: Point, goals: readonly Point[], seesRobot: boolean, rest: object = {}): object {
  return { id: `walker_${i + 1}`, ...BODY, start: [...start, 0], goals, avoidance: "orca", seesRobot, ...rest };
}

/** CrowdNav's circle crossing, with walkers that go from these starts to the opposite points. */
export function circleCrossing(id: string, starts: readonly Point[], seesRobot: boolean): Scene {
  return parseScene({
    format: "naveval-scene/1",
    id,
    credit: "The rules of CrowdNav, by Chen, Liu, Kreiss and Alahi (2019)",
    tags: ["circle_crossing"],
    bounds: [-6, -6, 6, 6],
    openBounds: true,
    stepS: STEP_S,
    robot: { ...BODY, lidar: { rangeM: 10 } },
    movers: starts.map(([x, y], i) => walker(i, [x, y], [[-x, -y]], seesRobot)),
    cases: [{
      id: "cross",
      start: [0, -CIRCLE_M, Math.PI / 2],
      goal: { point: [0, CIRCLE_M] },
      timeLimitS: 24,
      ...RULES,
    }],
  });
}

/** Draws points until there are enough that keep apart from each other and from those taken. */
function spacedPoints(
  count: number,
  taken: Point[],
  draw: () => Point,
  alsoTakes: (point: Point) => Point[] = () => [],
): Point[] {
  const points: Point[] = [];
  while (points.length < count) {
    const [x, y] = draw();
    const point: Point = [round(x, 3), round(y, 3)];
    if (taken.some((other) => distanceM(other, point) < LEAST_APART_M)) continue;
    points.push(point);
    taken.push(point, ...alsoTakes(point));
  }
  return points;
}

/**
 * A crossing by CrowdNav's rules, tagged `circle_crossing`, in which {@link WALKERS} walkers ignore the robot.
 *
 * @reference Generated scenes
 */
export function generateCircleCrossing(seed: number): Scene {
  const random = randomStream(seed, "circle crossing");
  const draw = (): Point => {
    const angleRad = uniform(random, 0, TURN_RAD);
    return [CIRCLE_M * Math.cos(angleRad) + random() - 0.5, CIRCLE_M * Math.sin(angleRad) + random() - 0.5];
  };
  return circleCrossing(
    `circle_${seed}`,
    spacedPoints(WALKERS, [[0, -CIRCLE_M], [0, CIRCLE_M]], draw, ([x, y]) => [[-x, -y]]),
    false,
  );
}

/**
 * A hall with walkers going both ways, who see the robot. It is tagged `corridor`, or `doorway` if all of them must
 * pass through one.
 *
 * @reference Generated scenes
 */
export function generateBusyHall(seed: number, kind: "corridor" | "doorway"): Scene {
  const random = randomStream(seed, kind);
  const halfM = kind === "corridor" ? 1.5 : 3;
  const across = (): number => round(uniform(random, 0.5 - halfM, halfM - 0.5), 3);
  const starts = spacedPoints(
    kind === "corridor" ? 6 : 4,
    [[-6, 0], [-5, 0], [0, -2], [0, 0], [0, 2]],
    () => [(random() < 0.7 ? 1 : -1) * uniform(random, 1, 6), across()],
  );
  const movers = starts.map(([x, y], i) => {
    const side = -Math.sign(x);
    const door: Point[] = kind === "doorway" ? [[-side * 0.7, -side * 0.4], [side * 0.7, -side * 0.4]] : [];
    return walker(i, [x, y], [...door, [side * 8, across()]], true, {
      maxSpeedMps: round(uniform(random, 0.5, 1), 2),
      arrivalM: 0.5,
    });
  });
  const jambs = [1, -1].map((side, i) => ({
    id: `wall_${i + 1}`,
    kind: "wall",
    shape: "box",
    center: [0, 2 * side],
    size: [0.1, 2],
  }));
  return parseScene({
    format: "naveval-scene/1",
    id: `${kind}_${seed}`,
    tags: [kind],
    bounds: [-9, -halfM, 9, halfM],
    stepS: STEP_S,
    robot: { ...BODY, lidar: { rangeM: 10 } },
    obstacles: kind === "doorway" ? jambs : [],
    movers,
    cases: [{ id: "pass", start: [-6, 0, 0], goal: { point: [6, 0] }, timeLimitS: 60, ...RULES }],
  });
}
