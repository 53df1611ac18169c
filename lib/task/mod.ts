/** What a case asks: what the agent may be told, when it ends, whether it succeeded, and the shortest way. */

export * from "../sensors/mod.ts";
export * from "./definition.ts";
export type { Leg } from "./legs.ts";
export * from "./object_nav/kinds.ts";
export * from "./object_nav/needs.ts";
export * from "./search/item_table.ts";
export { isKindOf } from "./search/naming.ts";
export { type Need, NEEDS } from "./search/needs.ts";
export { type RecordedStep, type Task, toTaskStep } from "./task.ts";
export * from "./task_of.ts";
export * from "./tasks/mod.ts";
