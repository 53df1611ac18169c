import { defineAgent, headAlong } from "naveval";

const GAP_M = 0.6;
const WAYS_RAD = Array.from({ length: 36 }, (_, step) => (step - 17) * Math.PI / 18);

/** Heads the clear way that is nearest to the goal's bearing. It has no memory, so dead ends trap it. */
export default defineAgent({
  needs: ["goal", "scan"],
  start({ robot }) {
    return ({ goal, scan }) => {
      if (!goal.legsAfter && goal.rangeM < goal.arrivalM && !goal.wallBetween) return { kind: "finish" };
      const near = scan.rangesM.map((rangeM, i) => [rangeM, scan.anglesRad[i]]).filter(([rangeM]) => rangeM < GAP_M);
      const isClear = (wayRad: number): boolean =>
        near.every(([rangeM, angleRad]) =>
          Math.cos(angleRad - wayRad) <= 0 || Math.abs(rangeM * Math.sin(angleRad - wayRad)) > robot.radiusM
        );
      // Preferring small turns keeps it from dithering between two sides.
      const cost = (wayRad: number): number =>
        Math.abs(wayRad - goal.bearingRad) + (near.length > 0 ? 0.9 * Math.abs(wayRad) : 0);
      return headAlong(robot, WAYS_RAD.toSorted((a, b) => cost(a) - cost(b)).find(isClear) ?? Math.PI, 0.2);
    };
  },
});
