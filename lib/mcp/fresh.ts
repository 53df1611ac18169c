import { randomInt } from "node:crypto";
import type { Settings } from "../evaluate/options/settings.ts";
import { alternativesOf } from "../evaluate/plan/cases.ts";
import { type LoadedSuite, loadSuite } from "../evaluate/mod.ts";
import { caseProblem } from "../generators/mod.ts";
import { quote, refuse } from "../input/mod.ts";
import { randomStream, shuffled } from "../random/mod.ts";
import { yieldToEventLoop } from "../runner/mod.ts";
import { type Case, parseScene, replaceCases, type Scene, tagsOf, withRobot } from "../scene/mod.ts";
import type { TaskDefinitions } from "../task/mod.ts";

/** Far too many to try them all. */
const SEEDS = 2 ** 47;
const MOST_TRIES = 50;

export function secretSeed(): number {
  return randomInt(SEEDS);
}

/** The run's suite, if that can make a scene from any seed. */
export async function freshSuiteOf(settings: Settings): Promise<LoadedSuite | undefined> {
  const suites = await Promise.all(settings.suites.map(loadSuite));
  const fresh = suites.find(({ sceneFor }) => sceneFor);
  if (!fresh) return undefined;
  const action = `serve ${quote(fresh.name)}`;
  if (suites.length + settings.scenes.length + settings.cases.length > 1) {
    refuse(action, "its cases are drawn in secret: give no other --suite, and no --scene or --case");
  }
  if ((settings.limit === undefined) === (settings.sample === undefined)) {
    refuse(action, "one of --limit and --sample must say how many episodes to draw");
  }
  return fresh;
}

/** A scene with a single case, so that its seed tells nothing of any other episode. */
export async function drawScene(
  suite: LoadedSuite,
  seed: number,
  { tags, robots = {} }: Settings,
  definitions: TaskDefinitions,
): Promise<Scene> {
  const wanted = [...tags.map(alternativesOf), ...suite.tags?.length ? [suite.tags] : []];
  const [robot] = Object.values(robots);
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    await yieldToEventLoop();
    const scene = parseScene(suite.sceneFor!(seed + tries), `a scene of ${suite.name}`);
    const fits = (one: Case): boolean =>
      wanted.every((either) => either.some((tag) => tagsOf(scene, one).includes(tag.toLowerCase()))) &&
      !caseProblem(withRobot(scene, robot), one, definitions);
    const testCase = shuffled(randomStream(seed, "mcp"), scene.cases).find(fits);
    if (testCase) return replaceCases(scene, [testCase]);
  }
  refuse(`serve ${quote(suite.name)}`, `none of ${MOST_TRIES} scenes has a case that fits the tags and the robot`);
}
