import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { sum } from "../grade/mod.ts";
import { badInput, quote, readText } from "../input/mod.ts";
import { joinChanges, type Weights, weightsChange } from "../model/mod.ts";
import { type EpisodeFolder, type Manifest, planEpisodes, RunFolder, type Shard } from "../recording/mod.ts";
import { copiesIn, writeCopies } from "./agent_copies.ts";
import { type Evaluation, gradeAndReport } from "./regrade.ts";
import { CAP_SCHEMAS } from "./options/caps.ts";
import { fixedSettings } from "./resume.ts";
import { beganHere, seal } from "./trust.ts";

/** Joined shards. The episodes of a missing one are planned, and have no score. */
export interface Merged extends Evaluation {
  readonly missing: readonly Shard[];
}

function shardOf({ manifest }: RunFolder): Shard {
  return manifest.options.shard ?? { index: 1, count: 1 };
}

/** What shards must agree on, by name. Paths, times, caps and the name of the key vary between machines. */
function facts(run: RunFolder): Map<string, unknown> {
  const { options: { shard: _shard, apiKeyEnv: _apiKeyEnv, namedModels = {}, ...options }, arms, scenes, versions } =
    run.manifest;
  const named = (fields: object, label: (field: string) => string): [string, unknown][] =>
    Object.entries(fields).filter(([field]) => !(field in CAP_SCHEMAS)).map((
      [field, value],
    ) => [label(quote(field)), value]);
  return new Map([
    ["the shard count", shardOf(run).count],
    ["the version of naveval", versions.naveval],
    ["naveval's code", run.manifest.codeHash],
    ...named(options, (field) => `the option ${field}`),
    ...Object.entries(namedModels).map((
      [name, entry],
    ): [string, unknown] => [`the model ${quote(name)}`, fixedSettings(entry)]),
    ["the arms", arms.map(({ name }) => name).join(", ")],
    ...arms.flatMap(({ file: _file, projectFile: _projectFile, ...arm }) =>
      named(arm, (field) => `${field} of the arm ${quote(arm.name)}`)
    ),
    ["the tasks", run.manifest.tasks?.map(({ name, sourceHash }) => `${name} ${sourceHash}`).join(", ")],
    ["the scenes", scenes.map(({ id }) => id).join(", ")],
    ...scenes.flatMap(({ file: _file, ...scene }) =>
      named(scene, (field) => `${field} of the scene ${quote(scene.id)}`)
    ),
  ]);
}

function checkFit(shards: readonly RunFolder[]): void {
  const refuse = (one: RunFolder, other: RunFolder, problem: string): never => {
    throw badInput(new RangeError(`Cannot merge ${quote(one.path)} with ${quote(other.path)} as ${problem}`));
  };
  const shown = (value: unknown): string => value === undefined ? "none" : quote(value);
  const [first] = shards;
  const expected = facts(first);
  shards.slice(1).forEach((run, before) => {
    const own = facts(run);
    const { index, count } = shardOf(run);
    for (const name of new Set([...expected.keys(), ...own.keys()])) {
      if (isDeepStrictEqual(expected.get(name), own.get(name))) continue;
      refuse(first, run, `they differ in ${name}: ${shown(expected.get(name))} against ${shown(own.get(name))}`);
    }
    // An installed copy has no revision, and the hash of the code has already covered any edits.
    const commits = [first, run].map(({ manifest }) => manifest.gitRevision?.replace(/-dirty$/, ""));
    if (commits.every(Boolean) && commits[0] !== commits[1]) {
      refuse(first, run, `they differ in naveval's revision: ${shown(commits[0])} against ${shown(commits[1])}`);
    }
    if (shardOf(shards[before]).index === index) {
      refuse(shards[before], run, `they are duplicates: both are shard ${index}/${count}`);
    }
  });
}

/** A shard that never asked a model has no weights for it, and so fits any. */
function sharedWeights(shards: readonly RunFolder[]): Manifest["weights"] {
  const all = new Map<string, Weights>();
  for (const { manifest, path } of shards) {
    for (const [model, own] of Object.entries(manifest.weights ?? {})) {
      const change = weightsChange(all.getOrInsert(model, own), own);
      if (change) throw badInput(new RangeError(`Cannot merge ${quote(path)} as, for ${quote(model)}, ${change}`));
    }
  }
  return all.size > 0 ? Object.fromEntries(all) : undefined;
}

function sceneText(run: RunFolder, id: string): string {
  // Loading the scene checks it against its hash.
  run.scene(id);
  return readText(join(run.path, "scenes", `${id}.json`)).replaceAll("\r\n", "\n");
}

/** An unfinished episode is copied too, as a resume reuses its replies. */
function copyEpisode(from: EpisodeFolder, to: EpisodeFolder): void {
  if (!existsSync(from.path)) return;
  to.create();
  for (const { name, isFile } of Deno.readDirSync(from.path)) {
    if (isFile) Deno.copyFileSync(join(from.path, name), join(to.path, name));
  }
}

/**
 * Joins shards, given in any order, into the folder that one whole run would have written, apart from measured
 * latencies. It refuses a shard that is given twice, and shards that differ in arms, agent source, options, scenes,
 * shard count or naveval's code. Their paths, times, caps and `--api-key-env` may differ.
 *
 * @reference Analysis
 */
export async function merge(dirs: readonly string[], out: string): Promise<Merged> {
  const shards = dirs.map((dir) => RunFolder.open(dir)).sort((a, b) => shardOf(a).index - shardOf(b).index);
  checkFit(shards);
  const [first] = shards;
  const { arms, scenes, options: { shard: _shard, ...options } } = first.manifest;
  const [sceneTexts] = shards.map((shard) => scenes.map(({ id }) => sceneText(shard, id)));
  const liveInstructions = shards.flatMap(({ manifest }) => manifest.liveInstructions ?? []);
  const manifest: Manifest = {
    ...first.manifest,
    createdAt: shards.map(({ manifest }) => manifest.createdAt).sort()[0],
    options,
    weights: sharedWeights(shards),
    parameterChanges: joinChanges(shards.map(({ manifest }) => manifest.parameterChanges)),
    arms: first.locatedArms,
    tasks: first.manifest.tasks?.map((entry) => ({ ...entry, file: first.locateTask(entry).file! })),
    liveInstructions: liveInstructions.length > 0 ? liveInstructions : undefined,
    stopped: shards.map(({ manifest }) => manifest.stopped).find(Boolean),
    episodes: planEpisodes(arms, scenes, options),
  };
  using run = RunFolder.create(out, manifest, sceneTexts, (merged) => {
    writeCopies(merged, copiesIn(first));
    for (const shard of shards) {
      for (const key of shard.manifest.episodes) copyEpisode(shard.episode(key), merged.episode(key));
    }
  });
  if (shards.every(beganHere)) seal(run);
  // Shards past the number of cases and seeds are empty, so nothing of theirs can be missing.
  const { count } = shardOf(first);
  const given = new Set(shards.map((shard) => shardOf(shard).index));
  const filled = Array.from({
    length: Math.min(count, options.seeds.length * sum(scenes.map(({ cases }) => cases.length))),
  }, (_, i) => i + 1);
  return {
    ...await gradeAndReport(run),
    missing: filled.filter((index) => !given.has(index)).map((index) => ({ index, count })),
  };
}
