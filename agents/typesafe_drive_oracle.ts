import { z } from "zod";
import { defineAgent } from "../lib/agent/mod.ts";
import { asDisc, controllerOption } from "../lib/control/mod.ts";
import { minProbability, relativePolicy, twin } from "../lib/protocols/relative/mod.ts";
import { distanceField, pushFromObstacles } from "../lib/route/mod.ts";

const LOOK_AHEAD_M = 0.6;
const MARGIN_M = 0.15;

export default defineAgent({
  description:
    "typesafe_drive told the bearing of a point on the true route: what its rules achieve with perfect guidance",
  options: z.object({ minProbability, controller: controllerOption }),
  needs: ["pose", "goal", "scan", "movers", "map"],
  twin,
  start: (context) =>
    relativePolicy(asDisc(context), "route", ({ layout, region, position, radiusM }) => {
      const route = distanceField(layout.solids, radiusM, region).pathFrom(...position);
      const marginM = route && route.lengthM > LOOK_AHEAD_M ? MARGIN_M : 0;
      return route && pushFromObstacles(route.at(LOOK_AHEAD_M), layout.solids, radiusM + marginM);
    }),
});
