/** Reads drives that were recorded elsewhere: ROS bags and CSV files. */

export { anchorAt, checkFrame } from "./frame.ts";
export { recordingOf } from "./to_recording.ts";
export { readDrive } from "./read_drive.ts";
export { placeText, type RecordedDrive } from "./drive.ts";
export { speedWarnings, withoutJumps } from "./jumps.ts";
