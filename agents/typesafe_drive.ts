import { z } from "zod";
import { defineAgent } from "../lib/agent/mod.ts";
import { asDisc, controllerOption } from "../lib/control/mod.ts";
import { minProbability, relativePolicy, twin } from "../lib/protocols/relative/mod.ts";

export default defineAgent({
  description: "Describes what lies around the robot in words, twice a second, and takes six answers",
  options: z.object({
    state: z.enum(["way", "bearing"]).default("way").describe("`bearing` leaves out way_to_target"),
    sight: z.enum(["map", "seen"]).default("map").describe("`seen` knows only what the lidar has had in view"),
    minProbability,
    controller: controllerOption,
  }),
  needs: ({ sight }) => ["pose", "goal", "scan", "movers", sight],
  twin,
  start: (context) => relativePolicy(asDisc(context), context.options.state),
});
