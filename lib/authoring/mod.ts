export * from "./check_case.ts";
export { importDetections } from "./importers/detections.ts";
export * from "./suite.ts";
