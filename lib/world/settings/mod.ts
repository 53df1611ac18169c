/** How each kind of external robot is reached. It opens no link, so a run folder can be read without one. */

import type { DimsimSettings, LcmSettings } from "./lcm.ts";
import type { RosSettings } from "./ros.ts";

export * from "./lcm.ts";
export * from "./ros.ts";

/** The ways of reaching an external robot. A run uses at most one. */
export interface LinkSettings {
  readonly ros?: RosSettings;
  readonly lcm?: LcmSettings;
  readonly dimsim?: DimsimSettings;
}

export const LINK_KINDS = ["ros", "lcm", "dimsim"] as const;

export function linkKindOf(settings: LinkSettings): typeof LINK_KINDS[number] | undefined {
  return LINK_KINDS.find((kind) => settings[kind]);
}
