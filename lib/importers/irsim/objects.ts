import { norm, type PoseTuple, TURN_RAD, wrapRad } from "../../geometry/mod.ts";
import { quote, validate } from "../../input/mod.ts";
import { type Random, uniform } from "../../random/mod.ts";
import { roundM } from "../imported.ts";
import type { ImportLog } from "./import_log.ts";
import { type EntrySpec, objectSchema, type ObjectSpec, withLists, type WorldSpec } from "./schema.ts";

const MARGIN_M = 0.5;
/** Spacing is a best effort, so a crowded entry gets this many distance checks for each object and no more. */
const SPACING_CHECKS = 10_000;

/** One robot or obstacle, with the name that messages give its entry, such as `obstacle[2]`. */
export interface PlacedObject extends ObjectSpec {
  readonly where: string;
}

type Placement = Partial<Pick<ObjectSpec, "state" | "goal">>;

/** One object's value for a key. An entry gives either one shared value or a list with one value per object. */
function valueForObject(key: string, value: unknown, index: number): unknown {
  if (!Array.isArray(value)) return value;
  if (value.length === 0) return undefined;
  const isShared = key === "sensors" ? !Array.isArray(value[0]) : typeof value[0] === "number";
  return isShared ? value : value[Math.min(index, value.length - 1)];
}

function randomPlacements({ number, distribution }: EntrySpec, world: WorldSpec, random: Random): Placement[] {
  const [x, y] = world.offset;
  const starts: PoseTuple[] = [];
  const low = distribution.range_low ?? [x + MARGIN_M, y + MARGIN_M, -Math.PI];
  const high = distribution.range_high ?? [x + world.width - MARGIN_M, y + world.height - MARGIN_M, Math.PI];
  const along = (axis: number): number => roundM(uniform(random, low[axis], high[axis]));
  const draw = (): ObjectSpec["state"] => [along(0), along(1), along(2)];
  const isCrowded = (at: PoseTuple): boolean =>
    starts.some((other) => norm(other[0] - at[0], other[1] - at[1]) < distribution.min_distance);
  return Array.from({ length: number }, () => {
    let state = draw();
    for (let left = Math.min(100, SPACING_CHECKS / number); left >= 1 && isCrowded(state); left--) state = draw();
    starts.push(state);
    return { state, goal: [draw()] };
  });
}

function circlePlacements({ number, distribution }: EntrySpec, { offset, width, height }: WorldSpec): Placement[] {
  const [x, y] = distribution.center ?? [offset[0] + width / 2, offset[1] + height / 2];
  const radiusM = distribution.radius ?? Math.min(width, height) / 2 - MARGIN_M;
  return Array.from({ length: number }, (_, i) => {
    const angleRad = i * TURN_RAD / number;
    const dx = radiusM * Math.cos(angleRad);
    const dy = radiusM * Math.sin(angleRad);
    return { state: [x + dx, y + dy, wrapRad(angleRad - Math.PI)], goal: [[x - dx, y - dy, 0]] };
  });
}

function warnOfUnknownKeys(object: ObjectSpec, where: string, log: ImportLog): void {
  log.warnOfUnknownKeys(where, "object", object);
  log.warnOfUnknownKeys(where, "shape", object.shape);
  log.warnOfUnknownKeys(where, "kinematics", object.kinematics);
  if (object.behavior?.name === "dash") log.warnOfUnknownKeys(where, "behavior", object.behavior);
  for (const part of object.shape.parts ?? []) log.warnOfUnknownKeys(where, "part", part);
  for (const sensor of object.sensors) log.warnOfUnknownKeys(where, "sensor", sensor);
}

/** The objects that an entry makes, each with its share of the entry's lists and its place. */
export function* objectsOf(
  entry: EntrySpec,
  where: string,
  world: WorldSpec,
  random: Random,
  log: ImportLog,
): Generator<PlacedObject> {
  const { number, distribution, ...given } = entry;
  const values: [string, unknown][] = Object.entries(given);
  const { name } = distribution;
  let places: Placement[] = [];
  if (name === "random") places = randomPlacements(entry, world, random);
  if (name === "circle") places = circlePlacements(entry, world);
  log.warnOfUnknownKeys(where, "distribution", distribution);
  let object: ObjectSpec | undefined;
  let previous: [string, unknown][] = [];
  for (let i = 0; i < number; i++) {
    const ownValues = values.map(([key, value]): [string, unknown] => [key, valueForObject(key, value, i)]);
    if (!object || ownValues.some(([, value], at) => value !== previous[at][1])) {
      const fields = withLists(Object.fromEntries(ownValues), ["goal", "sensors"]);
      object = validate(objectSchema, fields, `import ${where} of ${quote(log.path)}`);
      warnOfUnknownKeys(object, where, log);
    }
    previous = ownValues;
    yield { ...object, ...places[i], where };
  }
}
