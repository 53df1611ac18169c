import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { quote, sha256 } from "../input/mod.ts";
import type { Arm, Manifest } from "./manifest.ts";

/** Where an arm's file is on this machine. */
export interface AgentLocation {
  readonly file?: string;
  /** Why it is not to be loaded, and what the user can do about that. */
  readonly refusal?: string;
}

export type LocatedArm = Arm & AgentLocation;

export function portablePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/");
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The folders that hold a path, from the nearest. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

/** Tells a file's folder from any copy of it. It survives a move, and cannot be worked out on another machine. */
export function folderIdOf(file: string): string {
  const { ino, birthtimeMs } = statSync(dirname(file));
  return sha256(`${ino} ${birthtimeMs}`).slice(0, 16);
}

/** The flag that names a file, as a shell takes it, whatever a stranger has called the file. */
function flagFor(what: string, file: string): string {
  const path = isWithin(Deno.cwd(), file) ? `./${portablePath(Deno.cwd(), file)}` : file;
  return `--${what} ${/^[\w./@+=-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`}`;
}

/** What a run has kept of one of a user's files. */
export interface KeptFile {
  readonly name: string;
  readonly file: string;
  readonly projectFile?: string;
  readonly folderId?: string;
  readonly copy?: string;
}

/** A file is trusted where the user has just `named` it, or in the very folder that held it when the run began. */
export function locateFile(runPath: string, what: "agent" | "task", kept: KeptFile, named?: string): AgentLocation {
  if (named && existsSync(named)) return { file: named };
  const recorded = resolve(runPath, kept.file);
  const found = [recorded, ...kept.projectFile ? [resolve(kept.projectFile)] : []].filter((file) => existsSync(file));
  const own = found.find((file) => folderIdOf(file) === kept.folderId);
  if (own) return { file: own };
  const start = `Cannot load the ${what} ${quote(kept.name)}`;
  const remedy = (file: string): string => `If you have read it and trust it, add ${flagFor(what, file)}`;
  const [stranger] = found;
  if (stranger) {
    return { file: stranger, refusal: `${start} as its file may have come with the run. ${remedy(stranger)}` };
  }
  const copy = kept.copy && join(runPath, kept.copy);
  if (!copy || !existsSync(copy)) return { file: recorded };
  const problem = `${quote(recorded)} does not exist, and the run's copy is never run unasked`;
  return { file: recorded, refusal: `${start} as ${problem}. ${remedy(copy)}` };
}

/** Options that keep a bundled agent as it was in the release that began the run. */
export function pinnedOptions({ versions }: Manifest, { agent, file }: Arm): Arm["options"] {
  const isFirstPolicy = versions.naveval?.startsWith("0.1.") && agent === "typesafe_policy" && file === undefined;
  return isFirstPolicy ? { controller: "upstream", movers: false } : {};
}

/** The manifest with its agents' absolute paths made relative to a run folder, so that the run can be moved. */
export function relativeTo(runPath: string, manifest: Manifest): Manifest {
  const arms = manifest.arms.map(({ refusal: _refusal, ...arm }: LocatedArm) =>
    arm.file === undefined ? arm : { ...arm, file: portablePath(runPath, arm.file) }
  );
  const tasks = manifest.tasks?.map((task) => ({ ...task, file: portablePath(runPath, resolve(runPath, task.file)) }));
  return { ...manifest, arms, tasks };
}
