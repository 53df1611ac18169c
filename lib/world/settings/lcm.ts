import { isIPv4 } from "node:net";
import { z } from "zod";
import { fields } from "../../input/mod.ts";
import { framing, type Settled, socketUrl, speedScale, staleS, waitS } from "./fields.ts";
import type { RosOptions } from "./ros.ts";

/** How to reach a dimos stack on its LCM bus. */
export interface LcmOptions extends Pick<RosOptions, "frame" | "anchor" | "speedScale" | "waitS" | "staleS"> {
  /** `udpm://GROUP:PORT`, or `udp://HOST:PORT` for unicast. By default `LCM_DEFAULT_URL`, or else LCM's usual bus. */
  readonly url?: string;
  /** The channel of its PoseStamped or Odometry. By default `/odom`. */
  readonly odom?: string;
  /** The channel for commands. By default `/nav_cmd_vel`. */
  readonly cmd?: string;
}

/** How to reach DimSim's bridge. */
export interface DimsimOptions extends Pick<RosOptions, "waitS" | "staleS"> {
  /** `ws://HOST:PORT`, or the address of its page. */
  readonly url: string;
}

export type LcmSettings = Settled<LcmOptions, "frame" | "anchor">;
export type DimsimSettings = Settled<DimsimOptions>;

const DEFAULT_LCM_URL = "udpm://239.255.76.67:7667?ttl=0";

function isBusUrl(text: string): boolean {
  const url = URL.parse(text);
  const ttl = url?.searchParams.get("ttl") ?? "0";
  return url !== null && ["udpm:", "udp:"].includes(url.protocol) && isIPv4(url.hostname) && /^\d+$/.test(ttl) &&
    Number(ttl) < 256;
}

const channel = z.string().trim().regex(/^[!-~]{1,63}$/, "must be an LCM channel, such as /odom");

export const lcmSchema: z.ZodType<LcmSettings> = fields({
  url: z.preprocess(
    // A flag with no value is read as true.
    (url) => url === undefined || url === true ? Deno.env.get("LCM_DEFAULT_URL") || DEFAULT_LCM_URL : url,
    z.string().trim().refine(isBusUrl, "must be udpm://GROUP:PORT or udp://ADDRESS:PORT"),
  ),
  odom: channel.default("/odom"),
  cmd: channel.default("/nav_cmd_vel"),
  speedScale,
  waitS,
  staleS: staleS.default(0.3),
  ...framing,
});

export const dimsimSchema: z.ZodType<DimsimSettings> = fields({
  url: z.string().trim().transform((url) => url.replace(/^http/i, "ws")).pipe(socketUrl),
  waitS,
  // Its physics shares a thread with its lidar, and pauses on a busy machine.
  staleS: staleS.default(0.5),
});
