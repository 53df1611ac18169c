import type { AgentHost } from "../agent_host/mod.ts";
import { loadTaskFiles } from "../evaluate/mod.ts";
import { refuse, type Settings } from "../evaluate/options/settings.ts";
import { planRun, type UnsavedRun, VERSION } from "../evaluate/plan/plan.ts";
import { sha256 } from "../input/mod.ts";
import type { EpisodeKey, Manifest } from "../recording/mod.ts";
import { drawScene, freshSuiteOf, secretSeed } from "./fresh.ts";
import type { Journal } from "./journal.ts";

/** A run that is held in memory alone, since its scenes and its manifest give the answers away. */
export interface Plan {
  readonly run: UnsavedRun;
  /** The client's, in the order in which it gets them. */
  readonly episodes: readonly EpisodeKey[];
  /** In a fresh suite, the seed of each one's scene. */
  readonly seeds?: readonly number[];
}

/** Each further seed or arm would show the client a case that it already knows. */
export function checkOneTry({ seeds, set, robots = {} }: Settings): void {
  const counts = {
    "--seeds": seeds.length,
    "--robot": Object.keys(robots).length,
    "--set": Math.max(...Object.values(set).map((values) => values.length)),
  };
  for (const [flag, count] of Object.entries(counts)) {
    if (count > 1) refuse(`a client gets one try at each case: ${flag} asks for ${count}`);
  }
}

/** Covers all that settles what a call does, and no path, as a client may start the server anywhere. */
function hashOf({ arms, options, tasks = [] }: Manifest, cases: unknown): string {
  const code = [...arms, ...tasks].map(({ name, sourceHash }) => [name, sourceHash]);
  return sha256(JSON.stringify([VERSION, code, { ...options, defaultHost: undefined }, cases]));
}

function withEpisodes(run: UnsavedRun): Plan {
  const arms = run.manifest.arms.filter(({ isRequested }) => isRequested);
  if (arms.length > 1) refuse(`a client gets one try at each case: the flags ask for ${arms.length}`);
  return { run, episodes: run.manifest.episodes.filter(({ arm }) => arm === arms[0].name) };
}

/** Plans the run afresh, and refuses one that the journal did not begin with. */
export async function planFor(journal: Journal, settings: Settings, host: AgentHost): Promise<Plan> {
  const suite = await freshSuiteOf(settings);
  if (!suite) {
    const plan = withEpisodes(await planRun(settings, host));
    const { manifest } = plan.run;
    journal.keepTo(hashOf(manifest, manifest.scenes.map(({ sha256, cases }) => [sha256, cases])));
    return plan;
  }
  // Whatever a later server could read, so could the client. So each server draws the unplayed episodes anew.
  const count = settings.limit ?? settings.sample!;
  const seeds = Array.from({ length: count }, (_, i) => journal.episodes[i]?.seed ?? secretSeed());
  const { definitions } = await loadTaskFiles(settings.tasks);
  const scenes = await Array.fromAsync(seeds, (seed) => drawScene(suite, seed, settings, definitions));
  const drawn = { ...settings, suites: [{ scenes }], tags: [], limit: undefined, sample: undefined };
  const plan = withEpisodes(await planRun(drawn, host));
  journal.keepTo(hashOf(plan.run.manifest, [suite.name, settings.tags, count]));
  const last = journal.episodes.length - 1;
  // The scene of an episode in progress dies with a killed server, so its failure is put down to another.
  if (last >= 0 && journal.episodes[last].seed === undefined) {
    journal.add({ type: "seed", seed: seeds[last], isRedrawn: true });
  }
  return { ...plan, seeds };
}
