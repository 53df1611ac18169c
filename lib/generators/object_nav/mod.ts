/** Makes ObjectNav cases. It loads the camera's furniture, so a command imports it only when it needs it. */

export * from "./cases.ts";
export * from "./homes.ts";
