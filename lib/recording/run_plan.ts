import type { PoseTuple } from "../geometry/mod.ts";
import { quote, refuse } from "../input/mod.ts";
import { type Case, type Robot, type Scene, type StoredRobot, withRobot } from "../scene/mod.ts";
import { type Task, type TaskDefinition, type TaskDefinitions, taskNameOf, taskOf, traitsOf } from "../task/mod.ts";
import type { AgentLocation } from "./agent_location.ts";
import { sceneForArm } from "./conditions.ts";
import type { Arm, EpisodeKey, Manifest } from "./manifest.ts";
import type { TaskEntry } from "./task_entry.ts";

/** Which agent to load, and with what options. `file` is its absolute path on this machine. */
export type AgentSpec = Pick<Arm, "agent" | "command" | "options"> & AgentLocation;

/** All that a blind control is asked, where the request is what it goes without. */
const WITHHELD_REQUEST = "Find what I need.";

const legacyRobots = new WeakMap<Robot, Robot>();

/** The robot under the rules of the release that began the run, where they differ from today's. */
function pinnedRobot({ versions }: Manifest, robot: Robot): Robot | undefined {
  if (!/^0\.[12]\./.test(versions.naveval ?? "") || !(robot.noise || robot.footprint)) return undefined;
  return legacyRobots.getOrInsertComputed(robot, () => ({ ...robot, isLegacy: true }));
}

const earlierRobots = new WeakMap<Robot, Robot>();
const standIns = new WeakMap<TaskEntry, TaskDefinition>();

/** Stands in for a user's task, whose plans the run has stored. */
function standInFor(entry: TaskEntry): TaskDefinition {
  const { privileged } = entry;
  return standIns.getOrInsertComputed(entry, () => ({ privileged, prepare: () => ({ request: "", legs: [] }) }));
}

/** What a run is to drive, whether or not it has a folder yet. */
export abstract class RunPlan {
  manifest: Manifest;

  constructor(manifest: Manifest) {
    this.manifest = manifest;
  }

  /** What errors call it. */
  protected get description(): string {
    return "the run";
  }

  /** The run's own copy of a scene. */
  abstract scene(id: string): Scene;

  abstract agentOf(arm: Arm): AgentSpec;

  /** Where the file of a user's task is on this machine. */
  abstract locateTask(entry: TaskEntry): AgentLocation;

  arm(name: string): Arm {
    return this.manifest.arms.find((arm) => arm.name === name)!;
  }

  /** An episode's scene, with its arm's robot. */
  sceneOf(key: Pick<EpisodeKey, "scene" | "arm">): Scene {
    const scene = sceneForArm(this.scene(key.scene), this.arm(key.arm), this.manifest.options);
    return withRobot(scene, pinnedRobot(this.manifest, scene.robot));
  }

  testCase(key: EpisodeKey): Case {
    const testCase = this.scene(key.scene).cases.find(({ id }) => id === key.case);
    if (testCase) return testCase;
    refuse(`open ${this.description}`, `its scene has no case ${quote(key.case)}`);
  }

  /**
   * An episode's task as it is graded and drawn, with none of a user's code. Its verdicts are in the recording.
   *
   * @param start Where the episode starts, if not where its case does.
   */
  taskOf(key: EpisodeKey, start?: PoseTuple): Task {
    const definitions = new Map(this.manifest.tasks?.map((entry) => [entry.name, standInFor(entry)]));
    return this.#task(key, this.#ruledCase(key), this.sceneOf(key), definitions, start);
  }

  /** The same with its referee and measures, as its arm is told it, and under the rules of the release that began the run. */
  taskToDrive(key: EpisodeKey, definitions: TaskDefinitions, start?: PoseTuple): Task {
    const scene = this.sceneOf(key);
    const isEarlier = /^0\.[123]\./.test(this.manifest.versions.naveval ?? "") &&
      (scene.movers.length > 0 || scene.items !== undefined);
    const pin = (robot: Robot): StoredRobot => ({ ...robot, isBefore04: true });
    const robot = isEarlier ? earlierRobots.getOrInsertComputed(scene.robot, pin) : undefined;
    const testCase = { ...this.#ruledCase(key), ...this.#withholdsRequest(key) && { request: WITHHELD_REQUEST } };
    return this.#task(key, testCase, withRobot(scene, robot), definitions, start);
  }

  #withholdsRequest(key: EpisodeKey): boolean {
    return this.arm(key.arm).blindOf !== undefined && traitsOf(taskNameOf(this.testCase(key))).evidence === "request";
  }

  /** An agent that is not told what to look for cannot declare that it has found it. */
  #ruledCase(key: EpisodeKey): Case {
    const testCase = this.testCase(key);
    return this.#withholdsRequest(key) ? { ...testCase, arrival: "entered" } : testCase;
  }

  #task(key: EpisodeKey, testCase: Case, scene: Scene, definitions: TaskDefinitions, start?: PoseTuple): Task {
    const plans = testCase.task && this.manifest.scenes.find(({ id }) => id === key.scene)!.plans;
    const stored = plans && Object.hasOwn(plans, key.case) ? plans[key.case] : undefined;
    return taskOf(scene, testCase, { definitions, stored, start });
  }
}
