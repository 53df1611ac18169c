/** Whole runs: planning, running, resuming, regrading, merging and replaying them. */

export * from "./analysis.ts";
export { checkTasks } from "./check_task.ts";
export * from "./doctor.ts";
export * from "./plan/estimate.ts";
export { addBaselines, evaluate, forecast } from "./evaluate.ts";
export { gateOffences } from "./gate.ts";
export { ROOT } from "./plan/git.ts";
export * from "./merge.ts";
export {
  collectList,
  type Flag,
  FLAG_GROUPS,
  type FlagGroup,
  flagsOf,
  type OptionSpec,
  readFrameSize,
} from "./options/option.ts";
export { pickModels, readModelsFile } from "./options/models.ts";
export { type EvaluateOptions, OPTION_SPECS, type RunProgress } from "./options/options.ts";
export { VERSION } from "./plan/plan.ts";
export { type Evaluation, grade, regrade } from "./regrade.ts";
export * from "./replay.ts";
export * from "./plan/suites.ts";
export { loadTaskFiles } from "./plan/task_files.ts";
export { explainRun } from "./explain_run.ts";
export { importDrives } from "./import_drives.ts";
export * from "./ask_again.ts";
