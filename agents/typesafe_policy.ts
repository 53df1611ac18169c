import { z } from "zod";
import { defineAgent } from "../lib/agent/mod.ts";
import { asDisc, controllerOption } from "../lib/control/mod.ts";
import { buildState, CoordinateDecoder, QUESTIONS, TICK_S, twin } from "../lib/protocols/coordinates/mod.ts";

export default defineAgent({
  description: "Gives the model world coordinates once a second, and takes one of five steps",
  needs: ["pose", "goal", "map", "movers"],
  options: z.object({
    facts: z.boolean().default(false).describe("Adds bearing words and the clearance of each step"),
    minConfidence: z.number().min(0).max(1).default(0.2).describe("Holds still when the step's confidence is lower"),
    finishAbove: z.number().min(0).max(1).default(0.8).describe("Finishes when `reached` is higher"),
    movers: z.boolean().default(true).describe("Tells the model what is moving, and where to"),
    controller: controllerOption,
  }),
  twin,
  start(context) {
    const { robot, options, ask } = asDisc(context);
    const decoder = new CoordinateDecoder(context);
    return async (observation) => {
      const unfinished = decoder.continueStep(observation.pose);
      if (unfinished) return unfinished;
      const stillS = options.controller === "robust" ? decoder.stillS(observation.timeS) : undefined;
      const state = {
        ...buildState(
          options.movers ? observation : { ...observation, movers: [] },
          robot,
          robot.maxSpeedMps * TICK_S,
          options.facts,
        ),
        stood_still_s: stillS,
      };
      const { answers } = await ask({ state, questions: QUESTIONS });
      return decoder.decode(answers, observation);
    };
  },
});
