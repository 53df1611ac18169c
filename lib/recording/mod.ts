/** The run folder, written and read. */

export * from "./conditions.ts";
export * from "./episode_folder.ts";
export { pictureFilesOf } from "./chat_pictures.ts";
export * from "./lines.ts";
export * from "./manifest.ts";
export * from "./run_folder.ts";
export * from "./agent_location.ts";
export * from "./json_lines.ts";
export * from "./recording_writer.ts";
export * from "./damage.ts";
export * from "./instructions.ts";
export * from "./attempts.ts";
export * from "./run_plan.ts";
export * from "./task_entry.ts";
