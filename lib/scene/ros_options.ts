import { z } from "zod";
import { fields } from "../input/mod.ts";

/** How to reach an outside robot through rosbridge. */
export interface RosOptions {
  /** `ws://HOST:PORT`. */
  readonly url: string;
  /** The topic of its Odometry or PoseStamped, in the scene's frame. By default `/odom`. */
  readonly odom?: string;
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

export type RosSettings = Required<Omit<RosOptions, "reset">> & Pick<RosOptions, "reset">;

const name = z.string().trim().regex(/^[~/]?[\w/]*\w$/, "must be a ROS name, such as /odom").transform((text) =>
  /^[~/]/.test(text) ? text : `/${text}`
);

function isSocketUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && ["ws:", "wss:"].includes(url.protocol) && !url.username && !url.hash;
}

export const rosSchema: z.ZodType<RosSettings> = fields({
  url: z.string().trim().refine(isSocketUrl, "must be ws://HOST:PORT"),
  odom: name.default("/odom"),
  scan: name.default("/scan"),
  cmd: name.default("/nav_cmd_vel"),
  stamped: z.boolean().default(false),
  speedScale: z.number().positive().max(100).default(1),
  reset: name.optional(),
  waitS: z.number().positive().max(3600).default(10),
  staleS: z.number().positive().max(10).default(0.3),
});
