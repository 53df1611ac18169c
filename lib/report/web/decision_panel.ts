import type { ComponentChildren, VNode } from "preact";
import { decimal } from "../tables/format.ts";
import { answersPanel, commandText, evidencePanel } from "./decision.ts";
import { el, outcomeBadge, usePacked } from "./dom.ts";
import { picturesOfCall, type SourceOf } from "./pictures_panel.ts";
import type { CallView, DecisionView, EpisodeView, Evidence } from "./report_types.ts";

interface PanelProps {
  readonly selected: EpisodeView;
  readonly position: number;
  readonly goTo: (position: number) => void;
  readonly sourceOf: SourceOf;
  /** Whether it is a search of any kind, whose replay is always thinned. */
  readonly isSearch: boolean;
}

/** The instruction that a decision's request was the first to carry. */
function instructionLine({ instruction, events }: DecisionView): VNode | undefined {
  if (!instruction) return undefined;
  const isIgnored = events?.includes("instruction_ignored");
  return el(
    "p",
    null,
    el("b", null, isIgnored ? "Sent, but the twin cannot follow it: " : "Instruction: "),
    instruction,
  );
}

export function DecisionPanel(
  { selected: { result, decisions, searched, evidence: block }, position, goTo, sourceOf, isSearch }: PanelProps,
): VNode {
  const evidence = usePacked<Record<number, Evidence>>(block);
  const decision = decisions[position];
  if (!decision) {
    return el(
      "section.decision",
      null,
      el("h2", null, decisions.length > 0 ? "The end" : "A recorded drive, with no decisions"),
      el("p", null, outcomeBadge(result)),
      el("p.note", null, result.message),
    );
  }
  const { index, action, calls = [], events } = decision;
  const latencyS = calls.reduce((total, call) => total + (call.latencyS ?? 0), 0);
  const instructed = decisions.findLast((one, i) => i <= position && one.instruction !== undefined);

  // Many decisions ask nothing, and carry out an earlier answer.
  const answerPosition = decisions.findLastIndex(({ chances, calls }, i) =>
    i <= position && ((searched && chances) || calls?.length)
  );
  const carriedOut = action && calls.length === 0 && answerPosition < position ? decisions[answerPosition] : undefined;
  const shownCalls = carriedOut?.calls ?? calls;
  const thinning = isSearch
    ? "Most decisions that only drive are left out."
    : "This episode is long, and some decisions are left out.";
  const isLoading = block && !evidence;
  const fileNote = ({ attempt }: CallView): VNode => {
    const stem = String(attempt).padStart(3, "0");
    const asked = evidence?.[attempt]?.isReworded ? `${stem}-asked.json. The requests made from it start at ` : "";
    return el("p.note.file", null, `${result.episode}/${asked}${stem}-request.json`);
  };
  const callPanel = (call: CallView, i: number): ComponentChildren => [
    el("h3", null, shownCalls.length > 1 ? `Answers to call ${i + 1} of ${shownCalls.length}` : "Answers"),
    answersPanel(call, evidence?.[call.attempt]),
    el("h3", null, "Evidence sent"),
    evidence?.[call.attempt]
      ? evidencePanel(evidence[call.attempt], picturesOfCall(call, sourceOf))
      : !isLoading && el("p.note", null, "This request is not in the page. Unless the run had --no-trace, it is in:"),
    fileNote(call),
  ];
  return el(
    "section.decision",
    null,
    el(
      "h2",
      null,
      `Decision ${index} `,
      index === result.causeDecision && el("span.badge.bad", null, "where it went wrong"),
    ),
    el(
      "p",
      null,
      el("b", null, "Command: "),
      commandText(decision),
      el(
        "span.note",
        null,
        [latencyS && `answered in ${decimal(latencyS, 3)} s`, ...events ?? []].filter(Boolean).map((note) =>
          ` · ${note}`
        ),
      ),
    ),
    instructed && instructionLine(instructed),
    decisions.length < result.decisions && el("p.note", null, thinning),
    carriedOut &&
      el(
        "p",
        null,
        `It is carrying out the answer given at ${decimal(carriedOut.timeS, 1)} s. `,
        el("button", { onClick: () => goTo(answerPosition) }, `Go to decision ${carriedOut.index}`),
      ),
    shownCalls.length > 0
      ? shownCalls.map((call, i) => call.turn ? fileNote(call) : callPanel(call, i))
      : el("p.note", null, result.outcome === "error" && !action ? "No usable answer came." : "No model was asked."),
  );
}
