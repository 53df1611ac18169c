import { h } from "preact";
import { hitPoints, toPose } from "../geometry/mod.ts";
import { moversOf } from "../recording/mod.ts";
import { casePlan, taskFloor } from "../report/pictures/plan_data.ts";
import { rasterise } from "../report/pictures/raster.ts";
import { rasterSvgText } from "../report/pictures/svg_text.ts";
import { caseMarks, colourAt, moverMarks, pathData, PlanView, robotMark, stroke } from "../report/web/plan.ts";
import type { CasePlan, FloorPlan } from "../report/web/plan_types.ts";
import type { Task } from "../task/mod.ts";
import type { Episode } from "./batch.ts";

/** The same for every scene, so that a video can run through several. */
const SIDE_PX = 640;
const [ROBOT_COLOUR, HIT_COLOUR, GOAL_COLOUR] = [0, 1, 2].map(colourAt);

const plans = new WeakMap<Task, [FloorPlan, CasePlan]>();

/**
 * `render` gives a square of {@link SIDE_PX} pixels a side: the floor plan, the case, the trail so far, the lidar's
 * hits, the movers and the robot.
 *
 * @reference Gymnasium
 */
export async function drawFrame({ task, environment }: Episode): Promise<Uint8Array> {
  const [floor, plan] = plans.getOrInsertComputed(task, () => [taskFloor(task), casePlan(task)]);
  const { steps } = environment;
  const last = steps.at(-1)!;
  const hits = hitPoints(environment.observe().scan, toPose(last.pose));
  const size = { width: SIDE_PX, height: SIDE_PX };
  const picture = h(
    "svg",
    { xmlns: "http://www.w3.org/2000/svg", ...size },
    h("rect", { ...size, fill: "#fff" }),
    h(
      PlanView,
      { floor, ...size },
      caseMarks(floor, plan, GOAL_COLOUR),
      stroke(floor, pathData(steps.map(({ pose: [x, y] }) => [x, y])), ROBOT_COLOUR, 0.22),
      moverMarks(floor, moversOf(last)),
      hits.map((hit) => hit && h("circle", { cx: hit[0], cy: hit[1], r: floor.fontM / 8, fill: HIT_COLOUR })),
      robotMark(floor, last.pose, ROBOT_COLOUR, true),
    ),
  );
  return (await rasterise(rasterSvgText(picture))).data;
}
