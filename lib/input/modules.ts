import { existsSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { badInput, isBadInput, messageOf, pickName, quote } from "./errors.ts";

/** A folder of bundled modules that are found by file name. */
export interface ModuleFolder {
  readonly what: string;
  readonly folder: URL;
}

export interface Entry {
  readonly name: string;
  readonly path: string;
  /** The same path, for a user's own file only. */
  readonly file?: string;
}

/** Long enough for a module to fetch its packages. */
const LOAD_LIMIT_S = 60;

export function listNames({ folder }: ModuleFolder): string[] {
  return [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => /^[^.].*\.ts$/.test(name))
    .map((name) => basename(name, ".ts")).sort();
}

/** Anything with a slash or a script's ending is a path; the rest are bundled names. */
export function findEntry(catalogue: ModuleFolder, nameOrFile: string): Entry {
  const folder = resolve(fileURLToPath(catalogue.folder));
  if (!/[\\/]|\.[cm]?[jt]sx?$/i.test(nameOrFile)) {
    const name = pickName(catalogue.what, nameOrFile, listNames(catalogue));
    return { name, path: join(folder, `${name}.ts`) };
  }
  const path = resolve(nameOrFile);
  if (!existsSync(path)) {
    throw badInput(new RangeError(`Cannot load the ${catalogue.what} ${quote(nameOrFile)}: it does not exist`));
  }
  return { name: basename(path, extname(path)), path, file: dirname(path) === folder ? undefined : path };
}

/** Imports a module that must have a default export. Each `version` of a file is loaded afresh. */
export async function importDefault(
  { what }: Pick<ModuleFolder, "what">,
  { path }: Pick<Entry, "path">,
  version?: string,
): Promise<Record<string, unknown>> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => late.reject(new Error(`it did not finish loading in ${LOAD_LIMIT_S} s`)),
    LOAD_LIMIT_S * 1000,
  );
  try {
    const url = pathToFileURL(path).href + (version === undefined ? "" : `?${version}`);
    const module = await Promise.race([import(url), late.promise]);
    if (module.default === undefined) throw new TypeError("it has no default export");
    return module;
  } catch (error) {
    if (isBadInput(error)) throw error;
    const reason = stripVTControlCharacters(messageOf(error)).replace(/\s*\n\s*(at )?/g, " ").trim();
    throw badInput(new SyntaxError(`Cannot load the ${what} ${quote(path)}: ${reason}`));
  } finally {
    clearTimeout(timer);
  }
}
