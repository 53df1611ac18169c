import type { z } from "zod";
import {
  type DimsimOptions,
  dimsimSchema,
  type DimsimSettings,
  type LcmOptions,
  lcmSchema,
  type LcmSettings,
  type RosOptions,
  rosSchema,
  type RosSettings,
} from "../../world/settings/mod.ts";
import { type FieldFlags, type OptionSpec, readNumber } from "./option.ts";

function timingFlags(link: string, staleS: number): FieldFlags {
  return {
    waitS: [
      `--${link}-wait <s>`,
      "how long to wait for the link, a pose or a reset, up to 3600 s (default: 10)",
      readNumber,
    ],
    staleS: [
      `--${link}-stale <s>`,
      `stop the robot when its pose is older than this, up to 10 s (default: ${staleS})`,
      readNumber,
    ],
  };
}

function stackFlags(link: string): FieldFlags {
  return {
    frame: [`--${link}-frame <name>`, "the name of the scene's frame (default: map or world)"],
    anchor: [`--${link}-anchor`, "take the robot to stand at the case's start, whatever its odometry reads"],
    speedScale: [`--${link}-speed-scale <x>`, "multiply every command by this, up to 100 (default: 1)", readNumber],
    ...timingFlags(link, 0.3),
  };
}

/** The options of `evaluate()` that put an external robot in the simulator's place. */
export const LINK_OPTIONS = {
  ros: {
    schema: (rosSchema as z.ZodType<RosSettings, RosOptions>).optional(),
    group: "link",
    flags: {
      url: ["--ros <ws://host:port>", "drive the requested arms through rosbridge, in real time"],
      odom: ["--ros-odom <topic>", "the Odometry or PoseStamped topic (default: /odom)"],
      scan: [
        "--ros-scan <topic>",
        "the LaserScan topic; if it is silent, scans are cast from the scene (default: /scan)",
      ],
      cmd: ["--ros-cmd <topic>", "the topic for velocity commands (default: /nav_cmd_vel)"],
      stamped: ["--ros-stamped", "send TwistStamped rather than Twist"],
      reset: ["--ros-reset <service>", "a service to call before each episode"],
      ...stackFlags("ros"),
    },
    stored: "fixed",
  },
  lcm: {
    schema: (lcmSchema as z.ZodType<LcmSettings, LcmOptions>).optional(),
    group: "link",
    flags: {
      url: [
        "--lcm [url]",
        "drive a dimos stack on its LCM bus (default: LCM_DEFAULT_URL, or udpm://239.255.76.67:7667?ttl=0)",
      ],
      odom: ["--lcm-odom <channel>", "the PoseStamped or Odometry channel (default: /odom)"],
      cmd: ["--lcm-cmd <channel>", "the channel for velocity commands (default: /nav_cmd_vel)"],
      ...stackFlags("lcm"),
    },
    stored: "fixed",
  },
  dimsim: {
    schema: (dimsimSchema as z.ZodType<DimsimSettings, DimsimOptions>).optional(),
    group: "link",
    flags: {
      url: ["--dimsim <ws://host:port>", "drive DimSim itself, putting its robot at each case's start"],
      ...timingFlags("dimsim", 0.5),
    },
    stored: "fixed",
  },
} satisfies Record<string, OptionSpec>;
