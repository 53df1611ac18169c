import { h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Setting } from "../../camera/mod.ts";
import type { Point, PoseTuple } from "../../geometry/mod.ts";
import { el } from "./dom.ts";
import { ExploredFloor } from "./explored_floor.ts";
import { legNumbers } from "./leg_marks.ts";
import {
  inLane,
  knownMarks,
  moverMarks,
  ownRobot,
  pathData,
  PlanView,
  robotMark,
  stroke,
  widenedTo,
  widening,
} from "./plan.ts";
import type { ArmLook, FloorPlan, SearchProgress } from "./plan_types.ts";
import type { EpisodeView, Replay } from "./report_types.ts";
import { placeMarks, searchTags } from "./search_marks.ts";
import { useZoom } from "./zoom.ts";

function frameAt({ frames }: EpisodeView, timeS: number): number {
  return Math.max(0, frames.findLastIndex((frame) => frame[0] <= timeS + 1e-6));
}

function trail({ frames }: EpisodeView, last = frames.length - 1): string {
  return pathData(frames.slice(0, last + 1).map(([, x, y]) => [x, y]));
}

export function poseAt(episode: EpisodeView, timeS: number): PoseTuple {
  const [, ...pose] = episode.frames[frameAt(episode, timeS)];
  return pose;
}

export function moversAt(episode: EpisodeView, timeS: number): readonly Point[] {
  return episode.movers?.[frameAt(episode, timeS)] ?? [];
}

function exploredBy({ frames, camera }: EpisodeView, setting: Setting): ExploredFloor {
  const explored = new ExploredFloor(setting, camera.spec);
  for (const [timeS, ...pose] of frames) explored.add(timeS, pose);
  return explored;
}

interface PlanProps {
  readonly lookOf: (episode: EpisodeView) => ArmLook;
  readonly floor: FloorPlan;
  readonly setting: Setting;
  readonly replay: Replay;
  readonly selected: EpisodeView;
  readonly timeS: number;
  readonly leg: number;
  readonly progress: SearchProgress;
}

/** The floor plan at one moment, with every arm's trail. In a search those wait for the end, as they lead to the item. */
export function EpisodePlan(
  { lookOf, floor: scenePlan, setting, replay, selected, timeS, leg, progress }: PlanProps,
): VNode {
  const { episodes, plan: { search, sought } } = replay;
  const isSecret = (search ?? sought) !== undefined && !progress.isOver;
  const explored = useMemo(() => sought && exploredBy(selected, setting), [selected]);
  const whole = useMemo(
    () => widenedTo(scenePlan, episodes.flatMap(({ frames }) => frames.map(([, ...pose]) => pose))),
    [replay],
  );
  const pose = poseAt(selected, timeS);
  const { factor, view, attributes, buttons } = useZoom(whole.view, [pose[0], pose[1]]);
  // Labels and lines keep their size on the screen, so that zooming uncovers what lies under them.
  const fontM = scenePlan.fontM / factor;
  const labelled = { ...whole, view, fontM, largeLabels: factor > 1 ? whole.labels : whole.largeLabels };
  const floor = { ...labelled, fontM: fontM * widening(whole, scenePlan) };
  const wholeTrails = useMemo(
    () =>
      episodes.map((episode, i) => {
        const { colour, dashes } = lookOf(episode);
        const line = stroke(floor, trail(episode), colour, 0.17, dashes);
        return (search ?? sought) && episode !== selected ? inLane(floor, line, i, episodes.length) : line;
      }),
    [replay, factor],
  );
  const robot = (episode: EpisodeView): VNode =>
    el(
      `g.robot.${episode === selected ? "own" : ""}`,
      null,
      el("title", null, lookOf(episode).label),
      episode === selected
        ? ownRobot({ ...floor, ...episode.body }, pose, lookOf(episode).colour)
        : robotMark({ ...floor, ...episode.body }, poseAt(episode, timeS), lookOf(episode).colour, true),
    );
  const now = frameAt(selected, timeS);
  const causeDecision = selected.decisions.find(({ index }) => index === selected.result.causeDecision);
  const causeFrame = causeDecision && selected.frames[frameAt(selected, causeDecision.timeS)];
  const tags = [
    !isSecret && legNumbers(labelled, replay.plan, leg),
    search && searchTags(labelled, search, progress, pose),
    sought && progress.isOver && searchTags(labelled, sought, progress, pose),
    !isSecret && el("g", { opacity: 0.6 }, episodes.filter((episode) => episode !== selected).map(robot)),
    robot(selected),
  ];
  const plan = h(
    PlanView,
    {
      floor: labelled,
      tags,
      robot: pose,
      class: "plan",
      "aria-label": "The floor plan, with each arm's trail",
      ...attributes,
    },
    explored?.marks(timeS, pose),
    search && placeMarks(floor, progress),
    knownMarks(floor, replay.plan, progress.isOver),
    !isSecret && el("g.trails", { opacity: 0.85 }, wholeTrails),
    moverMarks(floor, moversAt(selected, timeS)),
    stroke(floor, trail(selected, now), lookOf(selected).colour, 0.36),
    causeFrame && !(isSecret && causeFrame[0] > timeS) &&
      el("circle.wrong", {
        cx: causeFrame[1],
        cy: causeFrame[2],
        r: floor.radiusM + floor.fontM,
        "stroke-width": floor.fontM / 6,
      }),
  );
  return el("div", null, plan, buttons);
}
