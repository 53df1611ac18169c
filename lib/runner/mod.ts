export * from "./agents.ts";
export * from "./runner.ts";
export { Attempts } from "./caller.ts";
