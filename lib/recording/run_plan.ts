import type { PoseTuple } from "../geometry/mod.ts";
import { badInput, quote } from "../input/mod.ts";
import { type Case, type Robot, type Scene, withRobot } from "../scene/mod.ts";
import { type Task, taskOf } from "../task/mod.ts";
import type { AgentLocation } from "./agent_location.ts";
import { sceneForArm } from "./conditions.ts";
import type { Arm, EpisodeKey, Manifest } from "./manifest.ts";

/** Which agent to load, and with what options. `file` is its absolute path on this machine. */
export type AgentSpec = Pick<Arm, "agent" | "command" | "options"> & AgentLocation;

const legacyRobots = new WeakMap<Robot, Robot>();

/** The robot under the rules of the release that began the run, where they differ from today's. */
function pinnedRobot({ versions }: Manifest, robot: Robot): Robot | undefined {
  if (!/^0\.[12]\./.test(versions.naveval ?? "") || !(robot.noise || robot.footprint)) return undefined;
  return legacyRobots.getOrInsertComputed(robot, () => ({ ...robot, isLegacy: true }));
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
    throw badInput(new RangeError(`Cannot open ${this.description} as its scene has no case ${quote(key.case)}`));
  }

  /** `start` is where the episode starts, if not where its case does. */
  taskOf(key: EpisodeKey, start?: PoseTuple): Task {
    const testCase = this.testCase(key);
    return taskOf(this.sceneOf(key), start ? { ...testCase, start } : testCase);
  }
}
