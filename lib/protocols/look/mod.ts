/** Code explores and proposes things from depth alone, and a judge says whether each is what is asked for. */

export { cropOf } from "./crop.ts";
export { judgeByLabel } from "./labels.ts";
export * from "./looker.ts";
export { modelJudge } from "./model_judge.ts";
export { kindsFor } from "./request.ts";
