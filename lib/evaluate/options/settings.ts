import type { z } from "zod";
import { AgentHost, EXEC_PREFIX, type Launch } from "../../agent_host/mod.ts";
import { badInput, fields, validate } from "../../input/mod.ts";
import { defaultServerUrl, instructionText, type ServerSettings } from "../../model/mod.ts";
import { hasAgent, type Manifest, RunFolder, type RunSettings } from "../../recording/mod.ts";
import { loadRunTasks } from "../../runner/mod.ts";
import { LINK_KINDS, linkKindOf } from "../../world/settings/mod.ts";
import { capsOf } from "./caps.ts";
import { keyVariablesOf, pickModels, readModelsFile } from "./models.ts";
import { flagsOf } from "./option.ts";
import { type EvaluateOptions, OPTION_SPECS, type Options } from "./options.ts";
import { loadRobots } from "./robots.ts";

type Checked = Readonly<z.output<typeof optionsSchema>>;

/** Checked options, with their defaults, and in the form that `run.json` keeps. */
export type Settings =
  & Omit<Checked, "seeds" | "robots">
  & Pick<RunSettings, "seeds" | "instructions" | "namedModels" | "robots">
  & Pick<Launch, "loadTimeoutS">
  & {
    /** The options that were given, as opposed to left to their defaults. */
    readonly typed: ReadonlySet<string>;
    /** The preset or file of each robot, as it was given. */
    readonly robotSources: readonly string[];
  };

/**
 * The least that `--agent-timeout` leaves for loading, and for a twin.
 *
 * @reference Agents
 */
const LEAST_LOAD_TIMEOUT_S = 5;

const SHAPE = Object.fromEntries(OPTION_SPECS.map(([name, { schema }]) => [name, schema])) as {
  readonly [Name in keyof Options]: Options[Name]["schema"];
};

const optionsSchema = fields(SHAPE)
  .refine(({ seed, seeds }) => seed === undefined || seeds === undefined, {
    path: ["seed"],
    error: 'must not come with "seeds"',
  })
  .refine((given) => !linkKindOf(given) || given.resume || given.agents.length > 0, {
    path: ["agents"],
    error: "must name what is to drive the external robot (--agent)",
  })
  .refine((given) => LINK_KINDS.filter((kind) => given[kind]).length <= 1, {
    error: "must have only one of --ros, --lcm and --dimsim",
  })
  .refine((given) => !linkKindOf(given) || Object.keys(given.robots).length <= 1, {
    path: ["robots"],
    error: "must name at most one for an external robot",
  })
  .refine((given) => !linkKindOf(given) || given.latency === undefined, {
    path: ["latency"],
    error: "must not be set for an external robot, whose latency is real",
  })
  .refine((given) => !linkKindOf(given) || !given.blind, {
    path: ["blind"],
    error: "must not be set for an external robot, which would then drive unseeing",
  });

function scheduleOf({ instruction, instructionsAt = [] }: Checked): RunSettings["instructions"] {
  const all = [...instruction === undefined ? [] : [{ atS: 0, text: instruction }], ...instructionsAt];
  if (all.length === 0) return undefined;
  return all.map(({ atS, text }) => ({ atS, text: instructionText(text) })).sort((a, b) => a.atS - b.atS);
}

/** The one place where options are read. All that follows takes the fields of the settings that it needs. */
export function parseOptions(options: EvaluateOptions): Settings {
  const checked = validate(optionsSchema, options, "start the run");
  const { seed, seeds = 1, modelsFile } = checked;
  const namedModels = modelsFile === undefined ? undefined : readModelsFile(modelsFile);
  return {
    ...checked,
    typed: new Set(Object.entries(options).flatMap(([name, value]) => value === undefined ? [] : [name])),
    seeds: seed === undefined ? Array.from({ length: seeds }, (_, i) => i) : [seed],
    instructions: scheduleOf(checked),
    robots: loadRobots(checked.robots, checked.resume),
    robotSources: checked.robots,
    loadTimeoutS: options.agentTimeoutS && Math.max(LEAST_LOAD_TIMEOUT_S, options.agentTimeoutS),
    namedModels,
    models: pickModels(checked.models, { ...checked, namedModels }),
  };
}

/** The options that `run.json` keeps, each with the name of its field there. */
export const STORED_OPTIONS = OPTION_SPECS.filter(([, { stored }]) => stored).map(([name, spec]) => ({
  name,
  field: (spec.storedAs ?? name) as keyof RunSettings & keyof Settings,
  flag: flagsOf(spec)[0].syntax.split(" ")[0],
  isFixed: spec.stored === "fixed",
}));

/** Users paste the key itself where its variable's name belongs, and a variable that exists is no key. */
function withoutPastedKey<Holder extends { readonly apiKeyEnv?: string }>(holder: Holder): Holder {
  const { apiKeyEnv = "" } = holder;
  return /^\w+$/.test(apiKeyEnv) && Deno.env.has(apiKeyEnv) ? holder : { ...holder, apiKeyEnv: undefined };
}

/** The host that the environment picks for models with no server of their own. */
export function defaultHostOf({ baseUrl }: Pick<Settings, "baseUrl">): string | undefined {
  return baseUrl === undefined ? URL.parse(defaultServerUrl())?.hostname : undefined;
}

/** What `run.json` keeps. Of a models file, that is the entries that the run uses. */
export function storedSettings(settings: Settings): RunSettings {
  const used = Object.entries(settings.namedModels ?? {}).filter(([name]) => settings.models.includes(name));
  const namedModels = used.length > 0
    ? Object.fromEntries(used.map(([name, entry]) => [name, withoutPastedKey(entry)]))
    : undefined;
  const safe = withoutPastedKey({ ...settings, namedModels });
  const stored = Object.fromEntries(STORED_OPTIONS.map(({ field }) => [field, safe[field]]));
  const { seeds, trace, baselines } = settings;
  return { seeds, trace, baselines, ...stored, defaultHost: defaultHostOf(settings) };
}

/** A run's stored options, with those that may change taken from the settings of a resume. */
export function withChangedOptions({ options, arms }: Manifest, settings: Settings): RunSettings {
  const now = storedSettings({ ...settings, models: arms.flatMap(({ model }) => model ?? []) });
  const changeable = STORED_OPTIONS.filter(({ isFixed }) => !isFixed).map(({ field }) => [field, now[field]]);
  return { ...options, ...Object.fromEntries(changeable) };
}

/** The settings with a run's stored ones in their place, but for those that were given and may change. */
export function withStoredSettings(manifest: Manifest, settings: Settings): Settings {
  const options = { ...manifest.options, ...capsOf(manifest.options) };
  const stored = STORED_OPTIONS.map(({ field, isFixed }) => {
    const given = isFixed ? undefined : settings[field];
    return [field, given ?? options[field]];
  });
  return { ...settings, ...Object.fromEntries(stored) };
}

type HostOptions = Partial<Pick<Settings, "python" | "loadTimeoutS" | "agentTimeoutS" | "signal">> & ServerSettings;

export function refuse(problem: string): never {
  throw badInput(new RangeError(`Cannot start the run as ${problem}`));
}

export function openHost(settings: HostOptions = {}): AgentHost {
  const { python, loadTimeoutS, agentTimeoutS } = settings;
  const secretVariables = keyVariablesOf(settings);
  return new AgentHost({ python, loadTimeoutS, agentTimeoutS, secretVariables }, { signal: settings.signal });
}

/** Opens a stored run whose agents are to drive again. */
export function openWithAgents(dir: string, { agents, tasks }: Pick<Settings, "agents" | "tasks">): RunFolder {
  const files = agents.filter((agent) => /\.(py|[cm]?[jt]sx?)$/i.test(agent) && !agent.startsWith(EXEC_PREFIX));
  return RunFolder.open(dir, { agents: files, tasks });
}

/** Loads all of a user's code that a stored run needs in order to drive. */
export async function loadRunAgents(run: RunFolder, host: AgentHost, agents: readonly string[]): Promise<void> {
  await loadRunTasks(run);
  await host.loadAll(run.locatedArms.filter(hasAgent), agents);
}
