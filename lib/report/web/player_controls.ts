import type { VNode } from "preact";
import { decimal } from "../tables/format.ts";
import { el, inputValue } from "./dom.ts";
import type { DecisionView, EpisodeView } from "./report_types.ts";
import type { Scrubber } from "./scrubber.ts";

/** Where the slider stops: at each decision, or at each pose of an imported drive, which has none. */
export function stopsOf({ decisions, frames }: EpisodeView): readonly DecisionView[] {
  return decisions.length > 0 ? decisions : frames.slice(0, -1).map(([timeS], index) => ({ index, timeS }));
}

export function playerControls(
  episode: EpisodeView,
  { position, timeS, isPlaying, goTo, toggle, nextDisagreement }: Scrubber,
): VNode {
  const { result } = episode;
  const decisions = stopsOf(episode);
  const ticks = decisions.flatMap(({ disagrees }, i) =>
    disagrees ? [el("i", { style: `left:${100 * i / decisions.length}%` })] : []
  );
  const causePosition = decisions.findIndex(({ index }) => index === result.causeDecision);
  const onInput = (event: Event): void => goTo(Number(inputValue(event)));
  return el(
    "div.controls.bar",
    null,
    el("button.play", { onClick: toggle }, isPlaying ? "Pause" : "Play"),
    el(
      "button",
      { onClick: () => goTo(position - 1), disabled: position === 0, "aria-label": "Previous decision" },
      "‹",
    ),
    el("button", {
      onClick: () => goTo(position + 1),
      disabled: position === decisions.length,
      "aria-label": "Next decision",
    }, "›"),
    el(
      "div.scrubber",
      null,
      el("input", { type: "range", min: 0, max: decisions.length, value: position, onInput, "aria-label": "Decision" }),
      el("div.ticks", null, ticks),
    ),
    el("span.time", null, `${decimal(timeS, 1)} s`),
    causePosition >= 0 && el("button.primary", { onClick: () => goTo(causePosition) }, "Jump to where it went wrong"),
    ticks.length > 0 && el("button", { onClick: nextDisagreement }, "Next disagreement"),
  );
}
