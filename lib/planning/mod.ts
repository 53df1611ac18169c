/** What finds routes for agents: the map navigator, the mapless navigator and the local planners. */

export type { NavigationGoal } from "./destination.ts";
export { LocalPlanner } from "./local_planner.ts";
export { MapNavigator } from "./map_navigator.ts";
export { MaplessNavigator } from "./mapless/navigator.ts";
export { PlaceNavigator, tripLimitS } from "./place_navigator.ts";
export { DepthPoints } from "./exploring/depth_points.ts";
export { Explorer } from "./exploring/explorer.ts";
export { type Proposal, Proposer, thingAt } from "./exploring/proposals.ts";
export { SIGHT_M, type Sighting, sightingOf } from "./exploring/sighting.ts";
export { DynamicWindow } from "./dynamic_window.ts";
