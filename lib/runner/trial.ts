import type { Context } from "../agent/mod.ts";
import type { Arm, EpisodeKey, Recording, RunSettings } from "../recording/mod.ts";
import { type Case, randomStream, type Scene } from "../scene/mod.ts";
import { Simulator } from "../world/mod.ts";
import type { Driver } from "./agents.ts";
import type { Attempts } from "./attempts.ts";
import { driveEpisode } from "./episode.ts";
import { type Caller, Pilot } from "./pilot.ts";
import { Senses } from "./senses.ts";

/** All that settles an episode, with no folder behind it. */
export interface Trial {
  readonly key: EpisodeKey;
  readonly arm: Arm;
  readonly driver: Driver;
  readonly scene: Scene;
  readonly task: Case;
  readonly call: Caller;
  readonly attempts: Attempts;
  readonly latencyS: Context["latencyS"];
  readonly instructions: RunSettings["instructions"];
  readonly patienceS: number;
}

export function driveTrial(
  { key, arm, driver, scene, task, call, attempts, latencyS, instructions = [], patienceS }: Trial,
): Promise<Recording> {
  const random = randomStream(key.seed, key.scene, key.case, "agent");
  const instructionAt = (timeS: number): string => instructions.findLast(({ atS }) => atS <= timeS)?.text ?? "";
  const pilot = new Pilot({
    driver,
    scene,
    random,
    call,
    patienceS,
    instructionAt,
    latencyS,
    isAlwaysLate: arm.model === null,
  });
  const world = new Simulator(scene, task, key.seed), senses = new Senses(scene, task, driver.needs);
  return driveEpisode({ scene, task, world, senses, pilot, attempts });
}
