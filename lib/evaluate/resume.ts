import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type AgentHost, agentSourceOf, hasSourceHash } from "../agent_host/mod.ts";
import { openScene } from "../importers/mod.ts";
import { quote, readText, refuse, sha256 } from "../input/mod.ts";
import { armSpec, type ModelSettings, type ServerSettings, usesServer } from "../model/mod.ts";
import {
  type Arm,
  byScene,
  comparableHash,
  hasAgent,
  isExternal,
  type Manifest,
  type RunFolder,
  type SceneEntry,
  unscored,
} from "../recording/mod.ts";
import { reachHashOf, sceneText } from "../scene/mod.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { defaultHostOf, loadRunAgents, type Settings, STORED_OPTIONS } from "./options/settings.ts";
import { requestedArms } from "./plan/arms.ts";
import { selectCases } from "./plan/cases.ts";
import { VERSION } from "./plan/plan.ts";
import { defaultSuite } from "./plan/tasks.ts";
import { replayEpisode } from "./replay_episode.ts";

type Key = keyof EvaluateOptions;

function changeIn(what: string, was: unknown, is: unknown): string[] {
  const [before, after] = [was, is].map((value) => JSON.stringify(value) ?? "not set");
  // A robot that is read back from a run has its keys in another order.
  return before === after || isDeepStrictEqual(was, is)
    ? []
    : [`${what} changed from ${before.slice(0, 200)} to ${after.slice(0, 200)}`];
}

/** The agents whose files are no longer those that the run began with. `arms` have absolute paths. */
export async function changedSources(arms: readonly Arm[], host: AgentHost): Promise<string[]> {
  const changes = await Promise.all(
    arms.filter(hasAgent).map(async (arm) =>
      hasSourceHash(await host.agentOf(arm), arm.sourceHash)
        ? []
        : [`the source of the agent ${quote(arm.agent)} has changed`]
    ),
  );
  return [...new Set(changes.flat())];
}

/** Whether an arm's scored episodes come out the same when they are driven again from their recorded replies. */
async function drivesAsBefore(run: RunFolder, arm: Arm, host: AgentHost): Promise<boolean> {
  for (const key of byScene(run.manifest.episodes.filter((key) => key.arm === arm.name)).flat()) {
    const recording = run.episode(key).readRecording();
    if (!recording || recording.end.reason === "error") continue;
    if (isExternal(arm) || await replayEpisode(run, key, recording, host)) return false;
  }
  return true;
}

/**
 * An upgrade changes the source of every bundled agent, so a resume replays the finished episodes of each unfinished
 * bundled arm, and goes on only if all are identical. Episodes on an external robot cannot be replayed, so a bundled
 * arm that has finished one cannot resume after an upgrade.
 *
 * @reference Runs
 */
export async function changedAgents(run: RunFolder, arms: readonly Arm[], host: AgentHost): Promise<string[]> {
  const { versions } = run.manifest;
  if (versions.naveval === VERSION) return await changedSources(arms, host);
  const changes = await changedSources(arms.filter(({ file }) => file !== undefined), host);
  for (const arm of arms.filter(({ file }) => file === undefined)) {
    if (await drivesAsBefore(run, arm, host)) continue;
    changes.push(`${quote(arm.name)} drives differently than in naveval ${versions.naveval}, which began the run`);
  }
  return changes;
}

/** A bundled arm that an earlier release has finished is not driven again, so it may have changed since. */
function armsThatMustNotChange(run: RunFolder): readonly Arm[] {
  const arms = run.locatedArms;
  if (run.manifest.versions.naveval === VERSION) return arms;
  const unfinished = new Set(unscored(run).map(({ arm }) => arm));
  return arms.filter(({ name, file }) => file !== undefined || unfinished.has(name));
}

/** A file that is gone is no change, as the run has its own copy. */
async function changedSceneFile({ versions }: Manifest, entry: SceneEntry): Promise<string[]> {
  const { id, file } = entry;
  if (file === undefined || !existsSync(file)) return [];
  // Another release may import the same map or world in another way.
  if (versions.naveval !== VERSION && !readText(file, Infinity).includes("naveval-scene/")) return [];
  const { scene } = await openScene(file);
  const hash = comparableHash({ sha256: sha256(sceneText(scene)), reachSha256: reachHashOf(scene) });
  return hash === comparableHash(entry) ? [] : [`the scene ${quote(id)} has changed in ${quote(file)}`];
}

async function changedArms(run: RunFolder, host: AgentHost, settings: Settings): Promise<string[]> {
  const { typed } = settings;
  const own = run.locatedArms.filter(({ isRequested }) => isRequested);
  const set: Record<string, unknown[]> = {};
  for (const [key, value] of own.flatMap(({ options }) => Object.entries(options))) {
    set[key] = [...set[key] ?? [], value];
  }
  // Naming the run's own files says where they are, or that they are trusted. It drops no other arm.
  const namesOthers = settings.agents.some((agent) => !own.some(({ file }) => file === resolve(agent)));
  const asked = await requestedArms({
    ...settings,
    agents: namesOthers ? settings.agents : own.map(agentSourceOf),
    models: typed.has("models") ? settings.models : own.flatMap(({ model }) => model ?? []),
    set: typed.has("set") ? settings.set : set,
  }, host);
  const [was, is] = [own, asked].map((list) => list.map(({ name }) => name).sort());
  const other = asked.find(({ name, file, sourceHash }) =>
    own.some((arm) => arm.name === name && arm.sourceHash !== sourceHash && (file ?? arm.file))
  );
  return [
    ...changeIn("the arms (--agent, --model and --set)", was, is),
    ...other ? [`the source of the agent ${quote(other.agent)} has changed`] : [],
  ];
}

async function changedCases(run: RunFolder, host: AgentHost, settings: Settings): Promise<string[]> {
  const { scenes } = run.manifest;
  const requested = run.locatedArms.filter((arm) => arm.isRequested && hasAgent(arm));
  const tasks = run.manifest.tasks?.map((entry) => run.locateTask(entry).file!) ?? [];
  const { entries } = await selectCases({ ...settings, tasks }, await defaultSuite(requested, host, settings.tasks));
  const hashes = new Map(scenes.map((entry) => [entry.id, comparableHash(entry)]));
  const [was, is] = [scenes, entries].map((list) =>
    list.flatMap(({ id, cases }) => cases.map((one) => `${id}/${one}`))
  );
  const edited = entries.filter((entry) => hashes.has(entry.id) && hashes.get(entry.id) !== comparableHash(entry));
  return [...changeIn("the cases", was, is), ...edited.map(({ id }) => `the scene ${quote(id)} has changed`)];
}

/** An entry of a models file without what may change between the parts of a run. */
export function fixedSettings(
  { model, api, readout, baseUrl, imageForm, extraBody }: ModelSettings,
): object {
  return { model, api, readout, baseUrl, imageForm, extraBody };
}

/** `TYPESAFE_BASE_URL` is no flag, but picks the server all the same. */
function changedDefaultServer({ arms, options }: Manifest, stored: ServerSettings): string[] {
  const usesIt = arms.filter(usesServer).map((arm) => armSpec(arm, stored)).some((one) => !one.baseUrl && !one.isLocal);
  if (!usesIt || options.defaultHost === undefined) return [];
  return changeIn("the host of TYPESAFE_BASE_URL", options.defaultHost, defaultHostOf(stored));
}

function changedModels({ options: { namedModels = {} } }: Manifest, settings: Settings): string[] {
  return Object.entries(namedModels).flatMap(([name, was]) => {
    const is = settings.namedModels?.[name];
    return changeIn(`the model ${quote(name)} of --models`, fixedSettings(was), is && fixedSettings(is));
  });
}

/**
 * A resume may change only the caps, the prices, `--concurrency`, `--workers`, the timeouts, the key and
 * `--api-key-env`. It refuses another host in `TYPESAFE_BASE_URL`, a changed scene file (one that is gone does not
 * matter), and a change to an agent's file or to one that it imports by a relative path. For an `exec:` agent it sees
 * only the scripts that the command names, and a program given by a relative path.
 *
 * @reference Runs
 */
export async function checkResume(
  run: RunFolder,
  host: AgentHost,
  given: Settings,
  settings: Settings,
): Promise<void> {
  const { manifest, path } = run;
  await loadRunAgents(run, host, given.agents);
  const hasAny = (...keys: Key[]): boolean => keys.some((key) => given.typed.has(key));
  const changes = STORED_OPTIONS.filter(({ name, isFixed }) => isFixed && hasAny(name))
    .flatMap(({ field, flag }) => changeIn(flag, manifest.options[field], given[field]));
  changes.push(...changedDefaultServer(manifest, settings));
  if (hasAny("modelsFile")) changes.push(...changedModels(manifest, given));
  changes.push(...await changedAgents(run, armsThatMustNotChange(run), host));
  if (hasAny("agents", "models", "set")) changes.push(...await changedArms(run, host, settings));
  if (hasAny("suites", "scenes", "cases", "tags", "limit", "sample")) {
    changes.push(...await changedCases(run, host, given));
  } else for (const entry of manifest.scenes) changes.push(...await changedSceneFile(manifest, entry));
  if (changes.length > 0) refuse(`resume ${quote(path)}`, [...new Set(changes)].slice(0, 5).join("; "));
}
