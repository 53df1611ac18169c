import { basename, extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { badInput, pickName, quote, readJson, validate } from "../../input/mod.ts";
import { canStrafe, canTurn, type Robot, ROBOT_PRESETS, robotSchema, slug } from "../../scene/mod.ts";

const NOISE_SUFFIX = /\+noise$/i;

/** A preset, a preset with `+noise`, or a JSON file of a scene's `robot` fields. */
function loadRobot(given: string): [name: string, robot: Robot] {
  const isFile = /[\\/.]/.test(given);
  const source = given.replace(NOISE_SUFFIX, "");
  const name = isFile
    ? slug(basename(source, extname(source)), "robot")
    : pickName("robot", source, Object.keys(ROBOT_PRESETS));
  const data = isFile ? readJson(source) : ROBOT_PRESETS[name as keyof typeof ROBOT_PRESETS];
  const isNoisy = source !== given;
  const robot = validate(
    robotSchema,
    isNoisy ? { ...data as object, noise: "typical" } : data,
    `load the robot ${quote(given)}`,
  );
  if (!canTurn(robot) && !canStrafe(robot)) {
    throw badInput(
      new RangeError(
        `Cannot load the robot ${quote(given)} as "limits" must let it turn both ways or strafe both ways`,
      ),
    );
  }
  return [isNoisy ? `${name}_noisy` : name, robot];
}

export function loadRobots(given: readonly string[]): Record<string, Robot> | undefined {
  const robots = new Map<string, Robot>();
  for (const [name, robot] of given.map(loadRobot)) {
    if (!isDeepStrictEqual(robots.getOrInsert(name, robot), robot)) {
      throw badInput(
        new RangeError(`Cannot start the run as robots must have different names: two are called ${quote(name)}`),
      );
    }
  }
  return robots.size > 0 ? Object.fromEntries(robots) : undefined;
}
