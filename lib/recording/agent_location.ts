import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { Arm, Manifest } from "./manifest.ts";

export function portablePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/");
}

/** Where an arm's file is on this machine: where the user has just `named` it, beside the run, or beside the user. */
export function findAgentFile(runPath: string, arm: Arm, named: ReadonlyMap<string, string>): string | undefined {
  if (arm.file === undefined) return undefined;
  const besideRun = resolve(runPath, arm.file);
  const places = [named.get(arm.agent), besideRun, arm.projectFile && resolve(arm.projectFile)];
  return places.find((place) => place && existsSync(place)) ?? besideRun;
}

/** Options that keep a bundled agent as it was in the release that began the run. */
export function pinnedOptions({ versions }: Manifest, { agent, file }: Arm): Arm["options"] {
  const isFirstPolicy = versions.naveval?.startsWith("0.1.") && agent === "typesafe_policy" && file === undefined;
  return isFirstPolicy ? { controller: "upstream", movers: false } : {};
}

/** The manifest with its agents' absolute paths made relative to a run folder, so that the run can be moved. */
export function relativeTo(runPath: string, manifest: Manifest): Manifest {
  const arms = manifest.arms.map((arm) =>
    arm.file === undefined ? arm : { ...arm, file: portablePath(runPath, arm.file) }
  );
  return { ...manifest, arms };
}
