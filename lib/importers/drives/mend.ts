import type { Pose } from "../../geometry/mod.ts";
import type { Scene } from "../../scene/mod.ts";
import { apartM, type Heading, JUMP_M, type RecordedDrive } from "./drive.ts";
import { withoutDropouts } from "./dropouts.ts";
import { withLatePlacing } from "./gaps.ts";
import { checkHeadingJumps, checkHeadings, withoutHeadingJumps, withYaws } from "./headings.ts";
import { withoutJumps } from "./jumps.ts";

/** Takes a tracker's faults out of a drive, and names each in a warning. It refuses headings that are in doubt. */
export function mendDrive(
  given: RecordedDrive,
  robot: Scene["robot"],
  { heading, start }: { heading?: Heading; start?: Pose } = {},
): RecordedDrive {
  const { samples, originCount = samples.length } = given;
  let drive = withYaws({ ...given, originCount, startS: samples[0].timeS }, heading ?? "yaw");
  // A first pose at the case's start is no guess of a localizer that has yet to find the robot.
  const isStartTrue = start !== undefined && apartM(samples[0], start) < JUMP_M;
  drive = withoutDropouts(drive, robot.maxSpeedMps, isStartTrue);
  drive = withoutJumps(isStartTrue ? drive : withLatePlacing(drive), robot.maxSpeedMps);
  drive = withoutHeadingJumps(drive, robot.maxTurnRadps);
  if (heading === undefined) {
    checkHeadings(drive);
    checkHeadingJumps(drive, robot.maxTurnRadps);
  }
  return { ...drive, lostEndS: samples.at(-1)!.timeS - drive.samples.at(-1)!.timeS };
}
