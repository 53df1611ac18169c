export * from "./check_case.ts";
export { importDetections } from "./importers/detections.ts";
export * from "./suite.ts";
export type { Imported, ImportOptions } from "./importers/imported.ts";
export { openScene } from "./open_scene.ts";
export * from "./home.ts";
export * from "./make_cases.ts";
