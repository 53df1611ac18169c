/** What an agent can be told: one file for each channel, and one table of them. */

export { cameraSpecOf } from "../camera/spec.ts";
export { type Frame, loadCamera, type Segments } from "./camera.ts";
export * from "./channels.ts";
export type { Goal } from "./goal.ts";
export { type Place, SearchedPlaces } from "./places.ts";
export { Senses } from "./senses.ts";
export type * from "./sensor.ts";
