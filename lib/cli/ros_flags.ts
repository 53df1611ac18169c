import type { Command, OptionValues } from "@commander-js/extra-typings";
import type { EvaluateOptions } from "../evaluate/mod.ts";
import { badInput } from "../input/mod.ts";
import { numberFrom } from "./flags.ts";

export type RosFlags = {
  ros?: string;
  rosOdom?: string;
  rosScan?: string;
  rosCmd?: string;
  rosStamped?: true;
  rosSpeedScale?: number;
  rosReset?: string;
  rosWait?: number;
  rosStale?: number;
};

export function withRosFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & RosFlags> {
  command.optionsGroup("An outside robot:")
    .option("--ros <ws://host:port>", "drive the requested arms through rosbridge, on the wall clock")
    .option("--ros-odom <topic>", "Odometry or PoseStamped, in the scene's frame (default: /odom)")
    .option("--ros-scan <topic>", "LaserScan; with none, scans are cast from the scene (default: /scan)")
    .option("--ros-cmd <topic>", "where commands go (default: /nav_cmd_vel)")
    .option("--ros-stamped", "send TwistStamped rather than Twist")
    .option("--ros-speed-scale <x>", "multiplies every command (default: 1)", numberFrom(0.001))
    .option("--ros-reset <service>", "a service to call before each episode")
    .option("--ros-wait <s>", "seconds to wait for the link, odometry or a reset (default: 10)", numberFrom(0.01))
    .option("--ros-stale <s>", "the age at which a pose stops the robot (default: 0.3)", numberFrom(0.01));
  return command as Command<Args, Flags & RosFlags>;
}

export function rosOptions(flags: RosFlags): EvaluateOptions["ros"] {
  const { ros: url, rosOdom: odom, rosScan: scan, rosCmd: cmd, rosStamped: stamped, rosReset: reset } = flags;
  const given = {
    odom,
    scan,
    cmd,
    stamped,
    reset,
    speedScale: flags.rosSpeedScale,
    waitS: flags.rosWait,
    staleS: flags.rosStale,
  };
  if (url !== undefined) return { url, ...given };
  if (Object.values(given).every((value) => value === undefined)) return undefined;
  throw badInput(new TypeError("Cannot use a --ros-... flag as --ros must name the bridge: it is missing"));
}
