import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder that holds naveval itself. */
export const ROOT: string = resolve(fileURLToPath(new URL("../../..", import.meta.url)));

const DESCRIBE = ["describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"];

/** What git prints in a folder; undefined if it fails, or without git or the permission to run it. */
function gitIn(cwd: string, args: string[]): string | undefined {
  try {
    if (Deno.permissions.querySync({ name: "run", command: "git" }).state !== "granted") return undefined;
    // Deno refuses to pass on variables such as LD_LIBRARY_PATH, which every ROS shell has.
    const env = { PATH: Deno.env.get("PATH") ?? "", HOME: Deno.env.get("HOME") ?? "" };
    const { success, stdout } = new Deno.Command("git", { args, cwd, clearEnv: true, env }).outputSync();
    return success ? new TextDecoder().decode(stdout) : undefined;
  } catch {
    return undefined;
  }
}

/** What git prints about naveval's own checkout; undefined for an installed copy. */
export function git(...args: string[]): string | undefined {
  return gitIn(ROOT, ["--git-dir=.git", ...args]);
}

let ownRevision: string | null | undefined;

/** Asked once, as the code that runs is that which was loaded. */
export function gitRevision(): string | null {
  if (ownRevision === undefined) ownRevision = git(...DESCRIBE)?.trim() ?? null;
  return ownRevision;
}

/** The revision of the repository that holds a folder of the user's. */
export function projectRevision(folder: string): string | null {
  return gitIn(folder, DESCRIBE)?.trim() ?? null;
}
