import { z } from "zod";
import type { Action, Context } from "../../agent/mod.ts";
import { distanceM, type Point, toWorld } from "../../geometry/mod.ts";
import { Driver } from "./driver.ts";
import { FreeFloor } from "./free_floor.ts";
import { movesOn } from "./moves.ts";
import type { ArrowsView, Move, Situation } from "./types.ts";

export const arrowsOptions: z.ZodObject<{ maxPicks: z.ZodDefault<z.ZodInt> }> = z.object({
  maxPicks: z.int().min(1).max(1000).default(40).describe("It gives up if it has not stopped by this pick"),
});

export interface Choice {
  readonly move: Move;
  /** Whether to declare arrival here instead. */
  readonly stops: boolean;
  /** For each move, by its name. */
  readonly chances: Readonly<Record<string, number>>;
}

export type Chooser = (situation: Situation) => Choice | Promise<Choice>;

/** Floor as near as this to the robot's trail counts as driven over. */
const TRAIL_M = 0.5;

/** Stands, offers the moves, and drives the one that is chosen. The model and its control share all of this. */
export function arrowsPolicy(
  context: Context<z.infer<typeof arrowsOptions>>,
  choose: Chooser,
): (view: ArrowsView) => Action | Promise<Action> {
  const { robot, options: { maxPicks } } = context;
  const driver = new Driver(context);
  const trail: Point[] = [];
  const history: Move[] = [];
  let ending: Action | undefined;

  async function pick(view: ArrowsView): Promise<Action> {
    const { pose, camera } = view;
    const floor = new FreeFloor(robot, view);
    const moves = movesOn(floor, robot, camera.fieldRad);
    if (moves.length === 0) return { kind: "give_up" };
    const behind = trail.filter((point) => distanceM(point, [pose.x, pose.y]) > TRAIL_M);
    const isDriven = (end: Point): boolean => behind.some((point) => distanceM(point, end) < TRAIL_M);
    const driven = new Set(moves.filter((move) => "way" in move && isDriven(toWorld(pose, move.way.at(-1)!))));
    const picksLeft = maxPicks - history.length;
    const { move, stops, chances } = await choose({ view, moves, driven, aheadM: floor.sightM(0), history, picksLeft });
    history.push(move);
    if (stops) ending = { kind: "finish" };
    else if (picksLeft === 1) ending = { kind: "give_up" };
    else driver.begin(move, pose, floor.depthPoints);
    // Only a drive can state chances, which mark where a control is as late as a model.
    return { ...driver.stand(), chances };
  }

  return (view) => {
    trail.push([view.pose.x, view.pose.y]);
    return ending ?? driver.drive(view) ?? pick(view);
  };
}
