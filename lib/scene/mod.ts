/** The scene format: its types and validation, robot limits, and the obstacle layout built from it. */

export * from "./body.ts";
export * from "./ids.ts";
export * from "./layout.ts";
export * from "./limits.ts";
export * from "./parse.ts";
export * from "./robots.ts";
export { folderIdSchema, frameSizeSchema, robotSchema, targetSchema } from "./schema.ts";
export * from "./text.ts";
export type * from "./types.ts";
export * from "./suite.ts";
export * from "./items.ts";
export * from "./neighbours.ts";
