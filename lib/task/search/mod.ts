import { quote } from "../../input/mod.ts";
import { type Case, isPlace, type Item, type Scene, type SearchGoal, withoutItemShapes } from "../../scene/mod.ts";
import { Task } from "../task.ts";
import { namingOf } from "./naming.ts";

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

  override get requestProblem(): string | undefined {
    const { labels, isBare } = namingOf(this.request, this.scene);
    const holders = new Set(this.items.map(({ on }) => on));
    const uncounted = isBare && this.scene.items!.find(({ label, on }) => labels.has(label) && !holders.has(on));
    if (!uncounted) return undefined;
    const item = `${quote(uncounted.id)} (${uncounted.label})`;
    return `"goal.items" must list every item that answers ${quote(this.request)}: ` +
      `add ${item}, or give a "request" that tells them apart`;
  }

  override get labelsToDeclare(): ReadonlySet<string> | undefined {
    const isTold = this.testCase.arrival === "declared" && !this.scene.robot.isBefore04;
    return isTold ? namingOf(this.request, this.scene).labels : undefined;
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
