import { caseProblem, checkCase } from "../../generators/mod.ts";
import { pickName, quote, sha256 } from "../../input/mod.ts";
import { caseTasks, type ImportWarning, type SceneEntry, type TaskEntry, tasksOf } from "../../recording/mod.ts";
import { yieldToEventLoop } from "../../runner/mod.ts";
import {
  type Case,
  footprintProblem,
  reachHashOf,
  type Scene,
  sceneFromText,
  sceneText,
  tagsOf,
  withRobot,
} from "../../scene/mod.ts";
import { type TaskDefinitions, taskOf } from "../../task/mod.ts";
import { refuse, type Settings } from "../options/settings.ts";
import { sampleOf } from "./sample.ts";
import { type LoadedSuite, loadSuite, scenesOf, type SourcedScene } from "./suites.ts";
import { loadTaskFiles } from "./task_files.ts";

/** What picks a run's cases. */
type Choice = Pick<
  Settings,
  | "suites"
  | "scenes"
  | "tasks"
  | "cases"
  | "tags"
  | "limit"
  | "sample"
  | "robots"
  | "ros"
  | "lcm"
  | "resume"
  | "signal"
  | "onWarning"
  | "onActivity"
>;

/** The scenes of a run. They are held as text, which takes little memory however many there are. */
export interface Selection {
  readonly entries: SceneEntry[];
  readonly texts: string[];
  readonly importWarnings: ImportWarning[];
  /** The user's own tasks, as a run keeps them, and with their code. */
  readonly tasks: readonly TaskEntry[] | undefined;
  readonly definitions: TaskDefinitions;
}

/** What a run stores of the cases of users' tasks, so that grading needs none of their code. */
export function plansOf(scene: Scene, cases: readonly Case[], definitions: TaskDefinitions): SceneEntry["plans"] {
  const plans = cases.filter(({ task = "" }) => definitions.has(task)).map((testCase) => {
    const { referee: _referee, ...plan } = taskOf(scene, testCase, { definitions }).plan;
    return [testCase.id, plan];
  });
  return plans.length > 0 ? Object.fromEntries(plans) : undefined;
}

function suitesOf({ suites, scenes }: Choice, defaultSuite: string): Promise<LoadedSuite[]> {
  const given = scenes.length > 0 ? [...suites, { scenes }] : suites;
  return Promise.all((given.length > 0 ? given : [defaultSuite]).map(loadSuite));
}

function hasAny(names: readonly string[], wanted: readonly string[] | undefined): boolean {
  return !wanted?.length || wanted.some((one) => names.some((name) => name.toLowerCase() === one.toLowerCase()));
}

export function alternativesOf(tag: string): string[] {
  return tag.split(",").map((one) => one.trim()).filter(Boolean);
}

/** A scene as it was opened, with those of its cases that the filters keep. */
type Offer = SourcedScene & { readonly wanted: readonly Case[] };

/** Each scene of the suites in turn. `known` gathers the names that the filters could have used. */
async function* offersOf(
  suites: readonly LoadedSuite[],
  settings: Choice,
  known: Record<"cases" | "tags", Set<string>>,
): AsyncGenerator<Offer> {
  for (const suite of suites) {
    const isWanted = (scene: Scene, testCase: Case): boolean => {
      const names = [testCase.id, `${scene.id}/${testCase.id}`];
      const tags = tagsOf(scene, testCase);
      if (!hasAny(tags, suite.tags)) return false;
      names.forEach((name) => known.cases.add(name));
      tags.forEach((tag) => known.tags.add(tag));
      return hasAny(names, settings.cases) && settings.tags.every((tag) => hasAny(tags, alternativesOf(tag)));
    };
    for await (const opened of scenesOf(suite)) {
      const { scene, source, warnings } = opened;
      // Generating scenes can take minutes, and must not keep an interrupt waiting.
      await yieldToEventLoop();
      settings.signal?.throwIfAborted();
      for (const warning of warnings) settings.onWarning?.(`${source}: ${warning}`);
      if (scene.cases.length === 0) refuse(`${quote(source)} has no "cases": add some with the command "scene cases"`);
      yield { ...opened, wanted: scene.cases.filter((one) => isWanted(scene, one)) };
    }
  }
}

async function sampled(offers: AsyncIterable<Offer>, size: number): Promise<Offer[]> {
  const all = await Array.fromAsync(offers);
  const cases = all.flatMap(({ scene, wanted }) => wanted.map((testCase) => ({ scene, testCase })));
  const kept = new Set(sampleOf(cases, size).map(({ testCase }) => testCase));
  return all.map((offer) => ({ ...offer, wanted: offer.wanted.filter((testCase) => kept.has(testCase)) }));
}

/** Refuses a case that the scene's own robot cannot drive. For other robots, it gives the cases to leave out. */
async function checkCases(
  scene: Scene,
  cases: readonly Case[],
  source: string,
  definitions: TaskDefinitions,
  { robots, ros, lcm, resume, onWarning, signal }: Choice,
): Promise<SceneEntry["leftOut"]> {
  const crossing = robots || resume ? undefined : footprintProblem(scene.robot);
  if (crossing) refuse(`"robot.footprint" of ${quote(source)} ${crossing}`);
  // Such a robot starts where it stands.
  if (ros || lcm) return undefined;
  const leftOut: Record<string, string[]> = {};
  for (const testCase of cases) {
    await yieldToEventLoop();
    signal?.throwIfAborted();
    if (!robots) checkCase(scene, testCase, source, definitions);
    for (const [name, robot] of Object.entries(robots ?? {})) {
      const problem = caseProblem(withRobot(scene, robot), testCase, definitions);
      if (!problem) continue;
      leftOut[name] = [...Object.hasOwn(leftOut, name) ? leftOut[name] : [], testCase.id];
      onWarning?.(`Left out ${scene.id}/${testCase.id} for the robot ${name}, as ${problem}`);
    }
  }
  return Object.keys(leftOut).length > 0 ? leftOut : undefined;
}

/** Loads the scenes and keeps the cases that were asked for. If `isToDrive`, it refuses any that cannot be driven. */
export async function selectCases(settings: Choice, defaultSuite: string, isToDrive = true): Promise<Selection> {
  const picked = new Map<string, SceneEntry & { text: string; source: string; warnings: readonly string[] }>();
  const { definitions, entries: tasks } = await loadTaskFiles(settings.tasks);
  const known = { cases: new Set<string>(), tags: new Set<string>() };
  const hasFilter = settings.cases.length + settings.tags.length > 0;
  if (settings.limit && settings.sample) refuse("--limit and --sample both say how many cases to run: give one");
  let room = settings.limit ?? Infinity;
  const offers = offersOf(await suitesOf(settings, defaultSuite), settings, known);
  for await (const offer of settings.sample ? await sampled(offers, settings.sample) : offers) {
    const { scene: given, source, file, warnings } = offer;
    const text = sceneText(given);
    const hash = sha256(text);
    const earlier = picked.get(given.id.normalize().toLowerCase());
    if (earlier && earlier.sha256 !== hash) {
      refuse(
        `scenes must have different ids: ${quote(earlier.source)} and ${quote(source)} are both ${quote(given.id)}`,
      );
    }
    const wanted = offer.wanted.filter(({ id }) => !earlier?.cases.includes(id));
    const ids = wanted.slice(0, room).map(({ id }) => id);
    if (ids.length === 0) continue;
    settings.onActivity?.(`Checking the cases of ${given.id}`);
    const scene = sceneFromText(text, source, given);
    const chosen = [...earlier?.cases ?? [], ...ids];
    const cases = scene.cases.filter(({ id }) => chosen.includes(id));
    const leftOut = isToDrive ? await checkCases(scene, cases, source, definitions, settings) : undefined;
    picked.set(given.id.normalize().toLowerCase(), {
      id: scene.id,
      sha256: hash,
      reachSha256: reachHashOf(scene),
      file,
      cases: chosen,
      tasks: caseTasks(cases),
      plans: isToDrive ? plansOf(scene, cases, definitions) : undefined,
      leftOut,
      text,
      source,
      warnings: [...new Set([...earlier?.warnings ?? [], ...warnings])],
    });
    room -= ids.length;
    if (room === 0 && !hasFilter) break;
  }
  for (const id of settings.cases) {
    pickName(
      "case",
      id,
      [...known.cases].filter((name) => name.includes("/") === id.includes("/")),
    );
  }
  for (const tag of settings.tags.flatMap(alternativesOf)) pickName("tag", tag, [...known.tags]);
  if (picked.size === 0) refuse("no case is left once the suites, cases and tags are all applied");
  const all = [...picked.values()];
  const used = tasks.filter(({ name }) => tasksOf(all).includes(name));
  if (tasks.length > 0 && used.length === 0) {
    const { name } = tasks[0];
    refuse(
      `no case that was chosen has the task ${quote(name)}: add --scene with cases that say "task": ${quote(name)}`,
    );
  }
  for (const robot of Object.keys(settings.robots ?? {})) {
    if (all.every(({ cases, leftOut }) => leftOut?.[robot]?.length === cases.length)) {
      refuse(`the robot ${quote(robot)} can start or reach none of the cases`);
    }
  }
  return {
    entries: all.map(({ text: _text, source: _source, warnings: _warnings, ...entry }) => entry),
    texts: all.map(({ text }) => text),
    tasks: used.length > 0 ? used : undefined,
    definitions,
    importWarnings: all.flatMap(({ id, warnings }) => warnings.map((text) => ({ subject: `the scene ${id}`, text }))),
  };
}
