/** A chat model that drives by calling tools. */

export { toolOptions, toolPolicy } from "./loop.ts";
export { CLIENT_LEFT } from "./prompt.ts";
export { channelsFor } from "./view.ts";
