import { norm, round, toBody, wrapRad } from "../../geometry/mod.ts";
import type { Recording, Step } from "../../recording/mod.ts";
import { apartM, type RecordedDrive, type Sample, speedMps } from "./drive.ts";
import { withoutJitter } from "./jitter.ts";

/** Within this of its first pose, the robot has not yet set off. */
const STILL_M = 0.2;
const STILL_RAD = 0.2;
/** A longer gap between poses may hide a wait, since some localizers are silent at rest. */
const GAP_S = 1;

/** The part of a gap before a pose that its step did not need, at the speed of the next steps. */
function hiddenWaitS(samples: readonly Sample[], at: number): number {
  const gapS = Math.abs(samples[at].timeS - samples[at - 1].timeS);
  if (gapS <= GAP_S) return 0;
  const nextMps = samples.slice(at + 1, at + 4).map((sample, i) => speedMps(samples[at + i], sample));
  const neededS = apartM(samples[at - 1], samples[at]) / Math.max(0, ...nextMps);
  return neededS < gapS / 2 ? gapS - neededS : 0;
}

/** The time before the robot first moves. Given the poses backward, it is the time after it last does. */
function idleS(samples: readonly Sample[]): number {
  const [first] = samples;
  const moved = samples.findIndex(({ x, y, yawRad }) =>
    norm(x - first.x, y - first.y) > STILL_M || Math.abs(wrapRad(yawRad - first.yawRad)) > STILL_RAD
  );
  return moved < 0 ? 0 : Math.abs(samples[moved - 1].timeS - first.timeS) + hiddenWaitS(samples, moved);
}

/** A drive as a recording that finishes at its last pose. Its commands are the velocities that its poses show. */
export function recordingOf(drive: RecordedDrive): Recording {
  const samples = withoutJitter(drive.samples);
  const steps = samples.map((sample, i): Step => {
    const before = samples[Math.max(0, i - 1)];
    const spanS = sample.timeS - before.timeS || Infinity;
    const [aheadM, leftM] = toBody(before, [sample.x, sample.y]);
    return {
      type: "step",
      timeS: round(sample.timeS - samples[0].timeS, 6),
      pose: [sample.x, sample.y, wrapRad(sample.yawRad)],
      command: [
        round(aheadM / spanS, 3),
        round(leftM / spanS, 3),
        round(wrapRad(sample.yawRad - before.yawRad) / spanS, 3),
      ],
    };
  });
  // A recorder is started before the drive and stopped after it, and that wait is not the robot's.
  const excusedS = round(idleS(samples) + idleS(samples.toReversed()), 6);
  return { steps, decisions: [], end: { type: "end", reason: "finish", attempts: 0, excusedS } };
}
