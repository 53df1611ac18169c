import { existsSync } from "node:fs";
import { join } from "node:path";
import { badInput, quote, readText, sha256 } from "../input/mod.ts";
import { defaultModel } from "../model/backends/mod.ts";
import { armSpec, type ModelSettings, modelSpec, originOf, type ServerSettings, usesServer } from "../model/mod.ts";
import { folderIdOf, type RunFolder } from "../recording/mod.ts";
import { shellWord } from "../report/mod.ts";
import { LINK_KINDS, linkKindOf } from "../world/settings/mod.ts";
import { capsOf, withoutRaisedCaps } from "./options/caps.ts";
import { type Settings, withStoredSettings } from "./options/settings.ts";

export const SEAL = ".seal";

/** Fits only this very folder, and only while `run.json` names the same servers, keys, robot and caps. */
function sealOf({ path, manifest: { options } }: RunFolder): string {
  const servers = [options, ...Object.values(options.namedModels ?? {})];
  const keys = servers.map(({ baseUrl, apiKeyEnv }) => [baseUrl, apiKeyEnv]);
  const robots = LINK_KINDS.map((kind) => options[kind]?.url);
  return sha256(JSON.stringify([folderIdOf(join(path, SEAL)), keys, robots, capsOf(options)]));
}

/** Marks a run's settings as this user's own. */
export function seal(run: RunFolder): void {
  run.write(SEAL, sealOf(run));
}

export function beganHere(run: RunFolder): boolean {
  const file = join(run.path, SEAL);
  return existsSync(file) && readText(file) === sealOf(run);
}

function refuse({ path }: RunFolder, what: string, remedy: string): never {
  const problem = `the run did not begin in this very folder: if you trust it, ${remedy}`;
  throw badInput(new RangeError(`Cannot ${what} for ${quote(path)} as ${problem}`));
}

/** Refuses to send a key anywhere that only a copied run names. `settings` are `given` with the run's filled in. */
export function checkKeys(
  run: RunFolder,
  asked: readonly Parameters<typeof armSpec>[0][],
  given: ServerSettings,
  settings: ServerSettings,
): void {
  if (beganHere(run)) return;
  // Any agent that asks gets the default model, if its arm names none.
  const mayAsk = asked.map((arm) => ({ ...arm, model: arm.model ?? defaultModel() }));
  for (const arm of mayAsk.filter(usesServer)) {
    const { apiKeyEnv, baseUrl, entry } = armSpec(arm, settings);
    const told = modelSpec(arm.model, given);
    if (apiKeyEnv === undefined || (told.apiKeyEnv === apiKeyEnv && originOf(told.baseUrl) === originOf(baseUrl))) {
      continue;
    }
    const flags = `${baseUrl ? `--base-url ${shellWord(baseUrl)} ` : ""}--api-key-env ${shellWord(apiKeyEnv)}`;
    const remedy = entry === undefined ? `add ${flags}` : `add --models with an entry ${quote(entry)} that says so`;
    refuse(run, `send ${quote(apiKeyEnv)} to ${baseUrl ?? "the default server"}`, remedy);
  }
}

/** A model that is said to be free would never reach a cap. */
function withoutZeroPrices<Priced extends ModelSettings>(priced: Priced): Priced {
  if (priced.usdPerMillionInput || priced.usdPerMillionOutput) return priced;
  return {
    ...priced,
    usdPerMillionInput: undefined,
    usdPerMillionOutput: undefined,
    usdPerMillionCachedInput: undefined,
  };
}

/** The settings to go on with a stored run. A copied run cannot raise a cap above its default, or call a model free. */
export function resumedSettings(run: RunFolder, given: Settings): Settings {
  if (beganHere(run)) return withStoredSettings(run.manifest, given);
  const options = withoutZeroPrices(withoutRaisedCaps(run.manifest.options));
  const entries = Object.entries(options.namedModels ?? {}).map(([name, entry]) => [name, withoutZeroPrices(entry)]);
  const namedModels = options.namedModels && Object.fromEntries(entries);
  return withStoredSettings({ ...run.manifest, options: { ...options, namedModels } }, given);
}

/** Refuses to move a robot that only a copied run names. */
export function checkRobot(run: RunFolder, given: Settings): void {
  const kind = linkKindOf(run.manifest.options);
  if (!kind || given[kind] || beganHere(run)) return;
  refuse(run, `drive the robot at ${run.manifest.options[kind]!.url}`, `repeat --${kind} and its flags`);
}
