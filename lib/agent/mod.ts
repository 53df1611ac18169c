/** The interface that every agent implements, and nothing else. */

export * from "./types.ts";
export type { Channel, Channels, Goal, Observation, Place } from "../sensors/mod.ts";
