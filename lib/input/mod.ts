/** Reads and checks what users give, and words the errors. */

export * from "./modules.ts";
export * from "./errors.ts";
export * from "./files.ts";
export * from "./validate.ts";
export * from "./guards.ts";
export * from "./hash.ts";
export * from "./shaped.ts";
