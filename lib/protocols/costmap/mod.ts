export * from "./commands.ts";
export * from "./costmap.ts";
export * from "./navigator.ts";
export * from "./scorer.ts";
