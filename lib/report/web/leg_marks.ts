import { h, type VNode } from "preact";
import { FLOOR, INK, planText } from "./plan.ts";
import type { CasePlan, FloorPlan } from "./plan_types.ts";

/** In label heights. */
const DISC_RADIUS = 0.95;

export const LEGS_KEY = "Numbers: the legs in order, with the current one filled. ";

/** Each leg's number under the middle of each of its targets. Those of one target stand in a row. */
export function legNumbers(floor: FloorPlan, { legs = [] }: CasePlan, current?: number, colour = INK): VNode[] {
  const radiusM = DISC_RADIUS * floor.fontM;
  const numbers = legs.flatMap(({ centers }, leg) => centers.map((center) => ({ leg, center })));
  return [...Map.groupBy(numbers, ({ center }) => String(center)).values()].flatMap((row) =>
    row.map(({ leg, center: [x, y] }, i) => {
      const cx = x + (2 * i + 1 - row.length) * radiusM;
      const cy = y - 1.7 * radiusM;
      const [fill, ink] = leg === current ? [colour, FLOOR] : [FLOOR, colour];
      return h(
        "g",
        { class: leg === current ? "leg current" : "leg" },
        h("circle", { cx, cy, r: radiusM, style: `fill:${fill};stroke:${colour}` }),
        planText({ ...floor, fontM: 1.25 * floor.fontM }, String(leg + 1), [cx, cy], ink, false, fill),
      ) as VNode;
    })
  );
}

/** Undefined for a case of one leg. */
export function legText({ legs }: CasePlan, leg: number): string | undefined {
  return legs && `Leg ${leg + 1} of ${legs.length}: to the ${legs[leg].label}. `;
}
