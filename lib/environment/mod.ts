/** A world, a task and the senses, behind `reset` and `step`. */

export * from "./environment.ts";
export { RecordedWorld } from "./recorded_world.ts";
