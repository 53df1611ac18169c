import { camera, segments } from "./camera.ts";
import { goal } from "./goal.ts";
import { isSearch } from "./is_search.ts";
import { map } from "./map.ts";
import { movers } from "./movers.ts";
import { places } from "./places.ts";
import { pose } from "./pose.ts";
import { request } from "./request.ts";
import { scan } from "./scan.ts";
import { seen } from "./seen.ts";

/**
 * What an agent can list in `needs`. Every observation also has `timeS`, and all of it is frozen or a copy. A noisy
 * robot's `pose`, `goal`, `scan`, `seen` and `movers` come from its noisy senses.
 *
 * @reference Channels
 */
export const SENSORS = {
  /** The robot's `x`, `y` and `yawRad`. A noisy robot gets its odometry's. In ObjectNav they start at zero. */
  pose,
  /** The target of the current leg. In a search, that is the answer: the nearest piece that holds a fitting item. */
  goal,
  /** The lidar's sweep. */
  scan,
  /**
   * The parts of static obstacles that the lidar has hit at any decision so far. Each is a polyline with its obstacle's
   * `id`, `kind` and `label`.
   */
  seen,
  /** Each mover's `x`, `y`, `radiusM` and `velocityMps` in the world frame, as a perfect tracker would give them. */
  movers,
  /** Every static obstacle, with solid bounds as one more wall. */
  map,
  /** What the case asks, in words. If it has none, a sentence that names its target. */
  request,
  /** Every piece of furniture, in the scene's order. */
  places,
  /** Whether the request is for an item that lies on one of the `places`. */
  isSearch,
  /** Colour and depth from the robot's camera. */
  camera,
  /** What each pixel of that frame truly shows. */
  segments,
};

/** @internal */
export type Sensors = typeof SENSORS;

/** Everything that an agent can ask to be told. */
export type Channels = { readonly [Name in keyof Sensors]: ReturnType<ReturnType<Sensors[Name]>["read"]> };

/** The name of a channel. */
export type Channel = keyof Channels;

/** The channels that an agent needs, and the simulated time. */
export type Observation<Need extends Channel = Channel> = Pick<Channels, Need> & { readonly timeS: number };

/** The channels that only our simulator can fill. */
export const RENDERED_CHANNELS: readonly Channel[] = ["camera", "segments"];

export function needsCamera(needs: readonly Channel[]): boolean {
  return needs.some((name) => RENDERED_CHANNELS.includes(name));
}

export const CHANNEL_NAMES = Object.keys(SENSORS) as readonly Channel[];
