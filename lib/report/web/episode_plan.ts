import { h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { el } from "./dom.ts";
import { colourAt, knownMarks, moverMarks, pathData, PlanView, robotMark, stroke } from "./plan.ts";
import type { FloorPlan, SearchProgress } from "./plan_types.ts";
import type { EpisodeView, Replay } from "./report_types.ts";
import { placeMarks, searchTags } from "./search_marks.ts";

function frameAt({ frames }: EpisodeView, timeS: number): number {
  return Math.max(0, frames.findLastIndex((frame) => frame[0] <= timeS + 1e-6));
}

function trail({ frames }: EpisodeView, last = frames.length - 1): string {
  return pathData(frames.slice(0, last + 1).map(([, x, y]) => [x, y]));
}

interface PlanProps {
  readonly arms: readonly string[];
  readonly floor: FloorPlan;
  readonly replay: Replay;
  readonly selected: EpisodeView;
  readonly timeS: number;
  readonly progress: SearchProgress;
}

/** The floor plan at one moment, with every arm's trail. In a search those wait for the end, as they lead to the item. */
export function EpisodePlan({ arms, floor, replay, selected, timeS, progress }: PlanProps): VNode {
  const { search } = replay.plan;
  const isSecret = search !== undefined && !progress.isOver;
  const colourOf = ({ result }: EpisodeView): string => colourAt(arms.indexOf(result.arm));
  const others = replay.episodes.filter((episode) => episode !== selected);
  const now = frameAt(selected, timeS);
  const wholeTrails = useMemo(
    () => replay.episodes.map((episode) => stroke(floor, trail(episode), colourOf(episode), 0.12)),
    [replay],
  );
  const robot = (episode: EpisodeView): VNode => {
    const [, ...pose] = episode.frames[frameAt(episode, timeS)];
    return robotMark({ ...floor, ...episode.body }, pose, colourOf(episode), true);
  };
  const causeDecision = selected.decisions.find(({ index }) => index === selected.result.causeDecision);
  const causeFrame = causeDecision && selected.frames[frameAt(selected, causeDecision.timeS)];
  const tags = search && searchTags(floor, search, progress);
  return h(
    PlanView,
    { floor, tags, class: "plan", "aria-label": "The floor plan, with each arm's trail" },
    search && placeMarks(floor, progress),
    knownMarks(floor, replay.plan, progress.isOver),
    !isSecret && el("g", { opacity: 0.5 }, wholeTrails, others.map(robot)),
    moverMarks(floor, selected.movers?.[now] ?? []),
    stroke(floor, trail(selected, now), colourOf(selected), 0.3),
    causeFrame && !(isSecret && causeFrame[0] > timeS) &&
      el("circle.wrong", {
        cx: causeFrame[1],
        cy: causeFrame[2],
        r: floor.radiusM + floor.fontM,
        "stroke-width": floor.fontM / 6,
      }),
    robot(selected),
  ) as VNode;
}
