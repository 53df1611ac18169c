import { bearingRad, type PoseTuple, toPose } from "../../geometry/mod.ts";
import type { Arm, EpisodeKey, RecordedCall, RunSettings, Schedule, Shadow } from "../../recording/mod.ts";
import { topSpeedMps } from "../../scene/mod.ts";
import { diagnose, type Diagnosis } from "../diagnosis/diagnose.ts";
import { diagnoseDrift } from "../diagnosis/drift.ts";
import { diagnoseExploring } from "../diagnosis/exploring.ts";
import { diagnoseSearch } from "../diagnosis/search.ts";
import { diagnoseTools } from "../diagnosis/tools.ts";
import { outcomeOf } from "../outcome.ts";
import type { Trajectory } from "../trajectory.ts";
import { type OrderedChoice, orderedChoices } from "./first_option.ts";
import { bumps, clearancesM, turningRadPerM } from "./motion.ts";
import { type DimosFacts, efficiency, type ScoreFacts } from "./scores.ts";
import { firstGuess, type Guess, searchSteps } from "./search.ts";

/** What is known of any planned episode. */
export interface PlannedEpisode {
  readonly key: EpisodeKey;
  readonly arm: Arm;
  readonly options: Pick<RunSettings, "latency" | "instructions" | "robots">;
  /** The instructions that it had, if the live page made them differ from the run's own. */
  readonly liveInstructions?: Schedule;
  readonly taskName: string;
  readonly startGroup: string | null;
  readonly request: string;
  readonly tags: readonly string[];
  /** Undefined until it has a whole recording. */
  readonly trajectory?: Trajectory;
  /** The model calls whose answers were used. */
  readonly calls: readonly RecordedCall[];
  /** Undefined if it has no recording, or ended in an error. */
  readonly scored?: ScoredEpisode;
}

/** A scored episode, with the facts that several metrics share worked out once. */
export interface ScoredEpisode extends Trajectory, ScoreFacts {
  readonly shadows: readonly Shadow[];
  readonly finalPose: PoseTuple;
  readonly minDistanceM: number;
  /** The robot's clearance at each step. */
  readonly clearancesM: readonly number[];
  /** How much nearer to the goal each decision brought the robot. */
  readonly gainsM: readonly number[];
  readonly dimos: DimosFacts;
  readonly diagnosis: Diagnosis;
  readonly orderedChoices: readonly OrderedChoice[];
  /** In a search, the step at which each piece was searched. */
  readonly searched?: ReadonlyMap<string, number>;
  readonly guess?: Guess;
}

const FACING_RAD = Math.PI / 4;

function dimosFacts({ steps, region, firstRegion, trail, shortest, progress }: Trajectory): DimosFacts {
  const { pose } = steps.at(-1)!;
  const referenceRadPerM = shortest ? turningRadPerM(shortest) : 0;
  return {
    facing: Math.abs(bearingRad(toPose(pose), region.center)) <= FACING_RAD,
    bumps: bumps(steps, trail),
    straightness: trail.lengthM > 0 ? efficiency(firstRegion.rangeM(...trail.points[0]), trail.lengthM) : 0,
    isInBand: region.rangeM(pose[0], pose[1]) < region.arrivalM,
    hasSight: region.hasSight(pose[0], pose[1]),
    efficiency: efficiency(progress.leftM(0), trail.lengthM),
    smoothness: referenceRadPerM > 0 ? efficiency(referenceRadPerM, turningRadPerM(trail)) : 1,
  };
}

export function scoreEpisode(trajectory: Trajectory, shadows: readonly Shadow[]): ScoredEpisode {
  const { task, steps, decisions, scene, trail, progress, layout } = trajectory;
  const outcome = outcomeOf(trajectory);
  const last = steps.at(-1)!;
  const searched = task.items ? searchSteps(task, trajectory) : undefined;
  const diagnoseDrive = task.mustBeSeen ? diagnoseExploring : diagnose;
  const byDrive = searched ? diagnoseSearch(trajectory, outcome, searched) : diagnoseDrive(trajectory, outcome);
  const diagnosis = diagnoseDrift(trajectory, outcome, diagnoseTools(trajectory, outcome, byDrive));
  return {
    ...trajectory,
    shadows,
    success: outcome === "arrived",
    shortestM: progress.leftM(0),
    pathM: trail.lengthM,
    finalDistanceM: progress.finalM,
    durationS: last.timeS - steps[0].timeS,
    topSpeedMps: topSpeedMps(scene.robot),
    finalPose: last.pose,
    minDistanceM: progress.leastM(),
    clearancesM: clearancesM(steps, layout.solids, scene),
    gainsM: progress.gainsM(decisions),
    dimos: dimosFacts(trajectory),
    diagnosis: { ...diagnosis, sawGoal: byDrive.sawGoal },
    searched,
    guess: searched && firstGuess(task, decisions),
    orderedChoices: orderedChoices(decisions, shadows),
  };
}
