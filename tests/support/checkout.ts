import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT, tempDir } from "./files.ts";
import { finish } from "./run.ts";

export const exec = (cwd, program, args, env = {}) =>
  finish(
    new Deno.Command(program, {
      args,
      cwd,
      env: { INIT_CWD: cwd, NO_COLOR: "1", ...env },
      stdout: "piped",
      stderr: "piped",
    }).spawn(),
  );

/** Makes a folder a git repository with one commit, and gives a way to run git there. */
export async function commitAll(dir) {
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  const git = (...args) => exec(dir, "git", [...settings.flatMap((setting) => ["-c", setting]), ...args]);
  await git("init", "-q");
  await git("add", ".");
  await git("commit", "-qm", "Base", "--allow-empty");
  return git;
}

/** A copy of the source in a git repository of its own. */
export async function checkout() {
  const dir = tempDir();
  for (
    const name of [
      "lib",
      ".github",
      "agents",
      "suites",
      "scenes",
      "mod.ts",
      "deno.json",
      "deno.lock",
      "package.json",
      "README.md",
      ".gitignore",
    ]
  ) {
    if (existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(dir, name), { recursive: true });
  }
  const git = await commitAll(dir);
  return { dir, git, task: (...args) => exec(dir, Deno.execPath(), ["task", "-q", ...args]) };
}
