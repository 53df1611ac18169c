import type { Action, Context, Observation } from "../../agent/mod.ts";
import { distanceM, type Pose, wrapRad } from "../../geometry/mod.ts";
import { Explorer, type Proposal, Proposer, type Sighting, sightingOf, thingAt } from "../../planning/mod.ts";

/** The channels that `lookPolicy` reads. */
export const LOOK_NEEDS = ["pose", "scan", "camera", "request"] as const;

/** What a looker observes. */
export type LookView = Observation<typeof LOOK_NEEDS[number]>;

/**
 * The judge of `lookPolicy` gets the observation and a thing, and returns this, or a promise of it.
 *
 * @reference ObjectNav
 */
export interface Opinion {
  /** Whether to drive to it now. */
  readonly isFit: boolean;
  /** How likely it is to be what is asked for. If nothing fits, the robot ends at the likeliest thing. */
  readonly chance: number;
}

/** Says whether a thing in the frame is what the request asks for. */
export type Judge<View = LookView> = (view: View, thing: Proposal) => Opinion | Promise<Opinion>;

/** It reads the camera whenever it has come this far, or turned by this share of the camera's field. */
const LOOK_EVERY_M = 0.6;
const LOOK_EVERY_SHARE = 0.4;
/**
 * A thing that was judged from further off than this is judged again on the way to it.
 *
 * @reference ObjectNav
 */
const SURE_M = 3;
const SECOND_LOOK_M = 2.2;
/** The second look may be the worse one, so the first keeps this share of its chance. */
const DOUBTED_SHARE = 0.25;
/** A thing that is only the likeliest may have the piece at one end, so the robot goes closer to it. */
const STOP_M = { sure: 0.85, unsure: 0.5 };
/** A decision may ask only so often. */
const MOST_THINGS_PER_LOOK = 20;

/** The driving that every arm which explores by frontiers shares, so that only the seeing differs. */
class Looker<View extends LookView> {
  readonly #context: Context<object>;
  readonly #judge: Judge<View>;
  #explorer: Explorer | undefined;
  #proposer = new Proposer();
  #lookedFrom: Pose | undefined;
  /** Things that are yet to be judged, with the view that shows them. */
  #pending: { readonly view: View; readonly things: readonly Proposal[] } | undefined;
  readonly #chances = new Map<Proposal, number>();
  #target: Proposal | undefined;
  #tooNear: "wall" | "thing" = "wall";
  #isSure = false;
  #secondLook: "due" | "turning" | undefined;

  constructor(context: Context<object>, judge: Judge<View>) {
    this.#context = context;
    this.#judge = judge;
  }

  decide(view: View): Action | Promise<Action> {
    this.#explorer ??= new Explorer(this.#context, view.pose);
    const explorer = this.#explorer;
    if (this.#pending) {
      explorer.observe(view);
      return this.#judgePending(explorer);
    }
    const isFacing = explorer.isFacing(view.pose);
    const sighting = isFacing || this.#isLookDue(view) ? sightingOf(view.camera, view.pose, this.#tooNear) : undefined;
    explorer.observe(view, sighting);
    if (sighting) this.#lookedFrom = view.pose;
    const things = this.#target ? this.#targetAgain(view, explorer, isFacing && sighting) : this.#newThings(sighting);
    // Chances at the start tell the runner that a baseline is late only where it judges.
    if (things.length === 0 && view.timeS > 0) return this.#drive(explorer);
    this.#pending = { view, things: things.slice(0, MOST_THINGS_PER_LOOK) };
    // Under latency the last command runs on until an answer comes, so it stops first.
    if (this.#context.latencyS === 0) return this.#judgePending(explorer);
    this.#context.note("stops_to_ask");
    return explorer.wait();
  }

  #newThings(sighting: Sighting | undefined): Proposal[] {
    if (!sighting) return [];
    const { things, cutOff } = this.#proposer.propose(sighting);
    if (cutOff) this.#explorer!.turnTo(cutOff);
    return things;
  }

  /** The target as it looks from close by, once the robot has come near and turned to it. */
  #targetAgain({ pose }: View, explorer: Explorer, facing: Sighting | false | undefined): Proposal[] {
    const target = this.#target!;
    if (this.#secondLook === "due" && distanceM([pose.x, pose.y], target.point) < SECOND_LOOK_M) {
      this.#secondLook = "turning";
      explorer.turnTo(target.point);
    }
    if (this.#secondLook !== "turning" || !facing) return [];
    this.#secondLook = undefined;
    const again = thingAt(facing, target.point);
    if (!again) return [];
    this.#chances.set(target, this.#chances.get(target)! * DOUBTED_SHARE);
    this.#target = undefined;
    return [again];
  }

  #isLookDue({ pose, camera }: View): boolean {
    const last = this.#lookedFrom;
    return !last || distanceM([pose.x, pose.y], [last.x, last.y]) > LOOK_EVERY_M ||
      Math.abs(wrapRad(pose.yawRad - last.yawRad)) > LOOK_EVERY_SHARE * camera.fieldRad;
  }

  async #judgePending(explorer: Explorer): Promise<Action> {
    const { view, things } = this.#pending!;
    this.#pending = undefined;
    const chances: Record<string, number> = {};
    for (const thing of things) {
      const { isFit, chance } = await this.#judge(view, thing);
      this.#chances.set(thing, chance);
      chances[`thing ${this.#chances.size}`] = Number(chance.toPrecision(4));
      if (!isFit) continue;
      this.#context.note("found");
      this.#target = thing;
      this.#isSure = true;
      this.#secondLook = distanceM(thing.point, thing.seenFrom) > SURE_M ? "due" : undefined;
      break;
    }
    const action = this.#context.latencyS === 0 ? this.#drive(explorer) : explorer.wait();
    return action.kind === "drive" ? { ...action, chances } : action;
  }

  #drive(explorer: Explorer): Action {
    if (!this.#target) {
      const drive = explorer.explore();
      if (drive) return drive;
      this.#context.note("explored");
      this.#target = this.#likeliest();
      this.#isSure = false;
    }
    if (!this.#target) {
      // Other views may show what the first round missed.
      explorer.startOver();
      this.#tooNear = this.#tooNear === "wall" ? "thing" : "wall";
      this.#proposer = new Proposer();
      this.#lookedFrom = undefined;
      return explorer.wait();
    }
    const step = explorer.turn() ?? explorer.approach(this.#target, this.#isSure ? STOP_M.sure : STOP_M.unsure);
    if (step === "arrived") return explorer.face(this.#target.point) ?? { kind: "finish" };
    if (step !== "unreachable") return step;
    this.#chances.set(this.#target, 0);
    this.#target = undefined;
    this.#context.note("unreachable");
    return explorer.wait();
  }

  #likeliest(): Proposal | undefined {
    const best = Math.max(...this.#chances.values());
    return best > 0 ? this.#chances.keys().find((thing) => this.#chances.get(thing) === best) : undefined;
  }
}

/**
 * Explores by frontiers, proposes things from depth alone, and drives to the first that your judge accepts.
 *
 * ```ts
 * export default defineAgent({
 *   needs: LOOK_NEEDS,
 *   start: (context) => lookPolicy(context, (view, thing) => myDetector(view.request, cropOf(view.camera, thing))),
 * });
 * ```
 */
export function lookPolicy<View extends LookView>(
  context: Context<object>,
  judge: Judge<View>,
): (view: View) => Action | Promise<Action> {
  const looker = new Looker(context, judge);
  return (view) => looker.decide(view);
}
