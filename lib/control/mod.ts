/** What agents share: steering, path following and latency compensation. Nothing here knows a route. */

export { Arrival } from "./arrival.ts";
export * from "./latency_compensator.ts";
export { PathFollower } from "./path_follower.ts";
export * from "./steering.ts";
export { VirtualHeading } from "./virtual_heading.ts";
export * from "./controller_option.ts";
export * from "./variant.ts";
export { scoreRollouts } from "./costmap/scorer.ts";
export * from "./picture.ts";
