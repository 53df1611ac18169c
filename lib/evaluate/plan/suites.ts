import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { NoScene, openScene } from "../../importers/mod.ts";
import {
  badInput,
  findEntry,
  importDefault,
  isBadInput,
  listNames,
  messageOf,
  type ModuleFolder,
  quote,
  refuse,
  validate,
} from "../../input/mod.ts";
import { parseScene, type Scene, type SceneSource, type Suite } from "../../scene/mod.ts";

/** A scene with what errors call it. */
export interface SourcedScene {
  readonly scene: Scene;
  readonly source: string;
  readonly file?: string;
  readonly warnings: readonly string[];
}

/** A suite with where it came from. */
export interface LoadedSuite extends Suite {
  readonly name: string;
  readonly folder: string;
}

const SUITES: ModuleFolder = { what: "suite", folder: new URL("../../../suites/", import.meta.url) };

const suiteSchema = z.object({
  description: z.string().optional(),
  scenes: z.custom<Suite["scenes"]>(
    (value) => typeof value === "function" || (value instanceof Object && Symbol.iterator in value),
    "must be a list of scenes, or a function that gives them",
  ),
  sceneFor: z.custom<Suite["sceneFor"]>((value) => typeof value === "function", "must be a function").optional(),
  tags: z.array(z.string().trim().toLowerCase()).optional(),
});

/** Loads a bundled suite by name, or any suite by its file; checks one that is given whole. */
export async function loadSuite(given: string | Suite): Promise<LoadedSuite> {
  if (typeof given !== "string") {
    return { ...validate(suiteSchema, given, "load the suite"), name: "suite", folder: "." };
  }
  const entry = findEntry(SUITES, given);
  const module = await importDefault(SUITES, entry);
  return {
    ...validate(suiteSchema, module.default, `load the suite ${quote(given)}`),
    name: entry.name,
    folder: dirname(entry.path),
  };
}

export function loadBundledSuites(): Promise<LoadedSuite[]> {
  return Promise.all(listNames(SUITES).map(loadSuite));
}

export async function openSource(
  given: SceneSource,
  { name, folder }: Pick<LoadedSuite, "name" | "folder">,
  place: number,
): Promise<SourcedScene> {
  if (typeof given !== "string" && !(given instanceof URL)) {
    const source = `scene ${place} of ${name}`;
    return { scene: parseScene(given, source), source, warnings: [] };
  }
  const path = given instanceof URL ? fileURLToPath(given) : folder === "." ? given : resolve(folder, given);
  return { ...await openScene(path), source: path, file: resolve(path) };
}

/** Every scene in a folder, in the order of their names. A file in no format that we know is passed over. */
async function* scenesInFolder(folder: string): AsyncGenerator<SourcedScene> {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const names = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) =>
    /^[^.].*\.(json|ya?ml|world|sdf)$/i.test(name)
  );
  let found = 0;
  for (const file of names.sort(compare).map((name) => join(folder, name))) {
    try {
      yield { ...await openScene(file), source: file, file };
      found++;
    } catch (error) {
      if (!(error instanceof NoScene)) throw error;
    }
  }
  if (found === 0) refuse(`load ${quote(folder)}`, "it must hold a scene file: it has none");
}

export async function* scenesOf(suite: LoadedSuite): AsyncGenerator<SourcedScene> {
  let place = 0;
  try {
    for await (const given of typeof suite.scenes === "function" ? suite.scenes() : suite.scenes) {
      const path = typeof given === "string" ? resolve(suite.folder, given) : undefined;
      if (path && existsSync(path) && Deno.statSync(path).isDirectory) yield* scenesInFolder(path);
      else yield await openSource(given, suite, ++place);
    }
  } catch (error) {
    throw isBadInput(error)
      ? error
      : badInput(new TypeError(`Cannot load the suite ${quote(suite.name)}: ${messageOf(error)}`));
  }
}
