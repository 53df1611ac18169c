import { z } from "zod";
import type { Action, Context } from "../../agent/mod.ts";
import type { ControllerOptions } from "../../control/mod.ts";
import type { Point } from "../../geometry/mod.ts";
import { type GateOptions, type Picks, readPicks } from "./decoder/picks.ts";
import { RobustController } from "./decoder/robust.ts";
import { UpstreamController } from "./decoder/upstream.ts";
import { questionsFor } from "./questions.ts";
import { type Guidance, type RelativeObservation, StateBuilder, type Surroundings } from "./state/mod.ts";

/** The protocol of `typesafe_drive`: the model reads a robot-relative state and answers six questions. */

export { twin } from "./twin.ts";
export type * from "./state/types.ts";

/** The options of `typesafe_drive`. */
export interface RelativeOptions extends ControllerOptions {
  /** `bearing` leaves out `way_to_target`. */
  readonly state: "way" | "bearing";
  /** The agent gets the one channel that this names, and not the other. */
  readonly sight: "map" | "seen";
  /** A pick with a lower probability reads as `none`. */
  readonly minProbability: number;
}

export const minProbability: z.ZodDefault<z.ZodNumber> = z.number().min(0).max(1).default(0)
  .describe("A pick with a lower probability reads as `none`");

/** One state, one request and one command for each decision. `lookAhead` gives the oracle's point on the true route. */
export function relativePolicy(
  context: Context<GateOptions & ControllerOptions>,
  guidance: Guidance,
  lookAhead?: (around: Surroundings) => Point | undefined,
): (observation: RelativeObservation) => Promise<Action> {
  const builder = new StateBuilder(guidance);
  const controller = context.options.controller === "upstream"
    ? new UpstreamController(context)
    : new RobustController(context);
  let last: Picks | undefined;
  return async (observation) => {
    const around = controller.surroundings(observation);
    const state = builder.build(around, last?.drive, lookAhead?.(around));
    const { answers, latencyS } = await context.ask({ state, questions: questionsFor(state) });
    const picks = readPicks(answers, state, context);
    last = observation.goal.legsAfter ? { ...picks, isFinished: false } : picks;
    return controller.act(last, state, around, latencyS);
  };
}
