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
import { type Flag, type OptionSpec, readNumber } from "./option.ts";

function timingFlags(link: string, staleS: number): Flag[] {
  return [
    {
      syntax: `--${link}-wait <s>`,
      help: "how long to wait for the link, a pose or a reset (default: 10)",
      field: "waitS",
      read: readNumber,
    },
    {
      syntax: `--${link}-stale <s>`,
      help: `stop the robot when its pose is older than this (default: ${staleS})`,
      field: "staleS",
      read: readNumber,
    },
  ];
}

function stackFlags(link: string): Flag[] {
  return [
    { syntax: `--${link}-frame <name>`, help: "the name of the scene's frame (default: map or world)", field: "frame" },
    {
      syntax: `--${link}-anchor`,
      help: "take the robot to stand at the case's start, whatever its odometry reads",
      field: "anchor",
    },
    {
      syntax: `--${link}-speed-scale <x>`,
      help: "multiply every command by this (default: 1)",
      field: "speedScale",
      read: readNumber,
    },
    ...timingFlags(link, 0.3),
  ];
}

/** The options of `evaluate()` that put an external robot in the simulator's place. */
export const LINK_OPTIONS = {
  /** Drives the requested arms through rosbridge. */
  ros: {
    schema: (rosSchema as z.ZodType<RosSettings, RosOptions>).optional(),
    group: "link",
    flags: [
      {
        syntax: "--ros <ws://host:port>",
        help: "drive the requested arms through rosbridge, in real time",
        field: "url",
      },
      { syntax: "--ros-odom <topic>", help: "the Odometry or PoseStamped topic (default: /odom)", field: "odom" },
      {
        syntax: "--ros-scan <topic>",
        help: "the LaserScan topic; if it is silent, scans are cast from the scene (default: /scan)",
        field: "scan",
      },
      { syntax: "--ros-cmd <topic>", help: "the topic for velocity commands (default: /nav_cmd_vel)", field: "cmd" },
      { syntax: "--ros-stamped", help: "send TwistStamped rather than Twist", field: "stamped" },
      { syntax: "--ros-reset <service>", help: "a service to call before each episode", field: "reset" },
      ...stackFlags("ros"),
    ],
    stored: "fixed",
  },
  /** Drives them on a dimos stack's LCM bus. */
  lcm: {
    schema: (lcmSchema as z.ZodType<LcmSettings, LcmOptions>).optional(),
    group: "link",
    flags: [
      {
        syntax: "--lcm [url]",
        help: "drive a dimos stack on its LCM bus (default: LCM_DEFAULT_URL, or udpm://239.255.76.67:7667?ttl=0)",
        field: "url",
      },
      { syntax: "--lcm-odom <channel>", help: "the PoseStamped or Odometry channel (default: /odom)", field: "odom" },
      {
        syntax: "--lcm-cmd <channel>",
        help: "the channel for velocity commands (default: /nav_cmd_vel)",
        field: "cmd",
      },
      ...stackFlags("lcm"),
    ],
    stored: "fixed",
  },
  /** Drives them in DimSim, from each case's start. */
  dimsim: {
    schema: (dimsimSchema as z.ZodType<DimsimSettings, DimsimOptions>).optional(),
    group: "link",
    flags: [
      {
        syntax: "--dimsim <ws://host:port>",
        help: "drive DimSim itself, putting its robot at each case's start",
        field: "url",
      },
      ...timingFlags("dimsim", 0.5),
    ],
    stored: "fixed",
  },
} satisfies Record<string, OptionSpec>;
