import { relative } from "node:path";

/** A path as the user would type it. */
export function shortPath(path: string): string {
  const near = relative(Deno.cwd(), path);
  return near.startsWith("..") ? path : near || ".";
}

/** Quoted where it must be for a shell to take it as it is. */
export function shellWord(text: string): string {
  if (/^[\w./@+=-]+$/.test(text)) return text;
  if (Deno.build.os === "windows" || !/[$`\\!"]/.test(text)) return `"${text}"`;
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** What stands before a command's name, as it is typed where naveval was started. */
export function programName(): string {
  const isTask = Deno.env.has("INIT_CWD") && Deno.env.get("npm_config_user_agent")?.startsWith("deno");
  return isTask && !import.meta.url.includes("/.naveval/") ? "deno task" : "naveval";
}

export function resumeCommand(dir: string): string {
  return `${programName()} eval --resume --out ${shellWord(dir)}`;
}
