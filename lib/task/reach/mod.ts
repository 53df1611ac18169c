import type { Point, PoseTuple } from "../../geometry/mod.ts";
import { type Case, labelOf, type Obstacle, type Scene } from "../../scene/mod.ts";
import { Task } from "../task.ts";

type ReachGoal = { readonly object: string } | { readonly point: Point };

/** Regions and distance fields are kept by their target, so each point goal keeps one. */
const pointTargets = new WeakMap<ReachGoal, Obstacle>();

/** The obstacle that a case heads for; for a point goal, a disc of no size. */
function targetOf(scene: Scene, goal: ReachGoal): Obstacle {
  if ("object" in goal) return scene.obstacles.find(({ id }) => id === goal.object)!;
  const disc = { shape: "circle", center: goal.point, radiusM: 0 } as const;
  return pointTargets.getOrInsert(goal, Object.freeze({ id: "(goal)", kind: "object", label: "goal point", ...disc }));
}

/** Drive to one object or point, whose place is known. */
export class ReachTask extends Task {
  override readonly name = "reach";

  constructor(scene: Scene, testCase: Case, goal: ReachGoal) {
    super(scene, testCase, [targetOf(scene, goal)]);
  }

  override get label(): string {
    return labelOf(this.targets[0]);
  }

  protected override get defaultRequest(): string {
    return `Go to the ${this.label}.`;
  }

  protected override allowedM([x, y]: PoseTuple): number {
    return this.shortestM(x, y);
  }
}
