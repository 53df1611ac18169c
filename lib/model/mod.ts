export * from "./call.ts";
export * from "./endpoint.ts";
export * from "./reply.ts";
export * from "./request.ts";
export * from "./transport.ts";
export type * from "./types.ts";
export * from "./verdict.ts";
export * from "./images.ts";
export * from "./png.ts";
