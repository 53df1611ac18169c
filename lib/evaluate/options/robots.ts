import { basename, extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { pickName, quote, readJson, refuse, validate } from "../../input/mod.ts";
import { canStrafe, canTurn, footprintProblem, type Robot, ROBOT_PRESETS, robotSchema, slug } from "../../scene/mod.ts";

/** What may follow a robot's name: the noise that it gives, and how the robot's name then ends. */
const SUFFIXES = [
  { pattern: /\+noise$/i, noise: "typical", ending: "noisy" },
  { pattern: /\+localized$/i, noise: "localized", ending: "localized" },
];

/** A preset, or a JSON file of a scene's `robot` fields, with or without a suffix. */
function loadRobot(given: string, isResumed: boolean): [name: string, robot: Robot] {
  const isFile = /[\\/.]/.test(given);
  const suffix = SUFFIXES.find(({ pattern }) => pattern.test(given));
  const source = suffix ? given.replace(suffix.pattern, "") : given;
  const name = isFile
    ? slug(basename(source, extname(source)), "robot")
    : pickName("robot", source, Object.keys(ROBOT_PRESETS));
  const data = isFile ? readJson(source) : ROBOT_PRESETS[name as keyof typeof ROBOT_PRESETS];
  const action = `load the robot ${quote(given)}`;
  const robot = validate(robotSchema, suffix ? { ...data as object, noise: suffix.noise } : data, action);
  if (!canTurn(robot) && !canStrafe(robot)) refuse(action, '"limits" must let it turn both ways or strafe both ways');
  const problem = isResumed ? undefined : footprintProblem(robot);
  if (problem) refuse(action, `"footprint" ${problem}`);
  return [suffix ? `${name}_${suffix.ending}` : name, robot];
}

/** A run that `isResumed` keeps the robots that it began with, even one that a new run would refuse. */
export function loadRobots(given: readonly string[], isResumed = false): Record<string, Robot> | undefined {
  const robots = new Map<string, Robot>();
  for (const [name, robot] of given.map((one) => loadRobot(one, isResumed))) {
    if (!isDeepStrictEqual(robots.getOrInsert(name, robot), robot)) {
      refuse("start the run", `robots must have different names: two are called ${quote(name)}`);
    }
  }
  return robots.size > 0 ? Object.fromEntries(robots) : undefined;
}
