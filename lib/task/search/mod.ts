import { type Case, isPlace, type Item, type Scene, type SearchGoal, withoutItemShapes } from "../../scene/mod.ts";
import { Task } from "../task.ts";

/** Find a small thing that is asked for in words. It is seen only from near the piece of furniture that holds it. */
export class SearchTask extends Task {
  override readonly name = "search";
  /** Any one of these will do. */
  readonly items: readonly Item[];

  constructor(scene: Scene, testCase: Case, goal: SearchGoal) {
    const items = scene.items!.filter(({ id }) => goal.items.includes(id));
    const holders = new Set(items.map(({ on }) => on));
    super(withoutItemShapes(scene), testCase, scene.obstacles.filter(({ id }) => holders.has(id)));
    this.items = items;
  }

  override get label(): string {
    return [...new Set(this.items.map(({ label }) => label))].sort().join(" or ");
  }

  protected override get defaultRequest(): string {
    return `Find the ${this.label}.`;
  }

  /**
   * A tour of all the furniture, as the way to the item would give it away. A tour of n points in an area A is about
   * √(nA) long (Beardwood, Halton and Hammersley, 1959), and the diagonal allows for a long, thin floor.
   */
  protected override allowedM(): number {
    const { bounds: [minX, minY, maxX, maxY], obstacles } = this.scene;
    const [widthM, depthM] = [maxX - minX, maxY - minY];
    return Math.sqrt(obstacles.filter(isPlace).length * widthM * depthM) + Math.hypot(widthM, depthM);
  }
}
