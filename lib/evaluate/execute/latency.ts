import type { Context } from "../../agent/mod.ts";
import { usesServer } from "../../model/mod.ts";
import {
  type EpisodeKey,
  latencyOfArm,
  medianLatencyS,
  type Recording,
  type RunFolder,
  sharesConditions,
} from "../../recording/mod.ts";

/**
 * An episode's latency. Under `measured`, an arm with no server gets the median of the model's episode,
 * and is undefined until that has a score.
 */
export function latencyOf(run: RunFolder, key: EpisodeKey): Context["latencyS"] | undefined {
  const { arms, options } = run.manifest;
  const arm = run.arm(key.arm);
  const latency = latencyOfArm(arm, options);
  if (latency !== "measured" || usesServer(arm)) return latency;
  const models = arms.filter((other) => usesServer(other) && !other.blindOf && sharesConditions(arm, other));
  const own = models.filter(({ twin }) => twin === key.arm);
  const recordings = (own.length > 0 ? own : models).map(({ name }) =>
    run.episode({ ...key, arm: name }).readRecording()
  );
  if (recordings.some((recording) => !recording || recording.end.reason === "error")) return undefined;
  return medianLatencyS(recordings as Recording[]);
}
