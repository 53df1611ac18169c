/** The protocol of `typesafe_costmap`: the model reads a local costmap and picks one of 24 commands. */

export { type CostmapOptions, costmapPolicy } from "./decoder.ts";
export { EVIDENCE } from "./questions.ts";
export { twin } from "./twin.ts";
