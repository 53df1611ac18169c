/** Finds where a model goes wrong, and prices each mistake by driving its twin with it. */

export * from "./findings/mod.ts";
export { explainArm, type TrialRunner } from "./prices.ts";
export { runTrial, type Trial, type TrialScore } from "./trial.ts";
