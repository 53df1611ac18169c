import { join } from "node:path";
import type { AgentHost } from "../agent_host/mod.ts";
import { quote } from "../input/mod.ts";
import {
  type Arm,
  byScene,
  type EpisodeFolder,
  hasAgent,
  isBundled,
  type Recording,
  type RunFolder,
  warnOfDamage,
} from "../recording/mod.ts";
import { isShadowed, shadowingArmsOf, writeShadows } from "./execute/shadows.ts";
import { openHost } from "./options/settings.ts";

/** Whether a scored episode's shadows are absent or damaged. */
export function lacksShadows(folder: EpisodeFolder, recording: Recording | undefined): boolean {
  return recording !== undefined && recording.end.reason !== "error" && !folder.hasShadowsFor(recording);
}

/** Grading runs none of a user's code, and a bundled agent that has changed would cast other shadows. */
async function isAsRecorded(arm: Arm, host: AgentHost): Promise<boolean> {
  return isBundled(arm) &&
    (await host.agentOf(arm).catch(() => undefined))?.sourceHash === arm.sourceHash;
}

/**
 * `grade` and `report` rebuild a damaged `shadows.jsonl` if the bundled agents that wrote it are unchanged. Otherwise
 * its episode is left out of the agreement figures until a resume rebuilds it. Other damaged files are named. A resume
 * asks again for a damaged response, and no score depends on a request or a picture.
 *
 * @reference Runs
 */
export async function repair(run: RunFolder): Promise<void> {
  const { manifest } = run;
  await using host = openHost();
  let isCutShort = manifest.stopped === undefined ? undefined : true;
  for (const key of byScene(manifest.episodes).flat()) {
    const arm = run.arm(key.arm);
    const folder = run.episode(key);
    const recording = folder.readRecording();
    folder.warnOfDamagedFiles(recording);
    if (!hasAgent(arm) || !isShadowed(manifest, arm) || !lacksShadows(folder, recording)) continue;
    const file = quote(join(folder.path, "shadows.jsonl"));
    const involved = [arm, ...shadowingArmsOf(manifest, arm)];
    const canRebuild = (await Promise.all(involved.map((one) => isAsRecorded(one, host)))).every(Boolean);
    // Shadows are cast after the driving, so a run that stopped first has lost nothing.
    isCutShort ??= manifest.episodes.some((one) => !run.episode(one).readRecording());
    const wasNeverWritten = isCutShort && !folder.hasShadows;
    if (canRebuild) await writeShadows(run, key, host);
    if (wasNeverWritten) continue;
    warnOfDamage(
      canRebuild
        ? `Rebuilt ${file}, which was missing or damaged`
        : `${file} is missing or damaged, so the agreement figures leave its episode out; eval --resume rebuilds it`,
    );
  }
}
