import { h, type VNode } from "preact";
import { decimal } from "../../report/tables/format.ts";
import { answersPanel, evidencePanel, pretty } from "../../report/web/decision.ts";
import { el } from "../../report/web/dom.ts";
import { picturesOfCall, PicturesPanel, pngSource, type SourceOf } from "../../report/web/pictures_panel.ts";
import type { LiveState } from "./live_types.ts";

type Asked = NonNullable<LiveState["asked"]>[number];

/** A section with a panel for each call. It never shrinks in an episode, so that what is below it does not jump. */
function callsSection(
  name: string,
  heading: string,
  { asked = [], episode }: LiveState,
  panel: (one: Asked) => VNode,
): VNode | undefined {
  if (asked.length === 0) return undefined;
  const keepHeight = (section: HTMLElement | null): void =>
    section?.style.setProperty("min-height", `${section.offsetHeight}px`);
  return el(
    `section.${name}`,
    { key: `${name} ${episode?.title}`, ref: keepHeight },
    el("h2", null, heading),
    asked.map((one, i) => [asked.length > 1 && el("h3", null, `Call ${i + 1} of ${asked.length}`), panel(one)]),
  );
}

export function answersSection(live: LiveState): VNode | undefined {
  return callsSection("decision", "Probabilities", live, ({ call, evidence }) => answersPanel(call, evidence));
}

function sourcesOf({ pictures = [] }: LiveState): SourceOf {
  return (file) => {
    const picture = pictures.find((one) => one.file === file);
    return picture && pngSource(picture.base64);
  };
}

export function picturesSection(live: LiveState): VNode | undefined {
  const { pictures = [], episode } = live;
  if (pictures.length === 0 || !episode?.camera.isUsed) return undefined;
  const now = pictures.at(-1)!.decision.index;
  return h(PicturesPanel, {
    pictures,
    sourceOf: sourcesOf(live),
    now,
    note: "Only the latest are kept here.",
  }) as VNode;
}

export function evidenceSection(live: LiveState): VNode | undefined {
  return callsSection(
    "evidence",
    "What the model saw",
    live,
    ({ call, evidence }) => evidencePanel(evidence, picturesOfCall(call, sourcesOf(live))),
  );
}

export function observationSection({ observed }: LiveState): VNode | undefined {
  if (!observed) return undefined;
  const channels = observed.channels.map(({ name, summary, value }) =>
    el(
      "details.channel",
      { key: name },
      el("summary", null, el("b", null, name), ` ${summary}`),
      el("pre", null, pretty(value)),
    )
  );
  return el(
    "section.observation",
    null,
    el("h2", null, `What the agent observed at ${decimal(observed.timeS, 2)} s`),
    channels.length > 0 ? channels : el("p.note", null, "Its needs name no channel, so it gets only the time."),
  );
}
