import { type GoalRegion, type Path, type Point, type PoseTuple, toPose } from "../geometry/mod.ts";
import { badInput, quote } from "../input/mod.ts";
import {
  type Case,
  type Item,
  labelOf,
  marksOf,
  type Obstacle,
  type Scene,
  SCENE_LIMITS,
  withoutItemShapes,
} from "../scene/mod.ts";
import type { Channel, SensedTask } from "../sensors/mod.ts";
import {
  type CasePlan,
  type PreparedCase,
  PRIVILEGED_BY_DEFAULT,
  type TaskCase,
  type TaskDefinition,
  type TaskStep,
} from "./definition.ts";
import { joinLegs, type Leg } from "./legs.ts";
import { namingOf } from "./search/naming.ts";
import { obstacleOf } from "./targets.ts";

/** JevNav's rule for the time limit: this much to spare, and the route at a third of top speed. */
const SPARE_S = 60;
const SLOWDOWN = 3;
/** Each of these says where pieces stand. */
const LOCATING_CHANNELS: readonly Channel[] = ["goal", "map", "places"];

/** A step as a recording keeps it. */
export interface RecordedStep {
  readonly timeS: number;
  readonly pose: PoseTuple;
  readonly command: PoseTuple;
  readonly contact?: string;
  /** Each mover's x and y in turn. */
  readonly movers?: ArrayLike<number>;
  /** Set where the task's referee said that success may not count. */
  readonly isVetoed?: true;
}

/** A case that its task has prepared, with the legs that keep its distance fields. */
export interface Preparation extends TaskCase<unknown> {
  readonly plan: PreparedCase;
  readonly legs: readonly Leg[];
}

/** Throws if a target or an item is not in the scene. `stored` stands in for all of the plan but its referee. */
export function prepareCase(definition: TaskDefinition, given: TaskCase<unknown>, stored?: CasePlan): Preparation {
  const plan = { ...definition.prepare(given), ...stored };
  const absent = plan.items?.find((id) => !given.scene.items?.some((item) => item.id === id));
  if (absent !== undefined) {
    throw badInput(new RangeError(`its plan's "items" must be in the scene: got ${quote(absent)}`));
  }
  const scene = plan.items ? withoutItemShapes(given.scene) : given.scene;
  const targets = plan.legs.map((leg) => leg.map((target) => obstacleOf(scene, target)));
  return { ...given, scene, plan, legs: joinLegs(scene, targets, given.testCase.arrivalM) };
}

export function toTaskStep({ timeS, pose, command, contact, movers = [] }: RecordedStep, leg: number): TaskStep {
  const [forwardMps, leftMps, turnRadps] = command;
  const points = Array.from({ length: movers.length / 2 }, (_, i): Point => [movers[2 * i], movers[2 * i + 1]]);
  return { timeS, pose: toPose(pose), command: { forwardMps, leftMps, turnRadps }, contact, movers: points, leg };
}

/**
 * What one case asks: what the agent may be told, when the episode ends, whether it succeeded, and the shortest way.
 * The environment, the grader, the case checks and the pictures all ask it, so that they cannot disagree.
 */
export class Task implements SensedTask {
  readonly name: string;
  readonly scene: Scene;
  readonly testCase: Case;
  readonly plan: PreparedCase;
  readonly legs: readonly Leg[];
  /** The index of the last leg. */
  readonly lastLeg: number;
  readonly #definition: TaskDefinition;
  readonly #goal: unknown;

  constructor(name: string, definition: TaskDefinition, { scene, goal, plan, legs }: Preparation, testCase: Case) {
    this.name = name;
    this.scene = scene;
    this.testCase = testCase;
    this.plan = plan;
    this.legs = legs;
    this.lastLeg = legs.length - 1;
    this.#definition = definition;
    this.#goal = goal;
  }

  get legCount(): number {
    return this.legs.length;
  }

  /** The channels that give its answer away. */
  get privileged(): readonly Channel[] {
    return this.#definition.privileged ?? PRIVILEGED_BY_DEFAULT;
  }

  /** Whether its goal is a piece that an ordinary agent can find only by seeing it. */
  get mustBeSeen(): boolean {
    const isHidden = LOCATING_CHANNELS.every((name) => this.privileged.includes(name));
    return isHidden && !this.plan.items && this.plan.legs.length === 1 &&
      this.plan.legs[0].every((target) => "object" in target);
  }

  /** What pictures and tables call the goal. */
  get label(): string {
    const labelsOf = ({ targets }: Leg): string => [...new Set(targets.map(labelOf))].join(" or ");
    return this.plan.label ?? this.legs.map(labelsOf).join(", then ");
  }

  get request(): string {
    return this.testCase.request ?? this.plan.request;
  }

  /** Why an agent that does as the request says could still fail, if it could. */
  get requestProblem(): string | undefined {
    return this.#definition.check?.({ ...this.#given, request: this.request });
  }

  /** The items that are looked for, of which any one will do. Undefined for a task that looks for none. */
  get items(): readonly Item[] | undefined {
    const { items } = this.plan;
    return items && (this.scene.items ?? []).filter(({ id }) => items.includes(id));
  }

  get labelsToDeclare(): ReadonlySet<string> | undefined {
    const isTold = this.plan.items && this.testCase.arrival === "declared" && !marksOf(this.scene.robot).isBefore04;
    return isTold ? namingOf(this.request, this.scene).labels : undefined;
  }

  /** Those of the last leg. */
  get targets(): readonly Obstacle[] {
    return this.legs[this.lastLeg].targets;
  }

  /** Those of the last leg. */
  get regions(): readonly GoalRegion[] {
    return this.legs[this.lastLeg].regions;
  }

  /** The leg that the robot is on after a move. Each but the last is done as soon as the robot enters a region of it. */
  legAfter(leg: number, from: PoseTuple, to: PoseTuple): number {
    if (leg === this.lastLeg) return leg;
    const entry = this.legs[leg].entryOn([from[0], from[1]], [to[0], to[1]]);
    return entry ? this.legAfter(leg + 1, [...entry, 0], to) : leg;
  }

  /** The leg at each step of a drive. */
  legsAlong(steps: readonly Pick<RecordedStep, "pose">[]): number[] {
    let leg = 0;
    return steps.map(({ pose }, i) => leg = this.legAfter(leg, steps[Math.max(0, i - 1)].pose, pose));
  }

  /** Whether an episode that finishes at a step, on a leg, is a success. */
  isSolvedAt({ pose, isVetoed }: Pick<RecordedStep, "pose" | "isVetoed">, leg: number): boolean {
    return leg === this.lastLeg && !isVetoed && this.legs[leg].contains(pose[0], pose[1]);
  }

  /** The rule that ends the episode at a step, if one does. Arriving outranks a touch in the same step. */
  endingAt(step: RecordedStep, leg: number): "entered" | "contact" | undefined {
    if (this.testCase.arrival === "entered" && this.isSolvedAt(step, leg)) return "entered";
    return this.testCase.contact === "end" && step.contact !== undefined ? "contact" : undefined;
  }

  timeLimitS([x, y]: PoseTuple = this.testCase.start): number {
    if (this.testCase.timeLimitS !== undefined) return this.testCase.timeLimitS;
    const allowedM = this.plan.allowedM ?? this.shortestM(x, y);
    return Math.min(SPARE_S + SLOWDOWN * allowedM / this.scene.robot.maxSpeedMps, SCENE_LIMITS.timeLimitS);
  }

  /** The walkable distance from a position through every leg: 0 with none left, and Infinity with no way within `maxM`. */
  shortestM(x: number, y: number, maxM = Infinity): number {
    return this.legs[0].shortestM(x, y, maxM);
  }

  shortestPath(x: number, y: number): Path | undefined {
    return this.legs[0].shortestPath(x, y);
  }

  nearestRegion(x: number, y: number, leg = 0): GoalRegion {
    return this.legs[leg].nearestRegion(x, y);
  }

  /** The task's own measures of a drive; undefined if it has none. */
  measure(recorded: readonly RecordedStep[]): Record<string, number | boolean | null> | undefined {
    const measures = Object.entries(this.#definition.measures ?? {});
    if (measures.length === 0) return undefined;
    const legs = this.legsAlong(recorded);
    // Each gets steps of its own, as one may sort them.
    const episode = () => ({ ...this.#given, steps: recorded.map((step, i) => toTaskStep(step, legs[i])) });
    return Object.fromEntries(measures.map(([name, measure]) => [name, measure(episode())]));
  }

  get #given(): TaskCase<unknown> {
    return { goal: this.#goal, scene: this.scene, testCase: this.testCase };
  }
}
