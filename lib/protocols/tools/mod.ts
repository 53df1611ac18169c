/** A chat model that drives by calling tools. */

export { toolOptions, toolPolicy } from "./loop.ts";
export { channelsFor } from "./view.ts";
