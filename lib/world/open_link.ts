import type { LinkHooks, RobotLink } from "./robot_link.ts";
import type { LinkSettings } from "./settings/mod.ts";

/** Each link is loaded only when it is used, since roslib is slow to load. */
export async function openLink({ ros, lcm, dimsim }: LinkSettings, hooks: LinkHooks): Promise<RobotLink> {
  if (ros) return new (await import("./ros/bridge.ts")).Bridge(ros, hooks);
  if (lcm) return new (await import("./lcm/lcm_link.ts")).LcmLink(lcm, hooks);
  return new (await import("./lcm/dimsim_link.ts")).DimsimLink(dimsim!, hooks);
}
