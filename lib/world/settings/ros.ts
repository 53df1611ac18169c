import { z } from "zod";
import { fields } from "../../input/mod.ts";
import { framing, type Settled, socketUrl, speedScale, staleS, waitS } from "./fields.ts";

/** How to reach an external robot through rosbridge. */
export interface RosOptions {
  /** `ws://HOST:PORT`. */
  readonly url: string;
  /** The topic of its Odometry or PoseStamped. By default `/odom`. */
  readonly odom?: string;
  /** The name of the scene's frame. By default `map` or `world`. */
  readonly frame?: string;
  /** Takes the robot to stand at the case's start, whatever its odometry reads. */
  readonly anchor?: boolean;
  /** The topic of its LaserScan, if it has one. By default `/scan`. */
  readonly scan?: string;
  /** The topic for commands. By default `/nav_cmd_vel`, which leaves the stack's own arbitration in charge. */
  readonly cmd?: string;
  /** Sends TwistStamped rather than Twist. */
  readonly stamped?: boolean;
  /** Multiplies every command as it goes out. */
  readonly speedScale?: number;
  /** A service with an empty request, to call before each episode. */
  readonly reset?: string;
  /** How long to wait for the link, the first odometry and a reset. By default 10 s. */
  readonly waitS?: number;
  /** The age at which a pose is stale. By default 0.3 s. */
  readonly staleS?: number;
}

export type RosSettings = Settled<RosOptions, "reset" | "frame" | "anchor">;

const name = z.string().trim().regex(/^[~/]?[\w/]*\w$/, "must be a ROS name, such as /odom").transform((text) =>
  /^[~/]/.test(text) ? text : `/${text}`
);

export const rosSchema: z.ZodType<RosSettings> = fields({
  url: socketUrl,
  odom: name.default("/odom"),
  scan: name.default("/scan"),
  cmd: name.default("/nav_cmd_vel"),
  stamped: z.boolean().default(false),
  speedScale,
  reset: name.optional(),
  waitS,
  staleS: staleS.default(0.3),
  ...framing,
});
