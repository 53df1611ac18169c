/** What an agent asks a model and what it gets back. Nothing here reaches a server: `backends/` does that. */

export * from "./address.ts";
export * from "./answers.ts";
export * from "./attempt.ts";
export * from "./conversation.ts";
export * from "./images.ts";
export * from "./parameter_changes.ts";
export * from "./png.ts";
export * from "./prices.ts";
export * from "./request.ts";
export * from "./settings.ts";
export * from "./tokens.ts";
export type * from "./types.ts";
export * from "./weights.ts";
export * from "./instructions.ts";
export * from "./pictures.ts";
export * from "./services.ts";
