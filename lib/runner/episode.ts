import type { Drive } from "../agent/mod.ts";
import {
  AT_REST,
  between,
  clamp,
  distanceM,
  type GoalRegion,
  type Point,
  type PoseTuple,
  stepsIn,
  toTuple,
  type Velocity,
} from "../geometry/mod.ts";
import { ModelOutage } from "../model/mod.ts";
import type { Decision, End, Recording, Step } from "../recording/mod.ts";
import { distanceField } from "../route/mod.ts";
import { type Case, layoutOf, limitSpeed, regionOf, type Scene, SCENE_LIMITS, topSpeedMps } from "../scene/mod.ts";
import type { World, WorldState } from "../world/mod.ts";
import { AgentFault, type Pilot } from "./pilot.ts";
import type { Senses } from "./senses.ts";

type Ending = Pick<End, "reason" | "message">;

const ENTRY_SAMPLES_PER_BAND = 8;
const MAX_ENTRY_SAMPLES = 10_000;

export interface EpisodeSetup {
  readonly scene: Scene;
  readonly task: Case;
  readonly world: World;
  readonly senses: Senses;
  readonly pilot: Pilot;
  readonly attempts: { readonly count: number };
}

/** JevNav's rule, with the shortest path as the route. */
export function timeLimitS(scene: Scene, task: Case): number {
  if (task.timeLimitS !== undefined) return task.timeLimitS;
  const field = distanceField(layoutOf(scene).solids, scene.robot.radiusM, regionOf(scene, task));
  const speedMps = Math.min(scene.robot.maxSpeedMps, topSpeedMps(scene.robot));
  return Math.min(60 + 3 * field.distanceM(task.start[0], task.start[1]) / speedMps, SCENE_LIMITS.timeLimitS);
}

function toStep({ timeS, pose, velocity, contact, movers }: WorldState): Step {
  const step: Step = {
    type: "step",
    timeS,
    pose: toTuple(pose),
    command: [velocity.forwardMps, velocity.leftMps, velocity.turnRadps],
  };
  if (contact !== undefined) step.contact = contact;
  if (movers.length > 0) step.movers = movers.map(({ x, y }) => [x, y]);
  return step;
}

/** The state at which a step entered the region, if it went right through it and out again. */
function cutAtEntry(region: GoalRegion, [fromX, fromY]: PoseTuple, state: WorldState): WorldState {
  const from: Point = [fromX, fromY], to: Point = [state.pose.x, state.pose.y], lengthM = distanceM(from, to);
  if (state.contact !== undefined || region.rangeM(...to) > region.arrivalM + lengthM || region.contains(...to)) {
    return state;
  }
  const samples = Math.min(Math.ceil(lengthM / region.arrivalM * ENTRY_SAMPLES_PER_BAND), MAX_ENTRY_SAMPLES);
  for (let sample = 1; sample < samples; sample++) {
    const [x, y] = between(from, to, sample / samples);
    if (region.contains(x, y)) return { ...state, pose: { x, y, yawRad: state.pose.yawRad } };
  }
  return state;
}

/** What an action commands for the next step, given what was commanded for the last. */
function commandFor(drive: Drive, last: Velocity, stepS: number): Velocity {
  const { forwardMps, leftMps = 0, turnRadps, rampMps2 = Infinity, rampRadps2 = Infinity } = drive;
  const ease = (wanted: number, from: number, perS: number): number =>
    clamp(wanted, from - perS * stepS, from + perS * stepS);
  return {
    forwardMps: ease(forwardMps, last.forwardMps, rampMps2),
    leftMps: ease(leftMps, last.leftMps, rampMps2),
    turnRadps: ease(turnRadps, last.turnRadps, rampRadps2),
  };
}

function endingOf(failure: unknown): Ending {
  if (failure instanceof AgentFault) return { reason: "agent_fault", message: failure.message };
  if (failure instanceof ModelOutage) return { reason: "error", message: failure.message };
  throw failure;
}

/** Drives one episode to its end. It throws only what must stop the whole run. */
export async function driveEpisode({ scene, task, world, senses, pilot, attempts }: EpisodeSetup): Promise<Recording> {
  const region = regionOf(scene, task), limitS = timeLimitS(scene, task) - 1e-9;
  const steps = [toStep(world.state)], decisions: Decision[] = [];
  const ruling = ({ pose, contact, timeS }: WorldState): Ending | undefined => {
    if (task.arrival === "entered" && region.contains(pose.x, pose.y)) return { reason: "entered" };
    if (task.contact === "end" && contact !== undefined) return { reason: "contact" };
    return timeS >= limitS || steps.length > SCENE_LIMITS.steps ? { reason: "time_limit" } : undefined;
  };
  let ending: Ending | undefined, command = AT_REST;
  try {
    while (!ending) {
      const deciding = pilot.decide(senses.observe(world.state, world.scan));
      const { action, failure, calls, events } = deciding instanceof Promise ? await deciding : deciding;
      decisions.push({ type: "decision", step: steps.length - 1, action, calls, events });
      if (action?.kind !== "drive") {
        ending = action ? { reason: action.kind } : endingOf(failure);
        break;
      }
      for (let left = stepsIn(action.holdS ?? 0, scene.stepS); left > 0 && !ending; left--) {
        const stepping = world.step(command = limitSpeed(scene.robot, commandFor(action, command, scene.stepS)));
        if (stepping) await stepping;
        const state = task.arrival === "entered" ? cutAtEntry(region, steps.at(-1)!.pose, world.state) : world.state;
        steps.push(toStep(state));
        ending = ruling(state);
      }
    }
  } finally {
    pilot.end();
  }
  return { steps, decisions, end: { type: "end", ...ending, attempts: attempts.count } };
}
