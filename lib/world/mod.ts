export { Simulator } from "./simulator.ts";
export type * from "./world.ts";
