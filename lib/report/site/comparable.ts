import { isDeepStrictEqual } from "node:util";
import { caseKey, DEFAULT_MARGIN, type GradedEpisode } from "../../grade/mod.ts";
import { quote, refuse } from "../../input/mod.ts";
import { comparableHash, latencyText, type Manifest } from "../../recording/mod.ts";
import { count } from "../tables/format.ts";

/** A graded run of a site, or its episodes of one task. */
export interface SiteRun {
  /** Its own among the site's runs, and safe as a folder name. */
  readonly name: string;
  readonly manifest: Manifest;
  readonly episodes: readonly GradedEpisode[];
}

type Fact = [name: string, value: unknown];

function listed(values: readonly unknown[]): string {
  return [...new Set(values)].sort().join(", ");
}

/** What can change a score and is not an arm's own, by name. */
function conditionsOf({ manifest, episodes }: SiteRun, task: string): Map<string, unknown> {
  const { robots = {}, camera, instructions, margin = DEFAULT_MARGIN } = manifest.options;
  const results = episodes.map(({ result }) => result);
  const scenes = new Set(results.map(({ scene }) => scene));
  return new Map([
    ["the world", listed(results.map(({ world }) => world))],
    ["the robot", listed(Object.keys(robots)) || "the scenes' own"],
    ...Object.entries(robots).flatMap(([name, robot]) =>
      Object.entries(robot).map(([field, value]): Fact => [`${quote(field)} of the robot ${quote(name)}`, value])
    ),
    ["the camera", camera && `${camera.width}x${camera.height}`],
    ["the latency", listed(results.map(({ latency }) => latencyText(latency)))],
    ["the instructions", instructions],
    ["the seeds", listed(results.map(({ seed }) => seed))],
    ["the margin", margin],
    ["the hash of the task's file", manifest.tasks?.find(({ name }) => name === task)?.sourceHash],
    ...manifest.scenes.filter(({ id }) => scenes.has(id)).map((
      entry,
    ): Fact => [`the hash of the scene ${quote(entry.id)}`, comparableHash(entry).slice(0, 16)]),
    ["the shard", manifest.options.shard?.count === 1 ? undefined : manifest.options.shard],
  ]);
}

function casesOf({ episodes }: SiteRun): Set<string> {
  return new Set(episodes.map(({ result }) => caseKey(result)));
}

function differenceOf(first: SiteRun, other: SiteRun, task: string): string | undefined {
  const [firstCases, otherCases] = [first, other].map(casesOf);
  const [stray] = firstCases.symmetricDifference(otherCases);
  if (stray !== undefined) {
    const owner = firstCases.has(stray) ? first : other;
    const sizes = `${count(firstCases.size, "case")} against ${otherCases.size}`;
    return `their cases: ${sizes}, and only ${quote(owner.name)} has ${quote(stray)}`;
  }
  const [expected, own] = [first, other].map((run) => conditionsOf(run, task));
  const name = [...expected.keys(), ...own.keys()].find((one) => !isDeepStrictEqual(expected.get(one), own.get(one)));
  const shown = (value: unknown): string => value === undefined ? "none" : quote(value);
  return name && `${name}: ${shown(expected.get(name))} against ${shown(own.get(name))}`;
}

/** Refuses runs whose scores in a task do not compare. Each holds only its episodes of that task. */
export function checkComparable([first, ...others]: readonly SiteRun[], task: string): void {
  for (const other of others) {
    const difference = differenceOf(first, other, task);
    if (!difference) continue;
    refuse(`rank ${quote(first.name)} with ${quote(other.name)} on ${quote(task)}`, `they differ in ${difference}`);
  }
}
