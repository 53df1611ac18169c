/** Reads drives that were recorded elsewhere: ROS bags and CSV files. */

export { anchorAt, checkFrame, withSettledFrame } from "./frame.ts";
export { recordingOf } from "./to_recording.ts";
export { readDrive } from "./read_drive.ts";
export { HEADINGS, placeText, type ReadOptions, type RecordedDrive, type Where } from "./drive.ts";
export { withoutGaps } from "./gaps.ts";
export { mendDrive } from "./mend.ts";
export { speedWarnings } from "./jumps.ts";
