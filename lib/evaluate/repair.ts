import { join } from "node:path";
import { agentOf } from "../agent_host/mod.ts";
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
import { isShadowed, shadowingArmsOf } from "../runner/mod.ts";
import { Runner } from "./execute/runner.ts";
import { RunStop } from "./execute/stop.ts";
import { parseOptions } from "./options/settings.ts";

/** Whether a scored episode's shadows are absent or damaged. */
export function lacksShadows(folder: EpisodeFolder, recording: Recording | undefined): boolean {
  return recording !== undefined && recording.end.reason !== "error" && !folder.hasShadowsFor(recording);
}

/** Grading runs none of a user's code, and a bundled agent that has changed would cast other shadows. */
async function isAsRecorded(arm: Arm): Promise<boolean> {
  return isBundled(arm) &&
    (await agentOf(arm).catch(() => undefined))?.sourceHash === arm.sourceHash;
}

/** Rebuilds the shadows that can be had again exactly, and names every other damaged file. */
export async function repair(run: RunFolder): Promise<void> {
  const { manifest } = run;
  using stop = new RunStop();
  await using runner = new Runner(run, parseOptions({}), stop);
  for (const key of byScene(manifest.episodes).flat()) {
    const arm = run.arm(key.arm);
    const folder = run.episode(key);
    const recording = folder.readRecording();
    folder.warnOfDamagedFiles(recording);
    if (!hasAgent(arm) || !isShadowed(manifest, arm) || !lacksShadows(folder, recording)) continue;
    const file = quote(join(folder.path, "shadows.jsonl"));
    const canRebuild = (await Promise.all([arm, ...shadowingArmsOf(manifest, arm)].map(isAsRecorded))).every(Boolean);
    if (canRebuild) await runner.shadow([key]);
    warnOfDamage(
      canRebuild
        ? `Rebuilt ${file}, which was missing or damaged`
        : `${file} is missing or damaged, so the agreement figures leave its episode out; eval --resume rebuilds it`,
    );
  }
}
