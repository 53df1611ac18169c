import { h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { armLabel, el, outcomeBadge, usePacked } from "./dom.ts";
import { progressAt } from "./episode.ts";
import { EpisodePlan } from "./episode_plan.ts";
import type { ArmLook } from "./plan_types.ts";
import { playerControls, stopsOf } from "./player_controls.ts";
import type { EpisodeRoute, EpisodeView, Replay, ReportIndex, SceneView } from "./report_types.ts";
import { episodeLink } from "./routes.ts";
import { useScrubber } from "./scrubber.ts";
import { requestLine } from "./search_panel.ts";

interface PreviewProps {
  readonly index: ReportIndex;
  readonly route: EpisodeRoute;
}

/** It starts at the end, where the whole trail shows. The other arms are left to the full replay. */
function SmallPlayer({ index, route, scene, replay }: PreviewProps & { scene: SceneView; replay: Replay }): VNode {
  const [selected] = replay.episodes;
  const lookOf = ({ result }: EpisodeView): ArmLook => index.looks[index.arms.indexOf(result.arm)];
  const stops = stopsOf(selected);
  const scrubber = useScrubber(stops, selected.frames.at(-1)![0], stops.length);
  const { timeS } = scrubber;
  const progress = progressAt(selected, scrubber);
  const leg = (selected.legStartsS ?? []).filter((startS) => progress.isOver || startS <= timeS).length;
  const href = episodeLink({ ...route, decision: selected.result.causeDecision ?? undefined });
  const hasFailed = selected.result.success === false;
  return el(
    "section.preview",
    null,
    el("h2", null, hasFailed ? "A failure of " : "The least direct route of ", armLabel(lookOf(selected).label)),
    requestLine(replay.plan),
    el("p", null, `${route.scene}/${route.id} `, outcomeBadge(selected.result)),
    h(EpisodePlan, { ...scene, lookOf, replay, selected, progress, leg, timeS }),
    playerControls(selected, scrubber),
    el("a", { href }, hasFailed ? "See what it was told and did, where it went wrong" : "See the whole replay"),
  );
}

/** One telling episode, to play on the front page. */
export function Preview({ index, route }: PreviewProps): VNode | null {
  const row = index.cases.find(({ scene, id }) => scene === route.scene && id === route.id);
  const scene = usePacked<SceneView>(row?.floor);
  const whole = usePacked<Replay>(row?.replays[route.seed]);
  const replay = useMemo(
    () => whole && { ...whole, episodes: whole.episodes.filter(({ result }) => result.arm === route.arm) },
    [whole],
  );
  return scene && replay?.episodes.length ? h(SmallPlayer, { index, route, scene, replay }) as VNode : null;
}
