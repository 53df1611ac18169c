import type { PoseTuple } from "../../geometry/mod.ts";
import { type Case, labelOf, type Obstacle, type Scene } from "../../scene/mod.ts";
import { type Briefing, Task } from "../task.ts";

/** JevNav's rule for the time limit: this much to spare, and the route at a third of top speed. */
const SPARE_S = 60;
const SLOWDOWN = 3;

/** Regions and distance fields are kept by their target, so each point goal keeps one. */
const pointTargets = new WeakMap<Case["goal"], Obstacle>();

/** The obstacle that a case heads for; for a point goal, a disc of no size. */
function targetOf(scene: Scene, goal: Case["goal"]): Obstacle {
  if ("object" in goal) return scene.obstacles.find(({ id }) => id === goal.object)!;
  const disc = { shape: "circle", center: goal.point, radiusM: 0 } as const;
  return pointTargets.getOrInsert(goal, Object.freeze({ id: "(goal)", kind: "object", label: "goal point", ...disc }));
}

/** Drive to one object or point, whose place is known. */
export class ReachTask extends Task {
  constructor(scene: Scene, testCase: Case) {
    super(scene, testCase, [targetOf(scene, testCase.goal)]);
  }

  override get label(): string {
    return labelOf(this.targets[0]);
  }

  override brief(): Briefing {
    return { goal: (pose) => this.describe(this.regions[0], pose) };
  }

  protected override defaultTimeLimitS([x, y]: PoseTuple): number {
    return SPARE_S + SLOWDOWN * this.shortestM(x, y) / this.scene.robot.maxSpeedMps;
  }
}
