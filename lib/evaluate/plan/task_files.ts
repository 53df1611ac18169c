import { existsSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { METRIC_NAMES } from "../../grade/mod.ts";
import { quote, refuse } from "../../input/mod.ts";
import { folderIdOf, portablePath, type TaskEntry } from "../../recording/mod.ts";
import { loadTask } from "../../runner/mod.ts";
import { bundledTask, PRIVILEGED_BY_DEFAULT, type TaskDefinition, type TaskDefinitions } from "../../task/mod.ts";

/** The tasks that a user has named. */
export interface UserTasks {
  readonly definitions: TaskDefinitions;
  /** Each with its file as an absolute path. */
  readonly entries: readonly TaskEntry[];
}

/** Loads tasks' files. The name of a bundled task needs no loading, and is passed over. */
export async function loadTaskFiles(given: readonly string[]): Promise<UserTasks> {
  const definitions = new Map<string, TaskDefinition>();
  const entries: TaskEntry[] = [];
  for (const file of new Set(given.filter((one) => !bundledTask(one.toLowerCase())).map((one) => resolve(one)))) {
    const action = `load the task ${quote(file)}`;
    const name = basename(file, extname(file)).toLowerCase();
    if (!existsSync(file) || !Deno.statSync(file).isFile) refuse(action, "it must be a file that exists");
    if (bundledTask(name) || definitions.has(name)) {
      refuse(action, `another task is also ${quote(name)}: rename the file`);
    }
    const { definition, sourceHash } = await loadTask(name, file);
    const measures = Object.keys(definition.measures ?? {});
    // `--min` and `--max` take a name in any case.
    const columns = [...METRIC_NAMES, ...measures].map((column) => column.toLowerCase());
    const taken = measures.find((one) =>
      columns.filter((other) => other === one.toLowerCase()).length > 1 || one in {}
    );
    if (taken) refuse(action, `its measures must have names of their own: ${quote(taken)} is taken`);
    definitions.set(name, definition);
    entries.push({
      name,
      file,
      projectFile: portablePath(Deno.cwd(), file),
      folderId: folderIdOf(file),
      sourceHash,
      privileged: definition.privileged ?? PRIVILEGED_BY_DEFAULT,
      measures,
    });
  }
  return { definitions, entries };
}
