import { h, type VNode } from "preact";
import { el } from "../../report/web/dom.ts";
import { colourAt, knownMarks, moverMarks, pathData, PlanView, robotMark, stroke } from "../../report/web/plan.ts";
import { placeMarks, searchTags } from "../../report/web/search_marks.ts";
import type { LiveState } from "./live_types.ts";

export function world({ episode, moment, search, trail = [] }: LiveState): VNode | undefined {
  if (!episode || !moment) return undefined;
  const { floor, plan } = episode;
  const { pose, hits, movers } = moment;
  const tags = plan.search && search && searchTags(floor, plan.search, search);
  return h(
    PlanView,
    { floor, tags, class: "plan", "aria-label": "The floor plan, with the robot and its lidar" },
    search && placeMarks(floor, search),
    knownMarks(floor, plan, search?.isOver ?? false),
    el(
      "g",
      { opacity: 0.2 },
      stroke(floor, hits.map((hit) => pathData([[pose[0], pose[1]], hit])).join(""), colourAt(1), 0.05),
    ),
    moverMarks(floor, movers),
    stroke(floor, hits.map((hit) => `${pathData([hit])}h0`).join(""), colourAt(1), 0.3),
    stroke(floor, pathData([...trail, [pose[0], pose[1]]]), colourAt(0), 0.25),
    robotMark(floor, pose, colourAt(0), true),
  ) as VNode;
}
