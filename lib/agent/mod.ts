export { Follower } from "./follower.ts";
export { Heading } from "./heading.ts";
export * from "./steering.ts";
export * from "./types.ts";
export * from "./instructions.ts";
export * from "./pace.ts";
