import { isAbsolute } from "node:path";
import { type Manifest, portablePath } from "../../recording/mod.ts";
import { loadRobots } from "../options/robots.ts";
import type { Settings } from "../options/settings.ts";

function fromHere(given: string): string {
  return isAbsolute(given) ? `./${portablePath(Deno.cwd(), given)}` : given;
}

/** What a command needs in order to choose the same cases and robots. No flag can name a suite or scene that is data. */
export function selectionOf(settings: Settings, defaultSuite: string): Manifest["selection"] {
  const { suites, scenes, cases, tags, limit, sample, robotSources } = settings;
  if (!suites.every((one) => typeof one === "string") || !scenes.every((one) => typeof one === "string")) {
    return undefined;
  }
  const robots = robotSources.map((source) => [Object.keys(loadRobots([source])!)[0], fromHere(source)]);
  return {
    suites: suites.length + scenes.length > 0 ? suites.map(fromHere) : [defaultSuite],
    scenes: scenes.map(fromHere),
    cases,
    tags,
    limit,
    sample,
    robots: Object.fromEntries(robots),
  };
}
