import type { VNode } from "preact";
import { decimal } from "../../report/tables/format.ts";
import { el, inputValue, readBlock } from "../../report/web/dom.ts";
import type { ControlChanges, LiveState } from "./live_types.ts";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 32];
const ANSWER_WAIT_MS = 10_000;

/** Gives whether the run took the changes. */
export type Send = (changes: ControlChanges) => Promise<boolean>;

/** Gives what went wrong, if anything did. */
export async function post(changes: ControlChanges): Promise<string | undefined> {
  const what = changes.instruction === undefined ? "That control" : "The instruction";
  try {
    const response = await fetch("/control", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(changes),
      signal: AbortSignal.timeout(ANSWER_WAIT_MS),
    });
    return response.ok ? undefined : `${what} was refused. ${await response.text() || `Status ${response.status}`}`;
  } catch {
    return `${what} may not have reached the run, which did not answer. Try again.`;
  }
}

export function playbackControls(
  { controls, moment, episode, isOver }: LiveState,
  disabled: boolean,
  send: Send,
): VNode {
  const { isPaused = false, speed = 1 } = controls ?? {};
  const onChange = (event: Event): unknown => send({ speed: Number(inputValue(event)) });
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b).map((value) =>
    el("option", { value }, `${value}×`)
  );
  return el(
    "div.controls",
    null,
    el(
      "button.play",
      { disabled, onClick: () => send({ isPaused: !isPaused }) },
      isPaused && !disabled ? "Resume" : "Pause",
    ),
    !episode?.isExternal && [
      el("select", { disabled, "aria-label": "Speed", value: speed, onChange }, speeds),
      el(
        "button",
        { disabled, onClick: () => send({ skips: true }) },
        isOver && isPaused ? "Next episode" : "Skip episode",
      ),
    ],
    el("span.time", null, `${decimal(moment?.timeS ?? 0, 1)} s`),
  );
}

/** An instruction is in force only once a request has carried it to something that can follow it. */
export function instructionStatus({ instruction, sent, episode, isOver }: LiveState): string {
  if (!instruction) return "No instruction is in force.";
  if (sent?.instruction === instruction) {
    return `${sent.isIgnored ? "Sent, but the twin cannot follow it" : "In force"}: ${instruction}`;
  }
  if (episode?.asksModel === false && !sent) return `Not sent, as this agent asks no model: ${instruction}`;
  return `${isOver ? "Not sent in this episode" : "Not sent yet; it goes with the next request"}: ${instruction}`;
}

export function operator(live: LiveState, disabled: boolean, send: Send): VNode {
  const onSubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const field = (event.target as HTMLFormElement).querySelector("input")!;
    const typed = field.value;
    const isTaken = typed.trim() !== "" && await send({ instruction: typed });
    if (isTaken && field.value === typed) field.value = "";
  };
  const field = el("input", {
    type: "text",
    name: "instruction",
    disabled,
    placeholder: "An instruction for the next question",
    "aria-label": "Instruction",
  });
  const choices = Object.entries({ ...readBlock<Record<string, string>>("presets"), clear: "" })
    .map(([name, text]) => el("button", { disabled, title: text, onClick: () => send({ instruction: text }) }, name));
  return el(
    "section.operator",
    null,
    el("h2", null, "Operator"),
    el("form.controls", { onSubmit }, field, el("button.primary", { disabled }, "Send")),
    el("div.controls", null, choices),
    el("p.note", { role: "status" }, instructionStatus(live)),
    live.episode?.asksModel === false && !live.instruction &&
      el("p.note", null, "This agent asks no model, so instructions do not reach it."),
  );
}
