import { h, type VNode } from "preact";
import { borderOf, type Bounds, grow, type Point, round } from "../../geometry/mod.ts";
import { type Case, type Scene, tagsOf } from "../../scene/mod.ts";
import { bundledTask, type Task, type TaskDefinitions, taskNameOf, taskOf } from "../../task/mod.ts";
import { legNumbers } from "../web/leg_marks.ts";
import { caseMarks, colourAt, pathData, planText, PlanView, robotMark, stroke } from "../web/plan.ts";
import type { FloorPlan } from "../web/plan_types.ts";
import { itemPins } from "../web/search_marks.ts";
import { usualStartOf } from "./frames.ts";
import { casePlan, floorPlan, requestToShow } from "./plan_data.ts";
import { svgText } from "./svg_text.ts";
import { wrap } from "../web/wrap.ts";

const PLAN_PX = 900;
const ROW_PX = 19;
const GREY = "#777";
const AXIS_LINE_COLOUR = "#8888";
const MAX_TICKS = 16;
const ROW_LETTERS = 120;
const MAX_REQUEST_ROWS = 2;

function moverMarks(floor: FloorPlan, { movers }: Scene): VNode[] {
  return movers.flatMap((mover) => {
    const { start, goals, wanderWithin, radiusM } = mover;
    const at = usualStartOf(mover);
    const roams = wanderWithin ? borderOf(wanderWithin).points : [at, ...goals];
    return [
      stroke(floor, pathData(roams), GREY, 0.08, [0.1, 0.3]),
      robotMark({ ...floor, radiusM, footprint: null }, start ?? [...at, 0], GREY, true),
    ];
  });
}

/** Lines across the plan at round coordinates, named in the margin. */
function axes(floor: FloorPlan, [minX, minY, maxX, maxY]: Bounds): VNode[] {
  const leastM = Math.max(maxX - minX, maxY - minY) / MAX_TICKS;
  const stepM = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(leastM))).find((one) =>
    one >= leastM
  )!;
  const ticks = (fromM: number, toM: number): number[] => {
    const first = Math.ceil(fromM / stepM);
    return Array.from({ length: Math.floor(toM / stepM) - first + 1 }, (_, i) => round((first + i) * stepM, 6));
  };
  const line = (from: Point, to: Point): VNode => stroke(floor, pathData([from, to]), AXIS_LINE_COLOUR, 0.05);
  const { fontM } = floor;
  return [
    ...ticks(minX, maxX).flatMap((
      x,
    ) => [line([x, minY], [x, maxY]), planText(floor, String(x), [x, minY - fontM], GREY)]),
    ...ticks(minY, maxY).flatMap((
      y,
    ) => [line([minX, y], [maxX, y]), planText(floor, String(y), [minX - fontM, y], GREY, true)]),
    planText(floor, "x, m", [(minX + maxX) / 2, minY - 2.4 * fontM]),
    planText(floor, "y, m", [minX - 2.4 * fontM, (minY + maxY) / 2], undefined, true),
  ];
}

/** A row for the case, and then those of its request. */
function legendRows(scene: Scene, testCase: Case, task: Task | undefined): string[] {
  if (!task) return [`${testCase.id}: only its start is drawn; add --task with the file of ${testCase.task}`];
  const request = requestToShow(task);
  const lengthM = task.shortestM(testCase.start[0], testCase.start[1]);
  const tags = tagsOf(scene, testCase);
  const length = lengthM < Infinity ? `${lengthM.toFixed(1)} m` : "no way there";
  const row = `${testCase.id}: to ${task.label}, ${length}${tags.length ? ` (${tags.join(", ")})` : ""}`;
  return [row, ...request ? wrap(`“${request}”`, ROW_LETTERS, MAX_REQUEST_ROWS) : []];
}

/** A labelled floor plan with each case's start, goal region and shortest path. */
export function sceneSvg(scene: Scene, cases: readonly Case[], definitions?: TaskDefinitions): string {
  const plan = floorPlan(scene);
  const floor = { ...plan, view: grow(plan.view, 2 * plan.fontM) };
  const isLoaded = (name: string): boolean => Boolean(definitions?.has(name) || bundledTask(name));
  const tasks = cases.map((one) => isLoaded(taskNameOf(one)) ? taskOf(scene, one, { definitions }) : undefined);
  const plans = tasks.map((task) => task && casePlan(task));
  const [minX, minY, maxX, maxY] = floor.view;
  const planPx = Math.round(PLAN_PX * Math.min(1, (maxY - minY) / (maxX - minX)));
  const rows = cases.flatMap((testCase, i) =>
    legendRows(scene, testCase, tasks[i]).map((words, row) => ({ i, words, isRequest: row > 0 }))
  );
  const tags = plans.map((plan, i) =>
    plan && [legNumbers(floor, plan, undefined, colourAt(i)), plan.search && itemPins(floor, plan.search, colourAt(i))]
  );
  const heightPx = planPx + ROW_PX * (rows.length + 3);
  const [widthM, depthM] = [0, 1].map((axis) => (scene.bounds[axis + 2] - scene.bounds[axis]).toFixed(1));
  const numberAt = ([x, y]: Case["start"], i: number): Point => {
    const sharing = cases.slice(0, i).filter(({ start }) => start[0] === x && start[1] === y).length;
    return [x + sharing * 1.3 * floor.fontM, y + Math.max(floor.radiusM, floor.fontM / 2) + 0.7 * floor.fontM];
  };
  const picture = h(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      width: PLAN_PX,
      height: heightPx,
      viewBox: `0 0 ${PLAN_PX} ${heightPx}`,
      "font-family": "sans-serif",
    },
    h("rect", { width: "100%", height: "100%", fill: "#fff" }),
    h(
      "text",
      { x: 20, y: 24, "font-size": 16, "font-weight": "bold" },
      `${scene.id}, ${widthM} × ${depthM} m${scene.movers.length > 0 ? "; grey discs are movers" : ""}`,
    ),
    h(
      PlanView,
      { floor, tags, y: 1.5 * ROW_PX, width: PLAN_PX, height: planPx },
      axes(floor, grow(plan.view, -2 * plan.fontM)),
      plans.map((plan, i) =>
        plan ? caseMarks(floor, plan, colourAt(i)) : robotMark(floor, cases[i].start, colourAt(i), false)
      ),
      moverMarks(floor, scene),
      cases.map(({ start }, i) => planText(floor, String(i + 1), numberAt(start, i), colourAt(i))),
    ),
    rows.map(({ i, words, isRequest }, row) =>
      h(
        "text",
        { x: isRequest ? 52 : 20, y: planPx + ROW_PX * (row + 2.5), "font-size": 13 },
        !isRequest && h("tspan", { fill: colourAt(i), "font-weight": "bold" }, `● ${i + 1} `),
        words,
      )
    ),
  );
  return `${svgText(picture)}\n`;
}
