import { norm, Path, type Pose, rollOut } from "../../geometry/mod.ts";
import type { Command } from "./commands.ts";
import { CELL_M, cellAt, type Costmap, LETHAL, NEAR, ROBOT_CELL, UNSEEN } from "./costmap.ts";

/** A command with where it leads, in the robot's frame. */
export interface Rollout {
  readonly command: Command;
  readonly poses: readonly Pose[];
}

/** Scores are in metres of progress, so this is below that of any free rollout. */
const BLOCKED_SCORE = -1000;
/** The progress given up for each metre off the route, and for a rollout wholly in near or in unseen cells. */
const OFFSET_WEIGHT = 0.5;
const NEAR_WEIGHT = 0.3;
const UNSEEN_WEIGHT = 0.2;

export function rollOutAll(commands: readonly Command[], holdS: number, stepS: number): Rollout[] {
  return commands.map((command) => ({ command, poses: rollOut({ x: 0, y: 0, yawRad: 0 }, command, holdS, stepS) }));
}

/**
 * `heuristic` scores each command as JevNav does, on a costmap of {@link SIDE_CELLS} × {@link SIDE_CELLS} cells of
 * {@link CELL_M} m: the route gained, less {@link OFFSET_WEIGHT} × the offset from it, {@link NEAR_WEIGHT} × the share
 * of points near an obstacle, and {@link UNSEEN_WEIGHT} × the share that the lidar has not seen.
 *
 * @reference Bundled agents
 */
export function scoreRollouts(
  { cells, route }: Pick<Costmap, "cells" | "route">,
  rollouts: readonly Rollout[],
): number[] {
  const path = route.length > 1 ? new Path(route) : undefined;
  const startM = path?.project(0, 0).alongM ?? 0;
  return rollouts.map(({ poses }) => {
    let blocked = 0;
    let near = 0;
    let unseen = 0;
    for (const { x, y } of poses) {
      const cell = cellAt(x, y);
      const state = cell < 0 ? UNSEEN : cells[cell];
      // Ignore the robot's own cell, so that it can always move away from an obstacle.
      if (state >= LETHAL && cell !== ROBOT_CELL) blocked++;
      else if (state >= NEAR) near++;
      else if (state === UNSEEN) unseen++;
    }
    const end = poses.at(-1)!;
    const strideM = norm(end.x, end.y);
    // Short moves never leave the robot's own cell, and would creep into a wall one after another.
    if (
      strideM > 0 && strideM < CELL_M && cells[cellAt(end.x * CELL_M / strideM, end.y * CELL_M / strideM)] >= LETHAL
    ) blocked++;
    if (blocked > 0) return BLOCKED_SCORE - blocked;
    const { alongM, offsetM } = path?.project(end.x, end.y) ?? { alongM: 0, offsetM: 0 };
    return alongM - startM - OFFSET_WEIGHT * offsetM - (NEAR_WEIGHT * near + UNSEEN_WEIGHT * unseen) / poses.length;
  });
}
