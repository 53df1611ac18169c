import type { ComponentChildren, VNode } from "preact";
import { decimal } from "../../report/tables/format.ts";
import { answersPanel, evidencePanel, pretty } from "../../report/web/decision.ts";
import { el } from "../../report/web/dom.ts";
import type { LiveState } from "./live_types.ts";

type Asked = NonNullable<LiveState["asked"]>;

function forEachCall(asked: Asked, panel: (one: Asked[number]) => VNode): ComponentChildren {
  return asked.map((one, i) => [asked.length > 1 && el("h3", null, `Call ${i + 1} of ${asked.length}`), panel(one)]);
}

export function answersSection({ asked = [], episode }: LiveState): VNode | undefined {
  if (asked.length === 0) return undefined;
  // It never shrinks in an episode, so that the controls below it do not jump from one decision to the next.
  const keepHeight = (section: HTMLElement | null): void =>
    section?.style.setProperty("min-height", `${section.offsetHeight}px`);
  return el(
    "section.decision",
    { key: episode?.title, ref: keepHeight },
    el("h2", null, "Probabilities"),
    forEachCall(asked, ({ call, evidence }) => answersPanel(call, evidence)),
  );
}

export function evidenceSection({ asked = [] }: LiveState): VNode | undefined {
  if (asked.length === 0) return undefined;
  const panels = forEachCall(asked, ({ evidence }) => evidencePanel(evidence));
  return el("section.evidence", null, el("h2", null, "What the model saw"), panels);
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
