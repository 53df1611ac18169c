import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import {
  type AgentHost,
  agentSourceOf,
  asksModel,
  configureAgent,
  hasOwnProcess,
  loadBundledAgents,
  type LoadedAgent,
} from "../../agent_host/mod.ts";
import { jsonOrText, messageOf, pickName, quote } from "../../input/mod.ts";
import { defaultModel } from "../../model/backends/mod.ts";
import { chatSpec, isTwin, modelSpec, SCRIPTED, usesServer } from "../../model/mod.ts";
import {
  type Answerer,
  type Arm,
  canDifferFromTwin,
  type Conditions,
  conditionsOf,
  hasAgent,
  isExternal,
  portablePath,
  sharesConditions,
} from "../../recording/mod.ts";
import { warnOfUnusedReadout } from "../options/models.ts";
import { refuse, type Settings } from "../options/settings.ts";
import { armName } from "./arm_name.ts";
import { PINNED_AGENTS } from "./lineup.ts";

type Options = Record<string, unknown>;

type AgentAndModels = readonly [LoadedAgent, readonly (string | null)[]];

const MAX_ARMS = 500;

function toArm(
  loaded: LoadedAgent,
  model: string | null,
  options: Options,
  conditions: Conditions & Answerer,
  isRequested: boolean,
): Arm {
  // This refuses options that the agent does not take.
  configureAgent(loaded, options);
  return {
    name: armName(loaded.name, model, options, conditions),
    agent: loaded.name,
    file: loaded.file,
    projectFile: loaded.file && portablePath(Deno.cwd(), loaded.file),
    command: loaded.command,
    sourceHash: loaded.sourceHash,
    model,
    options,
    ...conditions,
    ...loaded.inheritsTwin && { inheritsTwin: true },
    isRequested,
    isBaseline: loaded.file === undefined && loaded.definition.isBaseline === true,
    // It depends on the run's tasks, and `fitToTasks` settles it.
    isPrivileged: false,
  };
}

function optionKeys({ definition }: LoadedAgent): string[] {
  return Object.keys(definition.options?.shape ?? {});
}

/** Typed text is read as JSON or as a word in any letter case, whichever the option takes. */
function readValue(schema: z.ZodType, given: unknown): unknown {
  if (typeof given !== "string") return given;
  const readings = [given, given.trim().toLowerCase()].flatMap((text) => [jsonOrText(text), text]);
  return readings.find((value) => schema.safeParse(value).success) ?? readings[0];
}

/** Every combination of the values set for the keys that the agent declares. */
function optionSets(loaded: LoadedAgent, set: Settings["set"]): Options[] {
  let sets: Options[] = [{}];
  for (const key of optionKeys(loaded)) {
    const typedKeys = Object.keys(set).filter((typed) => typed.trim().toLowerCase() === key.toLowerCase());
    const given = typedKeys.flatMap((typed) => set[typed]);
    const values = given.map((value) => readValue(loaded.definition.options!.shape[key] as z.ZodType, value));
    if (sets.length * values.length > MAX_ARMS) refuse(`a run may have at most ${MAX_ARMS} arms: set fewer values`);
    if (values.length > 0) sets = sets.flatMap((options) => values.map((value) => ({ ...options, [key]: value })));
  }
  return sets;
}

function sweptConditions(
  { latency, robots = {}, errorRate, twinAnswers }: Settings,
  model: string | null,
): (Conditions & Answerer)[] {
  const bodies = Object.keys(robots).length > 1 ? Object.keys(robots).map((robot) => ({ robot })) : [{}];
  const worlds = (Array.isArray(latency) ? latency.map((value) => ({ latency: value })) : [{}]).flatMap((late) =>
    bodies.map((body) => ({ ...late, ...body }))
  );
  const errorRates = isTwin({ model }) ? [errorRate].flat() : [undefined];
  return worlds.flatMap((world) =>
    errorRates.map((rate) => ({
      ...world,
      ...rate !== undefined && { errorRate: rate },
      ...twinAnswers && canDifferFromTwin({ model, errorRate: rate }) && { twinAnswers },
    }))
  );
}

/** Leaves out repeats, and refuses two different agents under one name. */
function distinct(arms: readonly Arm[]): Arm[] {
  return [...Map.groupBy(arms, ({ name }) => name).values()].map(([first, ...repeats]) => {
    const other = repeats.find((repeat) =>
      agentSourceOf(repeat) !== agentSourceOf(first) || hasAgent(repeat) !== hasAgent(first)
    );
    if (other) {
      const source = quote(first.file ?? first.command ?? agentSourceOf(other));
      refuse(`agents must have different names: rename ${source}, as another is also ${quote(first.agent)}`);
    }
    return first;
  });
}

/** No twin can hold a conversation. */
function hasTwin({ definition }: LoadedAgent): boolean {
  return definition.twin !== undefined && !definition.chats;
}

function chatModels(loaded: LoadedAgent, settings: Settings): string[] {
  const models = settings.models.filter((model) => chatSpec(model, settings).api === "chat");
  if (models.length > 0) return models;
  return refuse(
    `${quote(loaded.name)} needs a chat model, and the run has none: name one with --model and --base-url, ` +
      'or give an entry of a --models file "api": "chat". For --dry-run, --api chat --model NAME is enough',
  );
}

/** Refuses a model that nothing would ask, before any time goes on the cases. */
export function checkModelNames({ agents, models, api }: Settings): void {
  if (api && api !== "systemone" && models.length === 0) {
    refuse(`--api ${api} needs --model, the name that the server knows it by`);
  }
  if (agents.length === 0 && models.some((model) => usesServer({ model }))) {
    refuse("--model needs an --agent to ask it, such as typesafe_policy");
  }
}

async function agentsAndModels(settings: Settings, host: AgentHost): Promise<AgentAndModels[]> {
  const { agents, models: named, twinAnswers } = settings;
  const namesServer = named.some((model) => usesServer({ model }));
  const loaded = await Promise.all([...new Set(agents)].map((given) => host.load(given)));
  const anyAsks = loaded.some(({ definition }) => asksModel(definition));
  return loaded.map((one) => {
    // With a model named and no agent that says it asks one, the user's own agents must be what is meant.
    const asks = anyAsks ? asksModel(one.definition) : one.links !== undefined && namesServer;
    if (asks && named.includes(SCRIPTED) && !hasTwin(one)) {
      refuse(`--model scripted needs a twin: ${quote(one.name)} has none`);
    }
    if (asks && twinAnswers && !hasTwin(one)) refuse(`--twin-answers needs a twin: ${quote(one.name)} has none`);
    if (!asks) return [one, [null]];
    if (one.definition.chats) return [one, chatModels(one, settings)];
    return [one, named.length > 0 ? named : [defaultModel()]];
  });
}

function armsOf(pairs: readonly AgentAndModels[], settings: Settings): Arm[] {
  const keys = [...new Set(pairs.flatMap(([loaded]) => optionKeys(loaded)))];
  if (settings.models.length > 0 && pairs.every(([, [model]]) => model === null)) {
    settings.onWarning?.("--model has no effect, as no requested agent asks a model");
  }
  for (const key of Object.keys(settings.set)) pickName("option", key, keys);
  const arms = pairs.flatMap(([loaded, models]) =>
    models.flatMap((model) =>
      optionSets(loaded, settings.set).flatMap((options) =>
        sweptConditions(settings, model).map((conditions) => toArm(loaded, model, options, conditions, true))
      )
    ).map((arm) => {
      if (!usesServer(arm)) return arm;
      const { api, readout } = (loaded.definition.chats ? chatSpec : modelSpec)(arm.model!, settings);
      return { ...arm, api, readout };
    })
  );
  if (arms.length > MAX_ARMS) refuse(`a run may have at most ${MAX_ARMS} arms: it has ${arms.length}`);
  if (settings.errorRate !== undefined && !arms.some(isTwin)) {
    refuse("--error-rate makes a twin err, and the run has none: add --model scripted");
  }
  if (settings.twinAnswers && !arms.some(canDifferFromTwin)) {
    refuse("--twin-answers needs a model, or a twin with --error-rate, to answer the other questions");
  }
  warnOfUnusedReadout(settings.models, settings);
  return distinct(arms);
}

/** The arms that the user asked for. */
export async function requestedArms(settings: Settings, host: AgentHost): Promise<Arm[]> {
  return armsOf(await agentsAndModels(settings, host), settings);
}

/** The arms of a run that names no agent. None calls a model. */
export async function lineupArms(lineup: readonly string[], settings: Settings, host: AgentHost): Promise<Arm[]> {
  const loaded = await Promise.all(lineup.map((name) => host.load(name)));
  const arms = armsOf(loaded.map((one) => [one, [hasTwin(one) ? SCRIPTED : null]]), settings);
  const pinned = PINNED_AGENTS.every((name) => lineup.includes(name)) ? PINNED_AGENTS : [];
  return arms.map((arm) => ({ ...arm, isBaseline: !isTwin(arm), ...pinned.includes(arm.agent) && { isPinned: true } }));
}

async function twinOf(arm: Arm, host: AgentHost, warn: (message: string) => void): Promise<Arm | undefined> {
  if (hasOwnProcess(arm)) return undefined;
  try {
    const loaded = await host.agentOf(arm);
    return hasTwin(loaded) ? toArm(loaded, SCRIPTED, arm.options, conditionsOf(arm), false) : undefined;
  } catch (error) {
    warn(`Left out the twin of ${quote(arm.name)}. ${messageOf(error)}`);
    return undefined;
  }
}

/** A baseline takes over the options that it shares with each other arm, such as the hold, so that both run alike. */
function sharedOptions(baseline: LoadedAgent, { options }: Arm): Options {
  const schema = baseline.definition.options as z.ZodObject | undefined;
  const isShared = ([key, value]: [string, unknown]): boolean =>
    optionKeys(baseline).includes(key) && schema!.shape[key].safeParse(value).success;
  return Object.fromEntries(Object.entries(options).filter(isShared));
}

/** The same arms with each model's twin after them, and the baselines unless `addsBaselines` is false. */
export async function withBaselines(
  arms: readonly Arm[],
  host: AgentHost,
  warn: (message: string) => void,
  addsBaselines = true,
): Promise<Arm[]> {
  const flawless = (arm: Arm): Arm | undefined =>
    arms.find((other) =>
      other.errorRate === 0 && other.agent === arm.agent && isDeepStrictEqual(other.options, arm.options) &&
      sharesConditions(arm, other)
    );
  const twins = await Promise.all(
    arms.map((arm) => canDifferFromTwin(arm) ? flawless(arm) ?? twinOf(arm, host, warn) : undefined),
  );
  const bundled = addsBaselines ? await loadBundledAgents() : [];
  const baselines = bundled.filter(({ definition }) => definition.isBaseline);
  const world = arms.some(isExternal) ? "simulator" as const : undefined;
  const added = [
    ...twins.filter((twin) => twin !== undefined),
    ...baselines.flatMap((loaded) =>
      arms.filter(({ isRequested }) => isRequested).map((arm) =>
        toArm(loaded, null, sharedOptions(loaded, arm), conditionsOf(arm), false)
      )
    ),
  ];
  return distinct([
    ...arms.map((arm, i) => ({ ...arm, twin: twins[i]?.name ?? arm.twin })),
    ...added.map((arm) => ({ ...arm, world })),
  ]);
}
