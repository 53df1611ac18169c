import { h, type VNode } from "preact";
import { el } from "../../report/web/dom.ts";
import { EXPLORED_KEY, ExploredFloor } from "../../report/web/explored_floor.ts";
import { legNumbers, LEGS_KEY, legText } from "../../report/web/leg_marks.ts";
import {
  colourAt,
  knownMarks,
  moverMarks,
  ownRobot,
  pathData,
  PlanView,
  robotMark,
  stroke,
  widenedTo,
  widening,
} from "../../report/web/plan.ts";
import { placeMarks, searchTags } from "../../report/web/search_marks.ts";
import { SEARCH_KEY } from "../../report/web/search_panel.ts";
import type { LiveState } from "./live_types.ts";

const explored = new WeakMap<NonNullable<LiveState["episode"]>, ExploredFloor>();

/** Adds the latest pose to the explored floor. A page that was opened late has only what it has watched. */
export function explore({ episode, moment }: LiveState): void {
  if (!episode?.plan.sought || !moment) return;
  if (!explored.has(episode)) explored.set(episode, new ExploredFloor(episode.setting, episode.camera.spec));
  explored.get(episode)!.add(moment.timeS, moment.pose);
}

export function world({ episode, moment, observed, search, isOver = false, trail = [] }: LiveState): VNode | undefined {
  if (!episode || !moment) return undefined;
  const { plan } = episode;
  const { pose, believedPose, movers } = moment;
  const { lidar, seen } = observed ?? {};
  const labelled = widenedTo(episode.floor, [...trail, pose, believedPose ?? pose]);
  const floor = { ...labelled, fontM: labelled.fontM * widening(labelled, episode.floor) };
  const tags = [
    (search?.isOver ?? true) && legNumbers(labelled, plan, moment.leg),
    plan.search && search && searchTags(labelled, plan.search, search, pose),
    plan.sought && isOver && searchTags(labelled, plan.sought, { searched: [], isOver }, pose),
    el("g.robot.own", null, ownRobot(floor, pose, colourAt(0))),
    believedPose && el("g.believed", { "fill-opacity": 0 }, robotMark(floor, believedPose, colourAt(3), false)),
  ];
  return h(
    PlanView,
    {
      floor: labelled,
      tags,
      robot: pose,
      class: "plan",
      "aria-label": "The floor plan, with the robot and what it senses",
    },
    explored.get(episode)?.marks(moment.timeS, pose),
    search && placeMarks(floor, search),
    knownMarks(floor, plan, search?.isOver ?? isOver),
    seen &&
      el("g.seen", null, stroke(floor, seen.map((points) => `${pathData(points)}h0`).join(""), colourAt(2), 0.45)),
    lidar &&
      el(
        "g",
        { opacity: 0.2 },
        stroke(floor, lidar.hits.map((hit) => pathData([lidar.from, hit])).join(""), colourAt(1), 0.05),
      ),
    moverMarks(floor, movers),
    lidar &&
      el("g.hits", null, stroke(floor, lidar.hits.map((hit) => `${pathData([hit])}h0`).join(""), colourAt(1), 0.3)),
    stroke(floor, pathData([...trail, [pose[0], pose[1]]]), colourAt(0), 0.25),
  ) as VNode;
}

export function worldKey({ episode, moment, observed, search }: LiveState): VNode | undefined {
  const parts = [
    episode && moment && !search && legText(episode.plan, moment.leg),
    "Blue: the robot. ",
    episode?.plan.legs && LEGS_KEY,
    moment?.believedPose && "Pink ring: where its odometry puts it. ",
    observed?.lidar && "Orange: the last scan that it got, from where it then stood. ",
    observed?.seen && "Green lines: what it has seen. ",
    Boolean(episode?.floor.moverRadiiM.length) && "Grey discs: movers. ",
    search && SEARCH_KEY,
    episode?.plan.sought && `${EXPLORED_KEY}The end shows the fitting pieces.`,
    !search && !episode?.plan.sought && "Dashed: the shortest path.",
  ];
  return episode && el("p.note", null, parts);
}
