import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { ROOT } from "../evaluate/plan/git.ts";
import { messageOf } from "../input/errors.ts";
import { readText } from "../input/files.ts";

/**
 * Takes up the user's folder and `.env`, and returns what kept any `.env` from being read. `deno task` starts in the
 * checkout, and names the user's folder in INIT_CWD.
 */
export function enterUsersFolder(): string[] {
  const problems: string[] = [];
  const startedIn = Deno.cwd();
  const isTask = startedIn === ROOT;
  if (isTask) Deno.chdir(Deno.env.get("INIT_CWD") ?? startedIn);
  for (const folder of new Set([Deno.cwd(), startedIn])) {
    const file = join(folder, ".env");
    // Python users often keep a virtual environment under this name.
    if (!existsSync(file) || !Deno.statSync(file).isFile) continue;
    try {
      for (const [name, value] of Object.entries(parseEnv(readText(file)))) {
        if (/^\w+$/.test(name) && value && !Deno.env.get(name)) Deno.env.set(name, value);
      }
    } catch (error) {
      problems.push(`${messageOf(error)}. Any key in it is not used`);
    }
  }
  return problems;
}
