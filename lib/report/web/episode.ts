import { h, type VNode } from "preact";
import type { Result } from "../../grade/mod.ts";
import { count, decimal, dollars } from "../tables/format.ts";
import { CameraView } from "./camera_view.ts";
import { markText } from "./case_grid.ts";
import { conversationLog, hasTurn } from "./conversation.ts";
import { DecisionPanel } from "./decision_panel.ts";
import { armKey, armLabel, el, incompleteBanner, outcomeBadge, usePacked } from "./dom.ts";
import { EpisodePlan, moversAt, poseAt } from "./episode_plan.ts";
import { EXPLORED_KEY } from "./explored_floor.ts";
import { LEGS_KEY, legText } from "./leg_marks.ts";
import { PicturesPanel, pngSource, type SourceOf } from "./pictures_panel.ts";
import type { ArmLook, SearchProgress } from "./plan_types.ts";
import { playerControls, stopsOf } from "./player_controls.ts";
import type { CaseRow, EpisodeRoute, EpisodeView, Mark, Replay, ReportIndex, SceneView } from "./report_types.ts";
import { episodeLink, firstLink, useAddress } from "./routes.ts";
import { type Scrubber, useScrubber } from "./scrubber.ts";
import { requestLine, SEARCH_KEY, searchPanel, soughtPanel } from "./search_panel.ts";
import { picturesSentAt } from "./sent_pictures.ts";
import { explained } from "./terms.ts";

interface PlayerProps extends SceneView {
  readonly lookOf: (episode: EpisodeView) => ArmLook;
  readonly route: EpisodeRoute;
  readonly replay: Replay;
  readonly selected: EpisodeView;
}

function metricsText(result: Result): string {
  const { spl, pathM, shortestM, finalDistanceM, durationS, collisions, costUsd, model } = result;
  return [
    spl !== null &&
    `SPL ${decimal(spl)} · drove ${decimal(pathM, 1)} m in ${decimal(durationS, 1)} s · ` +
      `shortest path ${decimal(shortestM, 1)} m`,
    finalDistanceM && `${decimal(finalDistanceM, 1)} m left`,
    collisions && count(collisions, "collision"),
    result.twinAnswers && `a mix: the twin answers ${result.twinAnswers.join(" and ")}`,
    model && (model === "scripted" ? "a scripted twin, not a model" : `${model}, cost ${dollars(costUsd)}`),
  ].filter(Boolean).join(" · ");
}

export function progressAt(episode: EpisodeView, { position, timeS }: Scrubber): SearchProgress {
  const { decisions, searched = [] } = episode;
  const isOver = position === stopsOf(episode).length;
  return {
    chances: decisions.findLast(({ chances }, i) => i <= position && chances)?.chances,
    heading: decisions.findLast(({ heading }, i) => i <= position && heading !== undefined)?.heading,
    searched: searched.filter((place) => isOver || place.timeS <= timeS).map(({ id }) => id),
    isOver,
  };
}

/** The conversation up to the decision on show, if the agent chats. */
function conversationPanel(
  { decisions, lastResults = [] }: EpisodeView,
  { position, goTo }: Scrubber,
): VNode | undefined {
  if (!decisions.some(hasTurn)) return undefined;
  const next = decisions.findIndex((decision, i) => i > position && hasTurn(decision));
  const results = position === decisions.length ? lastResults.map((text) => ({ role: "tool", text })) : [];
  return el(
    "section.conversation",
    null,
    el("h2", null, "Conversation", el("button", { onClick: () => goTo(next), disabled: next < 0 }, "Next turn")),
    conversationLog(decisions.slice(0, position + 1), results, (decision) => goTo(decisions.indexOf(decision))),
  );
}

/** What the grader found of a failure whose goal had to be seen. */
function sightText({ result: { sawGoal }, wrongPiece }: EpisodeView): string {
  const stop = wrongPiece ? `It stopped at the ${wrongPiece}. ` : "";
  return `${stop}${sawGoal ? "A fitting piece had been" : "No fitting piece was ever"} in the camera's view.`;
}

/** A picture comes from the page if it is there, and otherwise from the episode's folder. */
function sourcesOf({ result }: EpisodeView, embedded: Readonly<Record<string, string>> | undefined): SourceOf {
  const folder = result.episode.split("/").map(encodeURIComponent).join("/");
  return (file) => embedded && (embedded[file] ? pngSource(embedded[file]) : `${folder}/${file}`);
}

function Player(props: PlayerProps): VNode {
  const { lookOf, route, floor, setting, replay, selected } = props;
  const { search, sought } = replay.plan;
  const isSearch = (search ?? sought) !== undefined;
  const embedded = usePacked<Record<string, string>>(selected.pictures);
  const sourceOf = sourcesOf(selected, embedded);
  const pictures = selected.pictures && selected.camera.isUsed ? picturesSentAt(selected.decisions) : [];
  const linked = embedded ? pictures.filter(({ file }) => !embedded[file]).length : 0;
  const { result, frames } = selected;
  const decisions = stopsOf(selected);
  const firstPosition = decisions.findIndex(({ index }) => index >= (route.decision ?? 0));
  const scrubber = useScrubber(decisions, frames.at(-1)![0], firstPosition < 0 ? decisions.length : firstPosition);
  const { position, isPlaying } = scrubber;
  // While it plays the address stays as it is, so that nothing gets in the way of Back or a link.
  const decision = position ? decisions[position]?.index ?? decisions.at(-1)!.index + 1 : undefined;
  useAddress(isPlaying ? undefined : episodeLink({ ...route, decision }));
  const progress = progressAt(selected, scrubber);
  const leg = (selected.legStartsS ?? []).filter((startS) => progress.isOver || startS <= scrubber.timeS).length;
  const goalKey = isSearch && !progress.isOver
    ? `The end shows where the ${search ? "item was" : "fitting pieces were"}, and the other arms. `
    : "Shaded: the goal region. Dashed, in the goal's colour: the shortest path. ";
  const legend = replay.episodes.map((episode) =>
    el(
      `a.${episode === selected ? "own" : ""}`,
      { href: episodeLink({ ...route, arm: episode.result.arm, decision: undefined }) },
      armKey(lookOf(episode)),
      isSearch && episode.result.success
        ? el("span.badge.good", null, `SPL ${decimal(episode.result.spl)}`)
        : outcomeBadge(episode.result),
    )
  );
  return el(
    "div",
    null,
    requestLine(replay.plan),
    el(
      "p",
      null,
      !isSearch && (legText(replay.plan, leg) ?? `To the ${replay.plan.label}. `),
      outcomeBadge(result),
      " ",
      el("span.note", null, explained(metricsText(result))),
    ),
    result.sawGoal !== null && el("p.sight", null, sightText(selected)),
    selected.measures && el("p.note.measures", null, selected.measures),
    result.message && el("p.warning", null, result.message),
    selected.lacksTwin && result.success === null &&
      el("p.note", null, "The twin's answers are not shown, as they are worked out only for an episode with a score."),
    playerControls(selected, scrubber),
    el(
      "div.pair.stage",
      null,
      el(
        "div.column",
        null,
        el("section.world", null, h(EpisodePlan, { ...props, progress, leg, timeS: scrubber.timeS })),
        el(
          "section.rest",
          null,
          el(
            "p.note",
            null,
            "Filled, with a line that points ahead: the robot, in its arm's colour. Its outline: the start. ",
            search && SEARCH_KEY,
            sought && EXPLORED_KEY,
            goalKey,
            replay.plan.legs && LEGS_KEY,
            selected.movers && "Grey discs: movers. ",
            result.causeDecision !== null && "Ring: where it went wrong. ",
            decisions.some(({ disagrees }) => disagrees) &&
              "Ticks: answers that differ from the twin's; D goes to the next. ",
            "← and → step; space plays.",
          ),
          el("nav.legend", null, legend),
        ),
      ),
      el(
        "div.column",
        null,
        h(CameraView, {
          setting,
          camera: selected.camera,
          pose: poseAt(selected, scrubber.timeS),
          movers: moversAt(selected, scrubber.timeS),
        }),
        pictures.length > 0 && h(PicturesPanel, {
          pictures,
          sourceOf,
          now: decisions[position]?.index ?? Infinity,
          goTo: (decision) => scrubber.goTo(decisions.indexOf(decision)),
          note: linked > 0 ? `To keep this page small, it loads ${linked} of these from the run folder.` : undefined,
        }),
        sought && progress.isOver && soughtPanel(sought),
        conversationPanel(selected, scrubber),
        search && searchPanel(floor, search, progress),
        h(DecisionPanel, { selected, position, goTo: scrubber.goTo, sourceOf, isSearch }),
      ),
    ),
  );
}

/** Says how to get a replay that the page had no room for, and offers one that it has. */
function leftOut({ cases, arms }: ReportIndex, route: EpisodeRoute, row: CaseRow, mark: Mark): VNode {
  const { arm, scene, id, seed } = route;
  const href = firstLink(
    [row, ...cases],
    arm,
    arms.indexOf(arm),
    (other) => other[1] === mark[1] && other[2] === mark[2],
    true,
  );
  return el(
    "section",
    null,
    el(
      "p",
      null,
      `Its outcome is ${markText(mark)}. ` +
        `Its replay is left out to keep the page small. To put it in, run this and reload:`,
    ),
    el("pre", null, `naveval report RUN --replay ${scene}/${id}/${seed}`),
    el(
      "p.note",
      null,
      `RUN is this page's folder. The episode's files are in episodes/${arm}/${scene}/${id}/seed-${seed}.`,
    ),
    href && el("p", null, el("a", { href }, "See another episode that ended the same way")),
  );
}

export function Episode(
  { index, route, overviewLink }: { index: ReportIndex; route: EpisodeRoute; overviewLink: string },
): VNode {
  const row = index.cases.find(({ scene, id }) => scene === route.scene && id === route.id);
  const block = row?.replays[route.seed];
  const scene = usePacked<SceneView>(row?.floor);
  const replay = usePacked<Replay>(block);
  const selected = replay?.episodes.find(({ result }) => result.arm === route.arm);
  const mark = row?.marks[index.arms.indexOf(route.arm)]?.find(([seed]) => seed === route.seed);
  const lookOf = ({ result }: EpisodeView): ArmLook => index.looks[index.arms.indexOf(result.arm)];
  const label = index.looks[index.arms.indexOf(route.arm)]?.label ?? route.arm;
  const isUnrun = mark?.[1] === "not_run";
  const missingReason = !mark ? "This report has no such episode." : isUnrun && "This episode was not run.";
  return el(
    "main",
    null,
    el("p", null, el("a", { href: overviewLink }, "← Back")),
    el("h2", null, armLabel(label ?? ""), ` on ${route.scene}/${route.id}, seed ${route.seed}`),
    missingReason && el("p.warning", null, missingReason),
    (isUnrun || selected?.lacksTwin) && index.incomplete && incompleteBanner(index.incomplete),
    row && mark && !block && !isUnrun && leftOut(index, route, row, mark),
    scene && replay && selected &&
      h(Player, { ...scene, lookOf, route, replay, selected }),
  );
}
