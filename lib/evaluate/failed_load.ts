/** An `hf:` model loads at its first request, when the run's folder has been made. If it fails, that is undone. */

import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LoadFailure } from "../model/mod.ts";
import { AGENT_COPIES, LOCK, type RunFolder, unscored } from "../recording/mod.ts";
import { SEAL } from "./trust.ts";

const FIRST_ENTRIES = ["run.json", "scenes", "episodes", AGENT_COPIES, SEAL, LOCK];

/** Whether a model failed to load before the run had a score, or a call that may have been paid for. */
export function failedBeforeStart(run: RunFolder, error: unknown): boolean {
  const { episodes } = run.manifest;
  return error instanceof LoadFailure && unscored(run).length === episodes.length &&
    !episodes.some((key) => run.episode(key).hasAttempts);
}

/**
 * Call it before a run is written to `path`. It gives a function that removes what a run has before its first answer,
 * and the folders that were made for it. Whatever was there before, or was put there by others, stays.
 */
export function prepareUndo(path: string): () => void {
  const newFolders: string[] = [];
  for (let folder = resolve(path); !existsSync(folder) && folder !== dirname(folder); folder = dirname(folder)) {
    newFolders.push(folder);
  }
  const newEntries = FIRST_ENTRIES.map((name) => join(path, name)).filter((entry) => !existsSync(entry));
  return () => {
    for (const entry of newEntries) rmSync(entry, { recursive: true, force: true });
    for (const folder of newFolders) {
      if (readdirSync(folder).length > 0) break;
      rmdirSync(folder);
    }
  };
}
