/** After VLMnav (Goetting et al., 2024): the model steers by arrows on the frame, and code drives each leg. */

export * from "./choosers.ts";
export * from "./policy.ts";
export * from "./types.ts";
