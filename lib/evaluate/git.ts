import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder that holds naveval itself. */
export const ROOT: string = resolve(fileURLToPath(new URL("../..", import.meta.url)));

/** What git prints about naveval's own checkout; undefined outside one, or without git or the permission to run it. */
export function git(...args: string[]): string | undefined {
  try {
    if (Deno.permissions.querySync({ name: "run", command: "git" }).state !== "granted") return undefined;
    // Deno refuses to pass on variables such as LD_LIBRARY_PATH, which every ROS shell has.
    const env = { PATH: Deno.env.get("PATH") ?? "", HOME: Deno.env.get("HOME") ?? "" };
    const { success, stdout } = new Deno.Command("git", {
      args: ["--git-dir=.git", ...args],
      cwd: ROOT,
      clearEnv: true,
      env,
    }).outputSync();
    return success ? new TextDecoder().decode(stdout) : undefined;
  } catch {
    return undefined;
  }
}

export function gitRevision(): string | null {
  return git("describe", "--always", "--dirty", "--abbrev=40", "--exclude=*")?.trim() ?? null;
}
