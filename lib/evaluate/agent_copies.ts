import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { AgentHost } from "../agent_host/mod.ts";
import { sum } from "../grade/mod.ts";
import { quote } from "../input/mod.ts";
import {
  AGENT_COPIES,
  type AgentFile,
  type Arm,
  folderIdOf,
  foldersAbove,
  isWithin,
  portablePath,
  type RunFolder,
} from "../recording/mod.ts";
import { ROOT } from "./plan/git.ts";
import { mayHoldKey } from "./secrets.ts";

const MAX_FILES = 200;
const MAX_MEGABYTES = 5;
const NAVEVALS_OWN = ["lib", "agents", "suites", "mod.ts", "deno.json"];

/** The files to copy, by their paths in the run. */
export type Copies = ReadonlyMap<string, string>;

function inRealFolder(file: string): string {
  return join(realpathSync(dirname(file)), basename(file));
}

/** An agent's file, and then those that it imports, other than naveval's. */
function filesOf(file: string, sources: readonly string[]): string[] {
  const root = realpathSync(ROOT);
  const imported = sources.map(inRealFolder).filter((one) =>
    !NAVEVALS_OWN.some((name) => isWithin(join(root, name), one))
  );
  return [...new Set([inRealFolder(file), ...imported])];
}

/**
 * A run copies each TypeScript agent with what it imports by a relative path, and each Python agent with the modules of
 * its folder that it imports as it loads. `merge` carries the copies over. Packages, naveval's own files, import maps,
 * weights and other files that the agent opens are left out, and so is an agent of over {@link MAX_FILES} files or
 * {@link MAX_MEGABYTES} MB.
 *
 * @reference Runs
 */
export async function planCopies(
  arms: readonly Arm[],
  host: AgentHost,
  warn?: (message: string) => void,
): Promise<{ agentFiles?: AgentFile[]; copies: Copies }> {
  const agentFiles: AgentFile[] = [];
  const copies = new Map<string, string>();
  for (const [agent, [arm]] of Map.groupBy(arms, ({ agent }) => agent)) {
    if (arm.file === undefined) continue;
    const files = filesOf(arm.file, (await host.agentOf(arm)).sources);
    const folderId = folderIdOf(arm.file);
    if (files.length > MAX_FILES || sum(files.map((file) => statSync(file).size)) > MAX_MEGABYTES * 2 ** 20) {
      warn?.(
        `The run keeps no copy of ${quote(agent)}, whose source is over ${MAX_FILES} files or ${MAX_MEGABYTES} MB`,
      );
      agentFiles.push({ agent, folderId });
      continue;
    }
    const top = foldersAbove(files[0]).find((folder) => files.every((file) => isWithin(folder, file)))!;
    const pathOf = (file: string): string => `${AGENT_COPIES}/${arm.name}/${portablePath(top, file)}`;
    for (const file of files) {
      if (!mayHoldKey(file, host.settings.secretVariables ?? [])) copies.set(pathOf(file), file);
      else warn?.(`The run keeps no copy of ${quote(file)}, which may hold a key`);
    }
    const copy = pathOf(files[0]);
    agentFiles.push({ agent, folderId, copy: copies.has(copy) ? copy : undefined });
  }
  return { agentFiles: agentFiles.length > 0 ? agentFiles : undefined, copies };
}

/** The copies that a run holds. Links are left out, as they could lead to any file of this machine, and so are keys. */
export function copiesIn(run: RunFolder): Copies {
  const filesAt = (path: string): string[] => {
    const found = lstatSync(path);
    if (found.isDirectory()) return readdirSync(path).flatMap((name) => filesAt(join(path, name)));
    return found.isFile() && !mayHoldKey(path, []) ? [path] : [];
  };
  const folder = join(run.path, AGENT_COPIES);
  return new Map((existsSync(folder) ? filesAt(folder) : []).map((file) => [portablePath(run.path, file), file]));
}

export function writeCopies(run: RunFolder, copies: Copies): void {
  for (const [path, source] of copies) {
    const file = join(run.path, path);
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.writeFileSync(file, Deno.readFileSync(source));
  }
}
