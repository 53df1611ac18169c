import { z } from "zod";
import { pythonWithoutKeys } from "../../agent_host/mod.ts";
import { present } from "../../grade/mod.ts";
import { parseJson, quote, readText, refuse, validate } from "../../input/mod.ts";
import {
  type Caps,
  type LocalModelOptions,
  ModelClients,
  parseBaseUrl,
  resolveEndpoint,
  settingName,
} from "../../model/backends/mod.ts";
import {
  armSpec,
  HF_PREFIX,
  isTwin,
  missingPrice,
  type ModelSettings,
  modelSettingsSchema,
  type ModelSpec,
  modelSpec,
  type ParameterChanges,
  priceUsd,
  type ServerSettings,
} from "../../model/mod.ts";
import type { RunStop } from "../execute/stop.ts";

interface CallSettings extends ServerSettings, Caps {
  readonly python?: string;
  readonly onActivity?: (activity: string) => void;
  readonly onWarning?: (message: string) => void;
}

interface RunHooks extends Pick<LocalModelOptions, "weights" | "onLoaded"> {
  readonly onRetry?: (failure: string) => void;
  readonly isHeld?: () => boolean;
  readonly onSpending?: (spec: ModelSpec) => void;
  readonly parameterChanges?: ParameterChanges;
  readonly onParameterChanges?: (changes: ParameterChanges) => void;
}

type Asked = Parameters<typeof armSpec>[0];

const MAX_FILE_BYTES = 2 ** 20;

/** The keys of a valid JSON object's text, with the repeats that `JSON.parse` drops. */
function keysAsWritten(json: string): string[] {
  const keys: string[] = [];
  let depth = 0;
  for (const [token, text, colon] of json.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === "{") depth++;
    if (token === "}") depth--;
    if (colon && depth === 1) keys.push(JSON.parse(text));
  }
  return keys;
}

/** Reads a models file, with each address in the form that `run.json` keeps. */
export function readModelsFile(path: string): Record<string, ModelSettings> {
  const action = `read the models file ${quote(path)}`;
  const json = readText(path, MAX_FILE_BYTES);
  const given = validate(z.record(z.string(), modelSettingsSchema), parseJson(json, path), action);
  const written = new Set<string>();
  for (const name of keysAsWritten(json)) {
    if (written.has(name)) refuse(action, `each name must be there once: ${quote(name)} is there twice`);
    written.add(name);
  }
  const seen = new Set<string>();
  const entries = Object.entries(given).map(([typed, settings]) => {
    const entry = typed.trim();
    const folded = entry.toLowerCase();
    if (entry === "") refuse(action, "every model must have a name");
    if (seen.has(folded)) {
      refuse(action, `names must differ by more than letter case and spaces: ${quote(entry)} is there twice`);
    }
    if ([folded, settings.model].some((model = "") => isTwin({ model }))) {
      refuse(action, '"scripted" is kept for the twin');
    }
    seen.add(folded);
    const baseUrl = settings.baseUrl && parseBaseUrl(settings.baseUrl, settingName({ entry }, "baseUrl"));
    return [entry, { ...settings, baseUrl }];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : refuse(action, "it must name a model: it has none");
}

/** The models to ask, each by the name that results will have. With none picked, they are all those of the file. */
export function pickModels(picked: readonly string[], { namedModels, onWarning }: CallSettings): string[] {
  const names = Object.keys(namedModels ?? {});
  const resolved = picked.map((typed) => {
    const folded = typed.toLowerCase();
    const name = isTwin({ model: folded }) ? folded : names.find((other) => other.toLowerCase() === folded);
    if (name === undefined && namedModels && !typed.startsWith(HF_PREFIX)) {
      onWarning?.(
        `The models file has no ${quote(typed)}, so the server flags apply to it; it has ${names.join(", ")}`,
      );
    }
    return name ?? typed;
  });
  return picked.length > 0 ? [...new Set(resolved)] : names;
}

/** Refuses, before anything is spent, a model that has no server or key, or whose cost a cap could not follow. */
export function checkModels(arms: readonly Asked[], settings: CallSettings): void {
  for (const arm of new Set(arms)) {
    const spec = armSpec(arm, settings);
    if (!spec.isLocal) resolveEndpoint(spec);
  }
  checkPrices(arms, settings);
}

/**
 * A chat model needs both its prices or neither. `--max-cost` for a remote model with no price needs `--max-tokens`
 * too, since dollars cannot be counted.
 *
 * @reference Caps and costs
 */
export function checkPrices(arms: readonly Asked[], settings: CallSettings): void {
  for (const arm of new Set(arms)) {
    const spec = armSpec(arm, settings);
    const missing = missingPrice(spec);
    if (missing) {
      const problem = `it has only some of its prices: set ${settingName(spec, missing)} too, to 0 if that is free`;
      refuse(`count the cost of ${quote(arm.model!)}`, problem);
    }
    const isPriced = priceUsd(spec, { input: 0, output: 0 }) !== null;
    if (isPriced || typeof settings.maxCostUsd !== "number" || settings.maxTokens !== undefined) continue;
    refuse(
      "keep to --max-cost",
      `the model ${quote(arm.model!)} has no price: set ` +
        `${settingName(spec, "usdPerMillionInput")} and ${settingName(spec, "usdPerMillionOutput")} ` +
        "(0 for a free server), or cap it with --max-tokens",
    );
  }
}

export function warnOfUnusedReadout(names: readonly string[], settings: CallSettings): void {
  if (settings.readout === undefined || names.some((name) => modelSpec(name, settings).readout)) return;
  settings.onWarning?.("--readout has no effect, as no model is asked with --api chat");
}

/** The environment variables that the user has named as holding keys. */
export function keyVariablesOf({ apiKeyEnv, namedModels = {} }: ServerSettings): string[] {
  const named = present([apiKeyEnv, ...Object.values(namedModels).map((entry) => entry.apiKeyEnv)]);
  return named.filter((name) => /^\w+$/.test(name));
}

export function openClients(
  settings: CallSettings,
  { stopped, cancelled }: RunStop,
  { weights, onLoaded, ...hooks }: RunHooks = {},
): ModelClients {
  const { python, onActivity, onWarning } = settings;
  return new ModelClients(settings, { stopped, cancelled, onWarning, ...hooks }, {
    python: () => pythonWithoutKeys({ python, secretVariables: keyVariablesOf(settings) }),
    weights,
    onLoaded,
    onActivity,
  });
}
