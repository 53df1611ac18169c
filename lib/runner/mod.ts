export * from "./agents.ts";
export { Attempts } from "./attempts.ts";
export { breathe } from "./breathe.ts";
export { modelCaller, openLine, requireTrace, twinCaller } from "./caller.ts";
export { recordAnswers } from "./pilot.ts";
export * from "./rehearse.ts";
export { replayEpisode } from "./replay.ts";
export * from "./runner.ts";
export type { Spectator } from "./spectator.ts";
