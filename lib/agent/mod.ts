/** The interface that every agent implements, and nothing else. */

export * from "./types.ts";
export type { Channel, Channels, Frame, Goal, Observation, Place, Segments } from "../sensors/mod.ts";
